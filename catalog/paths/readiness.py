"""Am I ready for this piece? By level, by techniques, and by the path that leads to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import F, Max, QuerySet

from catalog.analyses.models import Analysis
from catalog.analyses.skills import SKILLS, STANDS_OUT, Peers, demands
from catalog.editing.playing import whole_analysis
from catalog.paths.demands import Demand, demands_of
from catalog.paths.models import SavedPath
from catalog.paths.steps import Step, next_among, steps_on
from catalog.pieces.models import Piece, Sound
from catalog.pieces.queries import listed_pieces, parts_of
from catalog.recommendations.choosing import HARDEST_STEP
from catalog.students.models import RepertoireEntry
from catalog.students.repertoire import Feel, Status
from catalog.students.standing import Standing
from inference.notes import Array

CLEARLY_MORE = 1.15  # than the student has met
MOST_MASTERED = 100  # what a student has met is judged by so many of their hardest pieces
WITHIN_REACH = 3  # levels below a goal; a technique in a piece easier still is only a first taste
LAST_RISE = 2  # levels; a path that ends further below its goal has not led to it
WELL_BELOW = 2  # levels; in a piece so easy for them, a new technique is no obstacle


@dataclass(frozen=True)
class Readiness:
    standing: Standing
    level: int  # the student's
    goal: Piece
    parts: list[Piece]  # its movements
    hardest: Piece  # the goal, or the movement that gives it its level

    @property
    def goal_level(self) -> int:
        return self.hardest.level or 0

    @property
    def rise(self) -> int:
        return self.goal_level - self.level

    @property
    def is_a_summit(self) -> bool:
        return (self.hardest.difficulty or 0) > HARDEST_STEP

    @property
    def years(self) -> int:
        """A year for each level, and one more for the top level's harder pieces."""
        return self.rise + self.is_a_summit

    @property
    def is_measured(self) -> bool:
        return any(piece.span is not None for piece in (self.goal, *self.parts))

    @property
    def is_too_wide(self) -> bool:
        reach = self.standing.student.span
        return bool(reach and any((each.span or 0) > reach for each in (self.goal, *self.parts)))

    @cached_property
    def demands(self) -> list[Demand]:
        """A work's are those of its movements, the hardest first, where these have any."""
        heard = [part for part in self.parts if part.techniques]
        return demands_of(sorted(heard, key=lambda part: -(part.difficulty or 0)) or [self.goal])

    @property
    def techniques(self) -> list[Demand]:
        return [each for each in self.demands if each.is_technique]

    @cached_property
    def met(self) -> dict[Demand, Piece]:
        """For each technique, a piece near the goal's level in which they have learned it."""
        if not (self.techniques and self.standing.student.pk):
            return {}
        near = self._mastered.filter(level__gte=self.goal_level - WITHIN_REACH)
        ids = near.aggregate(**{e.name: Max("pk", filter=e.condition) for e in self.techniques})
        pieces = listed_pieces().in_bulk(filter(None, ids.values()))
        return {each: pieces[ids[each.name]] for each in self.techniques if ids[each.name]}

    @property
    def new_techniques(self) -> list[Demand]:
        if self.rise <= -WELL_BELOW and not self.was_too_hard:
            return []
        return [each for each in self.techniques if each not in self.met]

    @cached_property
    def gaps(self) -> list[str]:
        """The skills in which it asks clearly more than they have met, the widest gap first."""
        asked = _most_asked([each.pk for each in (self.goal, *self.parts)])
        if asked is None or self.rise <= -WELL_BELOW:
            return []
        peers = Peers.lately_at(self.level)
        if not (profile := peers.profile(list(asked))):
            return []
        measured = self._mastered.exclude(span=None).values_list("pk", flat=True)
        played = _most_asked(list(measured[:MOST_MASTERED]))
        met = np.maximum(np.median(peers.demands, axis=0), 0 if played is None else played)
        spread = np.maximum(peers.demands.std(axis=0), 1e-6)
        widest_first = [profile[index] for index in np.argsort((met - asked) / spread)]
        is_new = dict(zip(SKILLS, asked > CLEARLY_MORE * met, strict=True))
        gaps = [
            each.key for each in widest_first if is_new[each.key] and each.percentile >= STANDS_OUT
        ]
        return sorted(gaps, key="stamina".__eq__)  # nearly every harder piece is longer

    @cached_property
    def playable(self) -> set[Piece]:
        """The goal or its movements, where the score's page has the very notes of the demands."""
        heard = {each.piece for each in self.demands if each.piece.sound == Sound.WHOLE}
        return {e for e in heard if (whole := whole_analysis(e)) and whole.shown_for_id == e.pk}

    @cached_property
    def entry(self) -> RepertoireEntry | None:
        return self.standing.entries.filter(piece=self.goal).first()

    @property
    def was_too_hard(self) -> bool:
        return bool(self.entry and self.entry.feel == Feel.HARD)

    @property
    def is_learned(self) -> bool:
        return bool(self.entry and self.entry.status == Status.LEARNED) and not self.was_too_hard

    @cached_property
    def saved(self) -> SavedPath | None:
        student = self.standing.student
        return student.paths.filter(goal=self.goal).first() if student.pk else None

    @cached_property
    def saved_steps(self) -> list[Step]:
        return steps_on(self.saved, self.standing) if self.saved else []

    @property
    def has_finished_path(self) -> bool:
        """Whether they have learned every step, and not found the goal too hard since."""
        learned = [step for step in self.saved_steps if step.is_learned]
        if not learned or next_among(self.saved_steps):
            return False
        reached = max(self.level, *(step.piece.level or 0 for step in learned))
        marked = [step.entry.marked for step in learned if step.entry and step.entry.marked]
        tried = self.entry.marked if self.entry and self.was_too_hard else None
        is_tried_since = tried and all(tried > each for each in marked)
        return reached >= self.goal_level - LAST_RISE and not is_tried_since

    @property
    def is_ready(self) -> bool:
        if self.is_learned or self.has_finished_path:
            return True
        return not (self.was_too_hard or self.is_a_summit) and self.rise <= 0

    @property
    def verdict(self) -> str:
        who, whose = ("they", "their") if self.standing.student.pupil_id else ("you", "your")
        if self.is_learned:
            return f"Yes: {who} have learned it"
        if self.has_finished_path:
            return f"Yes: {who} are ready"
        if self.is_ready:
            return (
                "Yes, with some new things to learn" if self.new_techniques or self.gaps else "Yes"
            )
        if self.was_too_hard or self.rise > (0 if self.is_a_summit else 1):
            return "Not yet"
        if self.is_a_summit:
            return "Perhaps"
        return (
            "Nearly: prepare for it first"
            if self.new_techniques
            else f"Nearly: it is {whose} next step"
        )

    @cached_property
    def _mastered(self) -> QuerySet[Piece]:
        """What they have learned, with the movements of whole works, the hardest first."""
        learned = self.standing.mastered.values("piece")
        too_hard = self.standing.entries.filter(feel=Feel.HARD).values("piece")
        parts = Piece.objects.filter(parent__in=learned, is_arrangement=False, merged_into=None)
        ids = learned.order_by().union(parts.exclude(pk__in=too_hard).values("pk"), all=True)
        hardest_first = F("difficulty").desc(nulls_last=True)
        return Piece.objects.filter(pk__in=ids).order_by(hardest_first, "pk")


def readiness(standing: Standing, goal: Piece) -> Readiness | None:
    """Judges how ready a student is for a piece. None while either level is unknown.

    A work is as hard as its hardest part.
    """
    parts = list(parts_of(goal))
    graded = [piece for piece in (goal, *parts) if piece.level is not None]
    if standing.level is None or not graded:
        return None
    hardest = max(graded, key=lambda piece: (piece.level, piece.difficulty or 0))
    return Readiness(standing, standing.level, goal, parts, hardest)


def _most_asked(ids: list[int]) -> Array | None:
    """Takes ids, since with stale statistics a subquery would be run for every analysis."""
    shown = Analysis.objects.filter(shown_for__in=ids)
    measures = shown.values_list("explanation__measures", flat=True)
    return np.max([demands(each) for each in measures], axis=0) if measures else None
