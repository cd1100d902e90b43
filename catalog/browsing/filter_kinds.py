"""The kinds of filter: how each checks an address, narrows a list and counts its choices."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.core.validators import validate_slug
from django.db.models import Q

from catalog.books.models import BookEntry
from catalog.pieces.boards import BOARDS
from catalog.pieces.conversion import grade_with_board, read_between
from catalog.pieces.methods import grade_value
from catalog.pieces.models import Composer, LevelSource
from catalog.pieces.renamed_collections import formerly_in
from inference.levels import LEVELS

Chosen = Mapping[str, Any]  # the value of each parameter that is in use
Composers = Sequence[Mapping[str, Any]]

_COUNTS_FOR = {  # a method's levels that lie between two, and those two
    f"{key}:{held.code}": [
        f"{key}:{each.code}" for each in board.grades if held in board.holding(each)
    ]
    for key, board in BOARDS.items()
    for held in board.grades
    if board.is_method and not held.is_step
}


@dataclass(frozen=True)
class Filter:
    """Keeps the pieces whose column has the chosen value."""

    name: str  # in an address
    label: str  # of its control; without one, it is set only by an address
    column: str  # of `Piece`, by which its choices are counted
    choices: Mapping[Any, str] | None = None  # or else whatever the column holds
    _: KW_ONLY
    api_type: Any = None  # if the API offers it
    reader: Callable[[str], str] | None = None  # of its value, as people write it

    @cached_property
    def fields(self) -> dict[str, forms.Field]:
        """What checks each of its parameters."""
        return {self.name: self.field()}

    @property
    def columns(self) -> tuple[str, ...]:
        """All that its grouping reads."""
        return (self.column,)

    @property
    def grouping(self) -> str:
        """The SQL by which pieces are grouped for its counts. Empty if it has none."""
        return self.column if self.label else ""

    def field(self) -> forms.Field:
        if self.reader:
            return _ReadField(self.reader, self.label)
        return one_of(self.choices) if self.choices else forms.CharField(required=False)

    def condition(self, chosen: Chosen) -> Q:
        return self.keeping(chosen[self.name]) if self.name in chosen else Q()

    def keeping(self, value: Any) -> Q:
        return Q(**{self.column: value})

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        """How many pieces each choice would leave, given how many each group holds."""
        return groups


class Collection(Filter):
    """Keeps a collection's pieces, also under a name that it used to have."""

    def keeping(self, value: Any) -> Q:
        return super().keeping(value) | Q(pk__in=formerly_in(value))


class Tag(Filter):
    """Keeps the pieces whose column, an array, holds the chosen value."""

    def keeping(self, value: Any) -> Q:
        return Q(**{f"{self.column}__contains": [value]})

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        counts: dict[str, int] = defaultdict(int)  # a `Counter` is slow for thousands of groups
        for tags, pieces in groups.items():
            for tag in tags:
                counts[tag] += pieces
        return Counter(counts)


class Listed(Tag):
    """Keeps the pieces of a board, or of one grade. A book for 3A–3B counts for 3A and for 3B."""

    def keeping(self, value: Any) -> Q:
        between = [held for held, grades in _COUNTS_FOR.items() if value in grades]
        return Q(grades__overlap=[value, *between])

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        widened: Counter[Any] = Counter()
        for tags, pieces in groups.items():
            beside = {each for tag in tags for each in _COUNTS_FOR.get(tag, ())}
            widened[frozenset(tags) | beside] += pieces
        return super().counts(widened, composers)


@dataclass(frozen=True, kw_only=True)
class AtMost(Filter):
    """Keeps the pieces whose column is no more than the chosen number."""

    highest: int  # that an address may give

    def field(self) -> forms.Field:
        return forms.IntegerField(min_value=1, max_value=self.highest, required=False)

    def keeping(self, value: Any) -> Q:
        return Q(**{f"{self.column}__lte": value})

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        return Counter({most: _up_to(groups, most) for most in self.choices or ()})


class UnderMinutes(AtMost):
    """Keeps the pieces whose column, in seconds, is under the chosen minutes."""

    @property
    def grouping(self) -> str:
        return f"width_bucket({self.column} / 60, ARRAY{list(self.choices or ())}::float[])"

    def keeping(self, value: Any) -> Q:
        return Q(**{f"{self.column}__lt": 60 * value})

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        return Counter({each: _up_to(groups, n) for n, each in enumerate(self.choices or ())})


@dataclass(frozen=True, kw_only=True)
class OfComposer(Filter):
    """Keeps the pieces whose composer has the chosen value."""

    column: str = "composer_id"
    attribute: str  # of `Composer`
    ticked: str = ""  # the value that it stands for, if it is only on or off

    def field(self) -> forms.Field:
        if self.ticked:
            return forms.BooleanField(required=False)
        return (forms.SlugField if self.attribute == "key" else forms.CharField)(required=False)

    def keeping(self, value: Any) -> Q:
        if self.attribute == "key":
            return _by_keys([value])
        return _by(Q(**{self.attribute: self.ticked or value}))

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        counts: Counter[Any] = Counter()
        for composer in composers:
            if pieces := groups.get(composer["pk"]):
                value = composer[self.attribute]
                counts[value == self.ticked if self.ticked else value] += pieces
        return counts


