"""Where a student stands: the level, skills and tastes that their repertoire shows.

The database does the counting and choosing, so that a long repertoire is never loaded whole.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

from django.db.models import Case, Count, Max, Q, QuerySet, When

from catalog.analyses.skills import SKILLS
from catalog.books.models import Book, BookEntry
from catalog.pieces.models import FAMOUS, Piece
from catalog.students.hands import within_span
from catalog.students.level import Mark, level_shown
from catalog.students.models import RepertoireEntry, Student
from catalog.students.repertoire import Feel, Status

MOST_IN_PROGRESS = 40
SHELVES = (Status.LEARNING, Status.WANT, Status.LEARNED, Status.REFUSED)
_LATEST_FIRST = ("-since", "-pk")


@dataclass(frozen=True)
class Standing:
    student: Student

    @classmethod
    def of(cls, student: Student | None) -> Self:
        return cls(student or Student())

    @property
    def entries(self) -> QuerySet[RepertoireEntry]:
        """All their marks, the oldest first."""
        if not self.student.pk:
            return RepertoireEntry.objects.none()
        return (
            self.student.repertoire.filter(piece__merged_into=None)
            .select_related("piece__composer")
            .defer("piece__search_words", "piece__search_terms")
            .order_by("since", "pk")
        )

    def shelved(self, status: str = "") -> QuerySet[RepertoireEntry]:
        """Their marks by status, or those of one status, the latest first."""
        shelf = Case(*(When(status=each, then=place) for place, each in enumerate(SHELVES)))
        entries = self.entries.filter(status=status) if status else self.entries
        return entries.order_by(shelf, *_LATEST_FIRST)

    @cached_property
    def shelf_sizes(self) -> dict[str, int]:
        return dict(self.entries.order_by().values_list("status").annotate(Count("pk")))

    @cached_property
    def level(self) -> int | None:
        telling = self.entries.filter(shows_level=True, piece__level__isnull=False).order_by()
        rows = telling.values_list("piece__level", "status", "feel").annotate(Count("pk"))
        marks = {Mark(level, status, feel): pieces for level, status, feel, pieces in rows}
        return level_shown(marks, self.student.stated_level)

    @property
    def method_level(self) -> str:
        """The method's level that they gave, in words, unless their marks have moved them on."""
        stated = self.student.stated_rung
        is_there = self.level == self.student.stated_level
        return f"{stated[0]} {stated[1].name}" if stated and is_there else ""

    def found_too_hard(self, piece: Piece) -> bool:
        return self.entries.filter(piece=piece, feel=Feel.HARD).exists()

    @property
    def mastered(self) -> QuerySet[RepertoireEntry]:
        """What they have learned, and did not find too hard."""
        return self.entries.filter(status=Status.LEARNED).exclude(feel=Feel.HARD)

    @cached_property
    def progress(self) -> list[tuple[RepertoireEntry, int]]:
        """The pieces that they mastered last, each with the highest level reached by then."""
        graded = self.mastered.exclude(piece__level=None)
        latest = list(graded.order_by(*_LATEST_FIRST)[:MOST_IN_PROGRESS])[::-1]
        earlier = graded.exclude(pk__in=[entry.pk for entry in latest])
        before = earlier.aggregate(level=Max("piece__level", default=0))["level"]
        reached = accumulate((max(entry.piece.level or 0, before) for entry in latest), max)
        return list(zip(latest, reached, strict=True))

    @property
    def skills_met(self) -> dict[str, Piece | None]:
        """For each skill, the latest piece near the student's level that asked much of it."""
        near = self.mastered.filter(piece__level__gte=(self.level or 0) - 1)
        latest = {skill: near.filter(piece__skills__contains=[skill]).last() for skill in SKILLS}
        return {skill: entry.piece if entry else None for skill, entry in latest.items()}

    def liked(self, most: int) -> list[Piece]:
        """The pieces that show their taste: the latest first, and too easy ones last.

        One that was too hard or refused is no liking.
        """
        entries = self.entries.exclude(status=Status.REFUSED).exclude(feel=Feel.HARD)
        too_easy = Case(When(feel=Feel.EASY, then=1), default=0)
        return [entry.piece for entry in entries.order_by(too_easy, *_LATEST_FIRST)[:most]]

    @cached_property
    def books(self) -> list[Book]:
        """The books that they own."""
        return list(self.student.books.order_by("title")) if self.student.pk else []

    @property
    def in_their_books(self) -> Q:
        return Q(pk__in=BookEntry.objects.filter(book__in=self.books).values("piece"))

    @cached_property
    def suitable(self) -> Q:
        """The condition that a piece fits their hands, and is for their age or in their books."""
        suitable = within_span(self.student.span)
        if audience := self.student.audience:
            suitable &= Q(audience__in=("", audience)) | self.in_their_books
        return suitable

    @cached_property
    def allowed(self) -> Q:
        """The condition on pieces to suggest: within their reach and wishes, and new to them.

        To someone who has an arrangement, another of its tune is not new, but the original is.
        """
        student = self.student
        allowed = self.suitable
        if student.pk:
            known = student.repertoire.values("piece")
            parents = student.repertoire.exclude(piece__parent=None).values("piece__parent")
            wholes, tunes = (parents.filter(piece__is_arrangement=each) for each in (False, True))
            allowed &= ~Q(is_arrangement=True, parent__in=tunes)
            allowed &= ~Q(pk__in=known) & ~Q(pk__in=wholes) & ~Q(parent__in=known)
            allowed &= ~Q(composer__in=list(student.excluded.all()))
        return allowed & Q(renown__lt=FAMOUS) if student.avoids_famous else allowed
