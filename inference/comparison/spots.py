"""From all the slips of a take to the few places that are most worth work."""

from dataclasses import dataclass, replace
from math import hypot
from typing import NamedTuple

import numpy as np

from inference.comparison import words
from inference.comparison.reference import Reference
from inference.comparison.result import Kind, Spot
from inference.comparison.slips import Slip

NOTICED = 1.0  # the least weight of a spot
FAINT = 0.5  # a lighter slip adds nothing to its neighbours
LONGEST = 3.5  # seconds, to which a spot may grow by taking in its neighbours
OVERHANG = 0.5  # or by which a longer one may
MARGIN = 1.5  # seconds around a spot, in a reference that has no bars
MOST_SPOTS, MOST_A_MINUTE = 10, 2  # whichever is more


class Strictness(NamedTuple):
    """What the weights of the two families of slips are multiplied by."""

    notes: float
    timing: float

    def weighed(self, slip: Slip) -> Slip:
        is_of_notes = slip.kind in (Kind.WRONG_NOTES, Kind.MISSED_NOTES)
        return replace(slip, weight=slip.weight * (self.notes if is_of_notes else self.timing))


STRICTNESS = Strictness(notes=1.0, timing=1.0)  # `gradus evaluate learners` tries others


@dataclass(frozen=True)
class Trouble:
    """Slips that run into each other."""

    slips: tuple[Slip, ...]
    start: float
    end: float

    @property
    def weight(self) -> float:
        return hypot(*(each.weight for each in self.slips))

    @property
    def chief(self) -> Slip:
        """Is the weightiest, but a hesitation gives way to what may have caused it."""
        causes = [s for s in self.slips if s.kind is not Kind.HESITATION and s.weight >= NOTICED]
        return max(causes or self.slips, key=lambda each: each.weight)


def noticed(slips: list[Slip], strictness: Strictness = STRICTNESS) -> list[Trouble]:
    """Returns the troubles that a listener would notice, in order. None overlaps another."""
    found: list[Trouble] = []
    slips = [strictness.weighed(each) for each in slips]
    for slip in sorted((each for each in slips if each.weight > FAINT), key=lambda s: s.start):
        last = found[-1] if found else None
        if not last or slip.start >= last.end:
            found.append(Trouble((slip,), max(0, slip.start), slip.end))
        elif slip.end <= max(last.start + LONGEST, last.slips[0].end + OVERHANG, last.end):
            found[-1] = Trouble((*last.slips, slip), last.start, max(last.end, slip.end))
        else:
            found.append(Trouble((slip,), last.end, slip.end))
    return [each for each in found if each.weight >= NOTICED]


def worst(found: list[Trouble], seconds: float) -> list[Trouble]:
    """Chooses among the troubles of a take that lasts so long, and keeps their order."""
    most = max(MOST_SPOTS, round(MOST_A_MINUTE * seconds / 60))
    chosen = sorted(found, key=lambda each: -each.weight)
    return sorted(chosen[:most], key=lambda each: each.start)


def spots_of(chosen: list[Trouble], reference: Reference) -> list[Spot]:
    """Puts them into words. Advice is given once for each kind, where it matters most."""
    advised = {each.chief.kind: each for each in sorted(chosen, key=lambda each: each.weight)}
    return [_spot(each, reference, advised[each.chief.kind] is each) for each in chosen]


def _spot(trouble: Trouble, reference: Reference, with_advice: bool) -> Spot:
    slip, times = trouble.chief, reference.chords.times
    bars = np.arange(reference.bar[slip.first], reference.bar[slip.last] + 1)
    if slip.kind is Kind.RESTART:
        bars = bars[-2:]  # the trouble is where the player broke off, however far back they went
    if reference.measures.are_printed:
        following = np.searchsorted(reference.bar, bars[-1], side="right")
        start = reference.measures.starts[bars[0]]
        end = times[following] if following < len(times) else reference.notes.end
    else:
        first = max(slip.first, np.searchsorted(reference.bar, bars[0]))
        start, end = times[first] - MARGIN, min(times[slip.last] + MARGIN, reference.notes.end)
    advice = f" {words.ADVICE[slip.kind]}" if with_advice else ""
    return Spot(
        start=round(float(trouble.start), 2),
        end=round(float(trouble.end), 2),
        reference_start=round(max(0, float(start)), 3),
        reference_end=round(float(end), 3),
        bars=reference.measures.named(bars),
        places=reference.measures.places_of(bars),
        kind=slip.kind,
        hand=slip.hand,
        played=list(slip.played),
        written=list(slip.written),
        seconds=round(max(0, float(slip.seconds)), 1),
        weight=round(float(trouble.weight), 2),
        words=words.of_slip(slip, reference) + advice,
    )