class WithoutComposers(Filter):
    """Leaves out the pieces of all the chosen composers."""

    def field(self) -> forms.Field:
        return _SlugsField(required=False)

    def keeping(self, value: Any) -> Q:
        return ~_by_keys(list(value))


class InBook(Filter):
    """Keeps the pieces of the book with the chosen key."""

    def field(self) -> forms.Field:
        return forms.SlugField(required=False)

    def keeping(self, value: Any) -> Q:
        return Q(pk__in=BookEntry.objects.filter(book__key=value).values("piece"))


class Duets(Filter):
    """Keeps only duets, or lets them in beside the solos. Its choices are not counted."""

    @property
    def grouping(self) -> str:
        return ""

    def keeping(self, value: Any) -> Q:
        return Q(is_duet=True) if value == "only" else Q()


class Version(Filter):
    """Keeps either the arrangements or the original pieces."""

    def keeping(self, value: Any) -> Q:
        return Q(is_arrangement=value == "arrangement")

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        return Counter(original=groups[False], arrangement=groups[True])


class IsEstimated(Filter):
    """Keeps the pieces whose level is an estimate, or else those whose level is not."""

    def keeping(self, value: Any) -> Q:
        estimated = Q(**{self.column: LevelSource.ESTIMATE})
        return estimated if value == LevelSource.ESTIMATE else ~estimated

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        estimated = groups[LevelSource.ESTIMATE]
        return Counter(estimate=estimated, published=groups.total() - estimated)


class Has(Filter):
    """Keeps the pieces that can be heard, or those with a score, which can all be heard too."""

    @property
    def columns(self) -> tuple[str, ...]:
        return ("sound", "has_score")

    @property
    def grouping(self) -> str:
        return "(CASE WHEN has_score THEN 'score' WHEN sound <> '' THEN 'sound' END)"

    def keeping(self, value: Any) -> Q:
        return Q(has_score=True) if value == "score" else ~Q(sound="")

    def counts(self, groups: Counter[Any], composers: Composers) -> Counter[Any]:
        return Counter(sound=groups.total(), score=groups["score"])


class LevelRange(Filter):
    """Keeps the pieces between two levels, or between two grades of a board, such as `rcm:8`."""

    @cached_property
    def fields(self) -> dict[str, forms.Field]:
        return {
            "level_min": _level_field("From level"),
            "level_max": _level_field("To level"),
            "grade_min": _ReadField(grade_value, "From grade"),
            "grade_max": _ReadField(grade_value, "To grade"),
        }

    def condition(self, chosen: Chosen) -> Q:
        low, high = chosen.get("level_min"), chosen.get("level_max")
        if low is not None and high is not None:
            low, high = sorted((low, high))  # from 6 to 3 means from 3 to 6
        bounds = {"level__gte": low, "level__lte": high}
        levels = Q(**{lookup: bound for lookup, bound in bounds.items() if bound is not None})
        ends = (chosen.get("grade_min", ""), chosen.get("grade_max", ""))
        if not any(ends):
            return levels
        board, _ = grade_with_board(ends[0] or ends[1])
        return levels & read_between(
            board, *(grade_with_board(end)[1] if end else None for end in ends)
        )


def one_of(values: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values], required=False)


class _ReadField(forms.CharField):
    """Cleans to what its reader makes of the text, or has the reader's `ValueError` as its own."""

    def __init__(self, reader: Callable[[str], str], label: str) -> None:
        super().__init__(label=label, max_length=100, required=False)
        self.reader = reader

    def clean(self, value: Any) -> str:
        try:
            return (text := super().clean(value)) and self.reader(text)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


class _SlugsField(forms.MultipleChoiceField):
    def clean(self, value: Any) -> tuple[str, ...]:
        slugs = tuple(dict.fromkeys(filter(None, self.to_python(value) or ())))
        for slug in slugs:
            validate_slug(slug)
        return slugs


def _level_field(label: str) -> forms.TypedChoiceField:
    choices = [(level, level) for level in LEVELS]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False
    )


def _by_keys(keys: list[str]) -> Q:
    return _by(Q(key__in=keys) | Q(former_keys__overlap=keys))


def _by(wanted: Q) -> Q:
    """Select composers by a list of ids, from which the planner knows how many pieces to expect."""
    return Q(composer__in=list(Composer.objects.filter(wanted).values_list("pk", flat=True)))


def _up_to(groups: Counter[int], most: int) -> int:
    return sum(pieces for value, pieces in groups.items() if value <= most)
