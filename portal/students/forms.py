from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.utils import timezone

from catalog.books.models import Book
from catalog.books.queries import books_named, books_with_sizes
from catalog.browsing.filters import SPANS
from catalog.naming.audiences import Audience
from catalog.naming.identity import natural_order
from catalog.naming.styles import Mood, Style
from catalog.pieces.boards import OWN_LIST, PUBLIC_BOARDS, Board
from catalog.pieces.conversion import grade_with_board
from catalog.pieces.models import Composer, Piece
from catalog.pieces.queries import composers_with_pieces
from catalog.search.query import MAX_QUERY_LENGTH
from catalog.students.models import RepertoireEntry, Student
from catalog.students.played import played_piece
from catalog.students.standing import Standing
from catalog.students.tastes import TASTES, state_tastes

BOOKS_OFFERED, COMPOSERS_OFFERED = 20, 60
_PIECES = ("first", "second", "third")


class LevelField(forms.ChoiceField):
    """A grade of any board, or a plain level. It cleans to `board:code`."""

    def offer(self, first: Board | None, only: bool = False) -> None:
        boards = (
            [first or OWN_LIST]
            if only
            else sorted([*PUBLIC_BOARDS, OWN_LIST], key=lambda each: each != first)
        )
        groups: list[Any] = [
            (
                "Levels 0 to 10" if board == OWN_LIST else board.name,
                [
                    (
                        f"{board.key}:{grade.code}",
                        grade.name if board == OWN_LIST else f"{board} {grade.name}",
                    )
                    for grade in board.steps
                ],
            )
            for board in boards
        ]
        self.choices = groups[0][1] if only else [("", "Choose a grade"), *groups]


def level_of(grade: str) -> int:
    return grade_with_board(grade)[1].pianists_level


def span_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label="Widest comfortable span",
        choices=[("", "No limit"), *SPANS.items()],
        coerce=int,
        empty_value=None,
        required=False,
    )


class StartForm(forms.Form):
    grade = LevelField(label="The grade that you play at", required=False)
    first, second, third = (
        forms.CharField(label=f"{place} piece", max_length=MAX_QUERY_LENGTH, required=False)
        for place in ("One", "Another", "A third")
    )

    def __init__(self, board: Board | None, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.fields["grade"].offer(board)  # type: ignore[attr-defined]
        self.played: list[Piece] = []

    @property
    def piece_fields(self) -> list[forms.BoundField]:
        names = (name for piece in _PIECES for name in (piece, f"{piece}_which"))
        return [self[name] for name in names if name in self.fields]

    def clean(self) -> None:
        for name in _PIECES:
            if self.cleaned_data.get(name):
                self._find(name)
        if not (self.errors or self.played or self.cleaned_data["grade"]):
            raise forms.ValidationError("Choose a grade, or name a piece that you have played.")

    def _find(self, name: str) -> None:
        found, which = played_piece(self.cleaned_data[name]), f"{name}_which"
        if found.piece:
            self.played.append(found.piece)
        elif not found.candidates:
            self.add_error(name, "The catalogue lacks it. Try other words, or leave it empty.")
        else:
            pieces = {each.slug: each for each in found.candidates}
            choices = [(slug, f"{each.composer.surname}, {each}") for slug, each in pieces.items()]
            self.fields[which] = forms.ChoiceField(
                label="Which is it?",
                choices=[*choices, ("none", "None of these")],
                widget=forms.RadioSelect,
            )
            if (chosen := self.data.get(which)) in pieces:
                self.played.append(pieces[chosen])
            elif chosen != "none":
                self.add_error(which, "Choose one.")


class MarkForm(forms.Form):
    status = forms.ChoiceField(choices=RepertoireEntry.Status.choices, required=False)
    feel = forms.ChoiceField(choices=RepertoireEntry.Feel.choices, required=False)
    since = forms.DateField(required=False)

    def clean_since(self) -> Any:
        since = self.cleaned_data["since"]
        tomorrow = timezone.localdate() + timedelta(days=1)  # it may be today where they are
        if since and (since.year <= 1900 or since > tomorrow):
            raise forms.ValidationError("That date cannot be right.")
        return since


class TastesForm(forms.Form):
    """Who the music is for, and what they like. It takes any student, stored or not."""

    audience = forms.ChoiceField(
        label="Who is the music for?",
        choices=[*Audience.choices, ("", "Either")],
        widget=forms.RadioSelect,
        required=False,
    )
    styles, moods = (
        forms.MultipleChoiceField(
            label=label, choices=choices, widget=forms.CheckboxSelectMultiple, required=False
        )
        for label, choices in (("Favourite styles", Style), ("Favourite moods", Mood))
    )

    def __init__(self, data: Any, instance: Student) -> None:
        super().__init__(data, initial={name: getattr(instance, name) for name in TASTES})
        self.instance = instance


class PreferencesForm(TastesForm):
    """All of "Hands and tastes". Beside the student's books it offers those that `search` finds."""

    span = span_field()
    avoids_famous = forms.BooleanField(label="Leave out the overplayed favourites", required=False)
    books = forms.ModelMultipleChoiceField(
        Book.objects.all(),
        label="Books at home",
        to_field_name="key",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    book = forms.CharField(
        label="Add a book by its title, series or level",
        max_length=MAX_QUERY_LENGTH,
        widget=forms.SearchInput({"placeholder": "Faber 2A"}),
        required=False,
    )
    excluded = forms.ModelMultipleChoiceField(
        Composer.objects.none(),
        label="Composers to leave out",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, data: Any, instance: Student, search: str = "") -> None:
        super().__init__(data, instance)
        owned = Standing(instance).books
        excluded = list(instance.excluded.values_list("pk", flat=True)) if instance.pk else []
        self.initial.update(
            span=instance.span, avoids_famous=instance.avoids_famous, books=owned, excluded=excluded
        )
        self.search = search[:MAX_QUERY_LENGTH].strip()
        named = books_with_sizes().filter(books_named(self.search))
        self.found = list(named[:BOOKS_OFFERED]) if self.search else []
        fields: Any = self.fields
        books = dict.fromkeys([*owned, *sorted(self.found, key=lambda b: natural_order(b.title))])
        fields["books"].choices = [(book.key, book.title) for book in books]
        common = composers_with_pieces().values_list("pk", flat=True)[:COMPOSERS_OFFERED]
        composers = Composer.objects.filter(pk__in=[*common, *excluded]).order_by("sort_name")
        fields["excluded"].queryset = composers
        fields["excluded"].label_from_instance = lambda composer: composer.sort_name

    @property
    def may_find_more(self) -> bool:
        return len(self.found) == BOOKS_OFFERED

    @property
    def next_search(self) -> str:
        """What follows the page's address to show the books that were asked for, if any were."""
        words = self.cleaned_data["book"]
        return f"?{urlencode({'book': words})}#books" if words else ""

    def save(self) -> None:
        state_tastes(self.instance, {k: v for k, v in self.cleaned_data.items() if k != "book"})
