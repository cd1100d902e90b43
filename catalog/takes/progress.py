"""Progress from take to take. Two takes are weighed only in the music that both of them hold."""

import re
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from catalog.takes.models import Take
from catalog.takes.queries import takes_in
from inference.comparison.result import Comparison, Spot

MOST_TAKES = 8
LEAST_SHARED = 2  # bars, or seconds
NEARLY_AS_MUCH = 0.75
NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Played:
    """A take as steps of its reference: printed bars or, where it has none, seconds."""

    take: Take
    found: Comparison

    @cached_property
    def steps(self) -> set[int]:
        times = (stretch.reference_times for stretch in self.found.stretches)
        seconds = (second for each in times for second in _seconds(each[0], each[-1]))
        return set(self.found.places or seconds)

    @property
    def ends(self) -> dict[int, str]:
        """The names of its first and last bars, by their places."""
        places, names = self.found.places, re.split("–|, ", self.found.bars)
        return {places[0]: names[0], places[-1]: names[-1]} if places else {}

    def spots_in(self, steps: set[int]) -> list[Spot]:
        return [spot for spot in self.take.spots if steps_of(spot) & steps]

    def holds_the_same_as(self, other: "Played") -> bool:
        return len(self.steps & other.steps) >= NEARLY_ALL * len(self.steps | other.steps)

    def tempo_beside(self, other: "Played") -> int | None:
        """Where both hold the same music, it is the figure that the take's own page gives."""
        if self.found.tempo and self.holds_the_same_as(other):
            return round(self.found.tempo)
        shared = {bar.name for bar in other.found.tempos}
        tempos = [bar.tempo for bar in self.found.tempos if bar.name in shared]
        return round(median(tempos)) if tempos else None


@dataclass(frozen=True)
class Change:
    """From an earlier take with the same hands to a later one."""

    earlier: Take
    is_the_same_music: bool
    mended: list[Spot]  # the earlier one's
    remaining: list[Spot]  # the later one's, like the next
    fresh: list[Spot]
    tempo_then: int | None
    tempo_now: int | None


def steps_of(spot: Spot) -> set[int]:
    return set(spot.places or _seconds(spot.reference_start, spot.reference_end))


def played_up_to(take: Take) -> list[Played]:
    """It and the last few before it that were set against the same reference, the oldest first."""
    alike = takes_in([take.study]).filter(
        created__lte=take.created, compared_with=take.compared_with_id, result__is_this_piece=True
    )
    latest = alike[:MOST_TAKES] if take.compared_with_id else []
    return [Played(each, each.comparison) for each in latest if each.comparison][::-1]


def latest_change(takes: list[Played]) -> Change | None:
    """To the final take, from the latest of those that have most in common with it.

    So a whole playing is set beside last week's, and not beside yesterday's drill of four bars.
    """
    alike = [each for each in takes[:-1] if each.found.hands == takes[-1].found.hands]
    shared = [each.steps & takes[-1].steps for each in alike]
    enough = max(LEAST_SHARED, NEARLY_AS_MUCH * max(map(len, shared), default=0))
    for earlier, steps in zip(alike[::-1], shared[::-1], strict=True):
        if len(steps) >= enough:
            return _change(earlier, takes[-1], steps)
    return None


def _change(earlier: Played, later: Played, shared: set[int]) -> Change:
    before, after = earlier.spots_in(shared), later.spots_in(shared)
    then, now = ({step for spot in each for step in steps_of(spot)} for each in (before, after))
    # Where lesser spots were left out, a place that is not named may still be one of them.
    mended = [each for each in before if steps_of(each) <= shared - now]
    fresh = [each for each in after if not steps_of(each) & then]
    return Change(
        earlier=earlier.take,
        is_the_same_music=earlier.holds_the_same_as(later),
        mended=[] if later.found.more_spots else mended,
        remaining=[each for each in after if steps_of(each) & then],
        fresh=[] if earlier.found.more_spots else fresh,
        tempo_then=earlier.tempo_beside(later),
        tempo_now=later.tempo_beside(earlier),
    )


def _seconds(start: float, end: float) -> range:
    return range(int(start), int(end) + 1)
