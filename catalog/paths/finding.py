"""Choosing a path's steps: first one for each of the goal's techniques, then several a level."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from catalog.analyses.techniques import Degree
from catalog.paths.demands import Demand, Fit
from catalog.paths.readiness import WITHIN_REACH, Readiness
from catalog.paths.stones import Stone, gather_stones
from catalog.pieces.models import Piece
from catalog.pieces.queries import pieces_with_ids
from catalog.recommendations.traits import Traits
from inference.levels import HIGHEST_LEVEL

STEPS_A_LEVEL = 3
OTHERS_A_LEVEL = 3
MOST_EASIER = 2  # levels, than a step that was too hard
# A likeness runs from 0 to 1. These add as much of it, or take as much away:
PREPARES = 0.4  # any passage at all
SAME, NEARLY = 0.2, 0.08  # for each that it does, by whether it has that very technique
SAME_COMPOSER, SAME_COMPOSER_AND_LEVEL = 0.02, 0.12  # for each other step


def find_path(ready: Readiness) -> list[Piece]:
    return pieces_with_ids(Finder(ready).path())


class _Taken:
    """What the steps so far hold."""

    def __init__(self, ready: Readiness, pieces: Iterable[Piece] = ()) -> None:
        self.works: set[int | str] = set()
        self.composers: Counter[int] = Counter()
        self.neighbours: Counter[tuple[int | None, int]] = Counter()
        self.practice: Counter[Demand] = Counter()
        for piece in pieces:
            self.add(piece, {each: each.fit_of(piece) for each in ready.demands})

    def add(self, piece: Piece | Traits, fits: dict[Demand, Fit]) -> None:
        self.works.add(piece.parent_id or piece.pk)
        if piece.is_arrangement:  # not every version of a tune is linked to it
            self.works.add(piece.title)
        self.composers[piece.composer_id] += 1
        self.neighbours[piece.level, piece.composer_id] += 1
        self.practice.update(demand for demand, fit in fits.items() if fit == Fit.SAME)

    def has_work_of(self, stone: Stone) -> bool:
        piece = stone.piece
        return (piece.parent_id or piece.pk) in self.works or (
            piece.is_arrangement and piece.title in self.works
        )


@dataclass(frozen=True)
class Finder:
    """Chooses in memory, among pieces that it gathers when first asked. It answers with ids."""

    ready: Readiness
    lowest: int = HIGHEST_LEVEL  # a level that it must reach down to, if below the student's

    @cached_property
    def stones(self) -> list[Stone]:
        lowest = min(self.lowest, self.ready.level, self.ready.goal_level - 1)
        return gather_stones(self.ready, lowest)

    @cached_property
    def _in_character(self) -> dict[int, list[Stone]]:
        """By level, the goal's kindred or, where it has none, whatever is likest."""
        levels = defaultdict(list)
        for stone in self.stones:
            levels[stone.piece.level].append(stone)
        for level, stones in levels.items():
            levels[level] = [stone for stone in stones if stone.is_kindred] or stones
        return levels

    def path(self) -> list[int]:
        """The steps, the easiest first."""
        if self.ready.is_learned:
            return []
        levels, taken, chosen = self._levels(), _Taken(self.ready), []

        def take(stone: Stone | None) -> None:
            if stone:
                chosen.append(stone)
                taken.add(stone.piece, stone.fits)

        for demand in sorted(self.ready.new_techniques, key=lambda each: len(self.having(each))):
            if demand.ratio or not taken.practice[demand]:
                take(self._best_for(demand, levels, taken))
        if not taken.composers[self.ready.goal.composer_id]:
            take(self._best(self._by_its_composer(levels), taken))
        for level in reversed(levels):
            for _ in range(STEPS_A_LEVEL - sum(stone.piece.level == level for stone in chosen)):
                take(self._best(self._in_character[level], taken))
        chosen.sort(key=lambda stone: (stone.piece.level, stone.piece.difficulty or 0))
        return [stone.piece.pk for stone in chosen]

    def others(self, level: int, steps: list[Piece], passed: Collection[int]) -> list[int]:
        """More pieces that would do at a level, beside the steps."""
        stones = [each for each in self._in_character[level] if each.piece.pk not in passed]
        taken, found = _Taken(self.ready, steps), list[int]()
        while len(found) < OTHERS_A_LEVEL and (best := self._best(stones, taken)):
            found.append(best.piece.pk)
            taken.add(best.piece, best.fits)
        return found

    def instead_of(
        self, step: Piece, steps: list[Piece], passed: Collection[int], *, easier: bool = False
    ) -> int | None:
        """A piece of the step's level, or an easier one, with any technique that it brought in."""
        level, rest = step.level or 0, [each for each in steps if each != step]
        taken = _Taken(self.ready, rest)
        by_then = _Taken(self.ready, (each for each in rest if (each.level or 0) <= level))
        lost = [
            each
            for each in self.ready.techniques
            if each.fit_of(step) == Fit.SAME and not by_then.practice[each]
        ]
        levels = range(level - 1, level - 1 - MOST_EASIER, -1) if easier and level else [level]
        pools = [
            *(
                [each for each in self.having(d) if each.piece.level == n]
                for d in lost
                for n in levels
            ),
            *(self._in_character[n] for n in levels),
        ]
        limit = step.difficulty if easier and step.difficulty is not None else math.inf
        for pool in pools:
            open_ = [
                each
                for each in pool
                if each.piece.pk not in (step.pk, *passed) and (each.piece.difficulty or 0) < limit
            ]
            if best := self._best(open_, taken):
                return best.piece.pk
        return None

    def having(self, demand: Demand, fit: Fit = Fit.SAME) -> list[Stone]:
        return [stone for stone in self.stones if stone.fits.get(demand) == fit]

    def _levels(self) -> list[int]:
        """Those at which the path has several pieces."""
        ready = self.ready
        levels = list(range(ready.level + 1, ready.goal_level))
        is_near = ready.rise == 1 or (ready.rise == 2 and bool(ready.new_techniques))
        if is_near or ready.level == 0 < ready.rise:  # level 0 is itself several method books
            levels.insert(0, ready.level)
        if ready.is_a_summit:
            levels.append(HIGHEST_LEVEL)  # the top level is as wide as several others
        return levels or ([max(ready.goal_level - 1, 0)] if ready.was_too_hard else [])

    def _by_its_composer(self, levels: list[int]) -> list[Stone]:
        """Nothing else prepares a composer's idiom, which is no technique."""
        composer = self.ready.goal.composer_id
        kindred = (each for each in self.stones if each.is_kindred and each.piece.level in levels)
        return [e for e in kindred if e.piece.has_composer and e.piece.composer_id == composer]

    def _best_for(self, demand: Demand, levels: list[int], taken: _Taken) -> Stone | None:
        """The piece in which to meet a technique: in character, and a level or a few below."""
        top = self.ready.goal_level

        def suits(stone: Stone) -> tuple[bool, ...]:
            level = stone.piece.level
            is_as_marked = stone.degree_of(demand) >= demand.degree
            is_placed = level < top or level in levels, level >= top - WITHIN_REACH, level in levels
            return stone.is_kindred, *is_placed, is_as_marked, stone.has_ratio_of(demand)

        stones = self.having(demand) or self.having(demand, Fit.OTHER_HAND)
        return max(
            (stone for stone in stones if not taken.has_work_of(stone)),
            key=lambda stone: (suits(stone), self._merit(stone, taken)),
            default=None,
        )

    def _best(self, stones: list[Stone], taken: _Taken) -> Stone | None:
        new = (stone for stone in stones if not taken.has_work_of(stone))
        return max(new, key=lambda stone: self._merit(stone, taken), default=None)

    def _merit(self, stone: Stone, taken: _Taken) -> tuple[float, int]:
        """A technique counts for more the more marked it is in both, and the less it was met."""
        piece, training = stone.piece, PREPARES * bool(stone.fits)
        for demand, fit in stone.fits.items():
            weight = (demand.degree + stone.degree_of(demand)) / (2 * Degree.VERY_MARKED)
            weight *= SAME if fit == Fit.SAME else NEARLY
            training += weight / math.sqrt(1 + taken.practice[demand])
        sameness = (
            SAME_COMPOSER * taken.composers[piece.composer_id]
            + SAME_COMPOSER_AND_LEVEL * taken.neighbours[piece.level, piece.composer_id]
        )
        return stone.worth + training - sameness, -piece.pk
