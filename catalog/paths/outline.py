"""A path as a page or the API shows it: its steps by level, their reasons, and other choices."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

from django.db.models import F

from catalog.paths.demands import Demand, Fit
from catalog.paths.finding import Finder
from catalog.paths.models import SavedPath
from catalog.paths.preparing import Preparation, in_its_character, preparations
from catalog.paths.readiness import Readiness, readiness
from catalog.paths.steps import Step, next_among, steps_on
from catalog.pieces.models import Piece
from catalog.pieces.queries import pieces_with_ids
from catalog.recommendations.traits import traits_of
from catalog.students.standing import Standing


class Explained(NamedTuple):
    step: Step
    prepares: list[Preparation]
    reason: str  # all of that in words, or else what it shares with the goal


class Stage(NamedTuple):
    level: int | None
    steps: list[Explained]
    others: list[Explained]  # that would do as well


class Coverage(NamedTuple):
    """Where one of the goal's techniques is met."""

    demand: Demand
    learned_in: Piece | None
    step: Piece | None  # the first that has it
    is_other_hand: bool  # in that step
    is_lacking: bool  # in every easier piece that could be a step


@dataclass(frozen=True)
class Outline:
    ready: Readiness
    path: SavedPath
    finder: Finder

    @classmethod
    def of(cls, ready: Readiness, draft: SavedPath | None = None, *, afresh: bool = False) -> Self:
        """Shows the draft, or else the saved path, or else a new one."""
        finder = Finder(ready)
        kept = ready.saved if ready.saved_steps and not afresh else None
        return cls(ready, draft or kept or SavedPath(goal=ready.goal, steps=finder.path()), finder)

    @property
    def is_saved(self) -> bool:
        return self.path.pk is not None

    @cached_property
    def steps(self) -> list[Step]:
        return self.ready.saved_steps if self.is_saved else steps_on(self.path, self.ready.standing)

    @cached_property
    def pieces(self) -> list[Piece]:
        return [step.piece for step in self.steps]

    @property
    def learned(self) -> int:
        return sum(step.is_learned for step in self.steps)

    @cached_property
    def explained(self) -> list[Explained]:
        return self._explain(self.steps, in_turn=True)

    @cached_property
    def next(self) -> Explained | None:
        step = next_among(self.steps)
        return self.explained[self.steps.index(step)] if step else None

    @cached_property
    def stages(self) -> list[Stage]:
        """Only a level on the way, with a step still to learn, has other choices."""
        stages = [(n, list(steps)) for n, steps in groupby(self.explained, lambda e: e.step.stage)]
        top = self.ready.goal_level + self.ready.is_a_summit
        ahead = {step.stage for step in self.steps if not step.is_learned}
        levels = [level for level in range(self.ready.level, top) if level in ahead]
        ids = [pk for n in levels for pk in self.finder.others(n, self.pieces, self.path.passed)]
        others = self._explain([Step(piece, piece.pk) for piece in pieces_with_ids(ids)])
        return [
            Stage(level, steps, [each for each in others if each.step.stage == level])
            for level, steps in stages
        ]

    @cached_property
    def coverage(self) -> list[Coverage]:
        return [self._coverage(each) for each in self.ready.techniques]

    def _coverage(self, demand: Demand) -> Coverage:
        fits = {
            step.piece: demand.fit_of(step.piece) for step in self.steps if not step.is_given_up
        }
        best = max([Fit.OTHER_HAND, *fits.values()])
        step = next((piece for piece, fit in fits.items() if fit == best), None)
        is_open = not step and demand in self.ready.new_techniques and not self.ready.is_learned
        is_lacking = is_open and not (
            self.finder.having(demand) or self.finder.having(demand, Fit.OTHER_HAND)
        )
        return Coverage(demand, self.ready.met.get(demand), step, best != Fit.SAME, is_lacking)

    def _explain(self, steps: list[Step], *, in_turn: bool = False) -> list[Explained]:
        pieces = [step.piece for step in steps]
        traits, explained = traits_of(piece.pk for piece in (self.ready.goal, *pieces)), []
        for number, step in enumerate(steps):
            prepares = preparations(self.ready, step.piece, pieces[:number] if in_turn else [])
            reason = " ".join(map(str, prepares)) or in_its_character(
                self.ready, step.piece, traits
            )
            explained.append(Explained(step, prepares, reason))
        return explained


def paths_under_way(standing: Standing, most: int) -> list[Outline]:
    """The paths that the student changed last, of those whose goal they have yet to learn."""
    if not standing.student.pk:
        return []
    paths = standing.student.paths.filter(goal__merged_into=None, goal__is_proposal=False)
    paths = paths.exclude(goal__in=standing.mastered.values("piece"))
    latest = paths.select_related("goal__composer").order_by(F("saved").desc(nulls_last=True), "pk")
    answers = (readiness(standing, path.goal) for path in latest[:most])
    return [Outline.of(ready) for ready in answers if ready and ready.saved_steps]
