"""Where a student stands: the level and the skills that their repertoire shows."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from statistics import mean
from typing import Self

from django.db.models import Q

from catalog.analyses.skills import SKILLS
from catalog.pieces.models import FAMOUS, Piece
from catalog.students.models import RepertoireEntry, Student
from catalog.students.repertoire import PLAYED, Status
from inference.levels import HIGHEST_LEVEL, whole_level

Feel = RepertoireEntry.Feel
BEST = 3  # a level is that of the best few pieces, so that easy ones played for fun cost nothing
FAR_BELOW = 3  # a piece this much easier was too hard for some other reason than its level
SMALL_HANDED_LEVEL = 2  # up to here, a piece whose span was never measured is taken to fit


def level_shown(entries: list[RepertoireEntry], stated: int | None) -> float | None:
    proven, under_way, too_hard = [] if stated is None else [float(stated)] * BEST, [], []
    for entry in entries:
        if entry.status not in PLAYED or (level := entry.piece.level) is None:
            continue
        if entry.feel == Feel.HARD:
            too_hard.append(level - 1.0)
        elif entry.status == Status.LEARNED:
            proven.append(level + (entry.feel == Feel.EASY))
        else:
            under_way.append(level + (entry.feel == Feel.EASY) - 0.5)
    if proven:  # many people pick at a piece that is far beyond them
        under_way = [min(level, _best_few(proven) + 1) for level in under_way]
    if not (proven or under_way or too_hard):
        return None
    reached = _best_few(proven + under_way) if proven or under_way else min(too_hard)
    ceilings = [level for level in too_hard if reached - FAR_BELOW <= level < reached]
    return min(max(mean([reached, *ceilings]), 0), HIGHEST_LEVEL)


def _best_few(levels: list[float]) -> float:
    return mean(sorted(levels)[-BEST:])


@dataclass(frozen=True)
class Standing:
    student: Student
    entries: list[RepertoireEntry]  # the oldest first

    @classmethod
    def of(cls, student: Student | None) -> Self:
        if not student:
            return cls(Student(), [])
        entries = (
            student.repertoire.filter(piece__merged_into=None)
            .select_related("piece__composer")
            .order_by("since", "pk")
        )
        return cls(student, list(entries.defer("piece__search_words", "piece__search_terms")))

    @cached_property
    def level(self) -> int | None:
        telling = [entry for entry in self.entries if entry.shows_level]
        shown = level_shown(telling, self.student.stated_level)
        return None if shown is None else whole_level(shown)

    @property
    def learned(self) -> list[RepertoireEntry]:
        return [entry for entry in self.entries if entry.status == Status.LEARNED]

    @property
    def progress(self) -> list[tuple[RepertoireEntry, float]]:
        """Each piece learned, with the highest level that the pieces up to it showed."""
        learned = [entry for entry in self.learned if entry.piece.level is not None]
        shown = (level_shown(learned[: n + 1], None) or 0 for n in range(len(learned)))
        return list(zip(learned, accumulate(shown, max), strict=True))

    @property
    def skills_met(self) -> dict[str, Piece | None]:
        """For each skill, the latest piece near the student's level that asked much of it."""
        near = [
            each.piece for each in self.learned if (each.piece.level or 0) >= (self.level or 0) - 1
        ]
        return {
            skill: next((piece for piece in near[::-1] if skill in piece.skills), None)
            for skill in SKILLS
        }

    @property
    def liked(self) -> list[Piece]:
        """The latest first, and what felt right before what did not."""
        entries = [each for each in self.entries[::-1] if each.status != Status.REFUSED]
        return [
            each.piece
            for each in sorted(entries, key=lambda each: each.feel in (Feel.EASY, Feel.HARD))
        ]

    @cached_property
    def allowed(self) -> Q:
        """Within their reach and their wishes, and nothing that they know, in whole or in part."""
        student, known = self.student, [entry.piece for entry in self.entries]
        wholes = [piece.parent_id for piece in known if piece.parent_id]
        parts = Piece.objects.filter(parent__in=known).values_list("pk", flat=True)
        allowed = ~Q(pk__in=[*(piece.pk for piece in known), *wholes, *parts]) & within_span(
            student.span
        )
        if student.pk:
            allowed &= ~Q(composer__in=list(student.excluded.all()))
        return allowed & Q(renown__lt=FAMOUS) if student.avoids_famous else allowed


def within_span(span: int | None) -> Q:
    return Q(span__lte=span) | Q(span=None, level__lte=SMALL_HANDED_LEVEL) if span else Q()
