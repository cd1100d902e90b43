"""Am I ready for this piece? The gap in level and in skills."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import F

from catalog.analyses.models import Analysis
from catalog.analyses.skills import SKILLS, STANDS_OUT, Peers, demands
from catalog.pieces.models import Piece
from catalog.pieces.queries import parts_of
from catalog.recommendations.anchors import Anchor, anchors_of
from catalog.recommendations.choosing import HARDEST_STEP
from catalog.students.standing import Standing
from inference.notes import Array

CLEARLY_MORE = 1.15  # than the student has met
MOST_MASTERED = 100  # what a student has met is judged by so many of their hardest pieces


@dataclass(frozen=True)
class Readiness:
    goal: Piece
    level: int  # the student's
    goal_level: int
    gaps: list[str]  # skills, the widest gap first
    demanded: list[str]  # the gaps, or else what the piece asks most
    is_measured: bool
    is_too_wide: bool
    was_too_hard: bool  # by the student's own mark

    @property
    def rise(self) -> int:
        return self.goal_level - self.level

    @cached_property
    def anchors(self) -> list[Anchor]:
        return anchors_of([self.goal])

    @property
    def is_a_summit(self) -> bool:
        return (self.goal.difficulty or 0) > HARDEST_STEP

    @property
    def verdict(self) -> str:
        if self.was_too_hard:
            return "Not yet"
        if self.is_a_summit:
            return "Not yet" if self.rise > 0 else "Perhaps"
        if self.rise <= 0:
            return "Yes, with some new things to learn" if self.gaps else "Yes"
        return "Nearly: it is your next step" if self.rise == 1 else "Not yet"


def readiness(standing: Standing, goal: Piece) -> Readiness | None:
    """Judge how ready a student is for a piece.

    None while either level is unknown. A work is as hard as its hardest part.
    """
    parts = [goal, *parts_of(goal)]
    levels = [piece.level for piece in parts if piece.level is not None]
    if standing.level is None or not levels:
        return None
    asked, peers = _most_asked(parts), Peers.lately_at(standing.level)
    gaps: list[str] = []
    most: list[str] = []
    if asked is not None and (profile := peers.profile(list(asked))):
        hardest = standing.mastered.exclude(piece__span=None).order_by(
            F("piece__difficulty").desc(nulls_last=True), "pk"
        )
        played = _most_asked([entry.piece for entry in hardest[:MOST_MASTERED]])
        met = np.maximum(np.median(peers.demands, axis=0), 0 if played is None else played)
        spread = np.maximum(peers.demands.std(axis=0), 1e-6)
        widest_first = [profile[index] for index in np.argsort((met - asked) / spread)]
        is_new = dict(zip(SKILLS, asked > CLEARLY_MORE * met, strict=True))
        gaps = [
            each.key for each in widest_first if is_new[each.key] and each.percentile >= STANDS_OUT
        ]
        gaps.sort(key="stamina".__eq__)  # nearly every harder piece is longer, so it says least
        most = [each.key for each in sorted(profile, key=lambda each: -each.percentile)[:2]]
    span, reach = max(piece.span or 0 for piece in parts), standing.student.span
    return Readiness(
        goal,
        standing.level,
        goal_level=max(levels) if goal.level is None else goal.level,
        gaps=gaps,
        demanded=gaps or most,
        is_measured=asked is not None,
        is_too_wide=bool(reach and span > reach),
        was_too_hard=standing.found_too_hard(goal),
    )


def _most_asked(pieces: list[Piece]) -> Array | None:
    measures = Analysis.objects.filter(shown_for__in=pieces).values_list(
        "explanation__measures", flat=True
    )
    return np.max([demands(each) for each in measures], axis=0) if measures else None
