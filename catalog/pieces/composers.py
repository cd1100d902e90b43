"""Finding composers, and summing up what the catalogue has of one."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from catalog.naming.identity import words
from catalog.pieces.models import NOBODY, Composer, Piece
from catalog.pieces.queries import listed_pieces

_SHOWN = Q(is_proposal=False, merged_into=None)


class InIndex(NamedTuple):
    key: str
    sort_name: str
    born: int | None
    died: int | None
    other_spellings: list[str]
    size: int  # how many pieces have a level
    prominence: int  # of the original pieces together

    @property
    def order(self) -> list[str]:
        return [" ".join(words(part)) for part in self.sort_name.split(",")]

    @property
    def letter(self) -> str:
        """Where it is filed: Dvořák under D, and Świder under S."""
        return initial.upper() if (initial := self.order[0][:1]).isalpha() else "#"

    @property
    def is_somebody(self) -> bool:
        return self.key not in NOBODY

    def is_named(self, text: str) -> bool:
        """Whether each word of the text begins a word of the name, in any of its spellings."""
        own = words(" ".join([self.sort_name, *self.other_spellings]))
        return all(any(each.startswith(word) for each in own) for word in words(text))


def composer_index() -> list[InIndex]:
    """Returns in alphabetical order every composer who has a piece, with a level or without."""
    taught = Sum("prominence", filter=Q(is_arrangement=False), default=0)
    by_composer = Piece.objects.filter(_SHOWN).values_list("composer")
    counted = by_composer.annotate(size=Count("level"), taught=taught)
    counts = {composer: rest for composer, *rest in counted}
    rows = Composer.objects.values_list("pk", *InIndex._fields[:-2])
    found = (InIndex._make([*facts, *counts[pk]]) for pk, *facts in rows if pk in counts)
    return sorted(found, key=lambda each: each.order)


def kinds_of_pieces(composer: Composer) -> Counter[str]:
    """Counts the graded pieces: solos that are `original` or an `arrangement`, and `duets`."""
    graded = composer.pieces.filter(_SHOWN, level__isnull=False)
    kinds: Counter[str] = Counter()
    for duet, arranged, size in graded.values_list("is_duet", "is_arrangement").annotate(
        Count("pk")
    ):
        kinds["duets" if duet else "arrangement" if arranged else "original"] += size
    return kinds


def best_known_by(composer: Composer) -> QuerySet[Piece]:
    """Returns the solos, the best known first. A tune stands for all its arrangements."""
    tunes = composer.pieces.filter(_SHOWN, is_arrangement=True).values("parent")
    return (
        listed_pieces()
        .filter(_SHOWN, Q(level__isnull=False) | Q(pk__in=tunes), composer=composer, is_duet=False)
        .exclude(is_arrangement=True, parent__isnull=False)
        .order_by("-prominence", "pk")
    )


def ungraded_by(composer: Composer) -> QuerySet[Piece]:
    """Returns the pieces and tunes with no level, but for those that another page leads to."""
    movements = Piece.objects.filter(_SHOWN, composer=composer, is_arrangement=False)
    return (
        listed_pieces()
        .filter(_SHOWN, composer=composer, level=None)
        .exclude(is_arrangement=True, parent__isnull=False)
        .exclude(pk__in=movements.filter(parent__isnull=False).values("parent"))
        .order_by("-prominence", "shelf_mark")
    )
