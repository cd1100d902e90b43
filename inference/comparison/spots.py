"""From all the slips of a take to the few places that are most worth work."""

from dataclasses import dataclass
from math import hypot

import numpy as np

from inference.comparison import words
from inference.comparison.reference import Reference
from inference.comparison.result import Kind, Spot
from inference.comparison.slips import Slip

NOTICED = 1.0  # the least weight of a spot
FAINT = 0.5  # a lighter slip adds nothing to its neighbours
LONGEST = 3.5  # seconds, to which a spot may grow by taking in its neighbours
MOST_SPOTS, MOST_A_MINUTE = 10, 2  # whichever is more


@dataclass(frozen=True)
class Trouble:
    """Slips that run into each other. It is named after the weightiest."""

    chief: Slip
    start: float
    end: float
    weight: float


def troubles(slips: list[Slip]) -> list[Trouble]:
    """Returns them in the take's order. None overlaps another."""
    found: list[Trouble] = []
    for slip in sorted((each for each in slips if each.weight > FAINT), key=lambda s: s.start):
        last = found[-1] if found else None
        if not last or slip.start >= last.end:
            found.append(Trouble(slip, max(0, slip.start), slip.end, slip.weight))
        elif slip.end <= max(last.start + LONGEST, last.end + FAINT):
            chief = max(last.chief, slip, key=lambda each: each.weight)
            end, weight = max(last.end, slip.end), hypot(last.weight, slip.weight)
            found[-1] = Trouble(chief, last.start, end, weight)
        else:
            found.append(Trouble(slip, last.end, slip.end, slip.weight))
    return found


def worst(found: list[Trouble], seconds: float, least: float = NOTICED) -> list[Trouble]:
    """Chooses among the troubles of a take that lasts so long, and keeps their order."""
    most = max(MOST_SPOTS, round(MOST_A_MINUTE * seconds / 60))
    chosen = sorted((each for each in found if each.weight >= least), key=lambda t: -t.weight)
    return sorted(chosen[:most], key=lambda each: each.start)


def spot_of(trouble: Trouble, reference: Reference) -> Spot:
    slip, times = trouble.chief, reference.chords.times
    bars = np.arange(reference.bar[slip.first], reference.bar[slip.last] + 1)
    if slip.kind is Kind.HESITATION and reference.measures.named(bars).count(","):
        bars = bars[-1:]
    start = reference.measures.starts[bars[0]] if reference.measures.are_printed else None
    following = np.searchsorted(reference.bar, bars[-1], side="right")
    if start is None:
        start, end = times[slip.first] - 1, times[slip.last] + 1.5
    else:
        end = times[following] if following < len(times) else reference.notes.end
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
        words=words.of_slip(slip, reference),
    )
