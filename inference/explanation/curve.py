"""Difficulty over time, and the hardest passages."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import gaussian_filter1d

from inference.descriptors.over_time import STEP_SECONDS
from inference.notes import Array

WINDOW = 5  # steps: eight seconds
MOST_PASSAGES = 3
STANDS_OUT = 0.15  # levels above the piece's usual, for any passage but the hardest

# What can make a passage hard: a descriptor, and how much more of it than usual is worth a word.
CAUSES = {
    **{
        f"{cause}_{side}": (f"{side}_{descriptor}", notable)
        for side in ("left", "right")
        for cause, descriptor, notable in (
            ("speed", "strikes", 2.0),
            ("leaps", "shifts", 30.0),
            ("chords", "chord_changes", 4.0),
        )
    },
    "independence": ("slower_hand", 2.0),
    "accidentals": ("outside_the_scale", 1.5),
}


@dataclass(frozen=True)
class Span:
    first: int
    last: int  # inclusive steps
    cause: str  # one of `CAUSES`, or none


def local_summaries(steps: Array) -> Array:
    """For each step, the mean and the peak of each descriptor around it, as `summarise_steps`."""
    padded = np.pad(steps, ((WINDOW // 2, WINDOW // 2), (0, 0)), mode="symmetric")
    ranked = np.sort(sliding_window_view(padded, WINDOW, axis=0), axis=2)
    return np.stack([ranked.mean(axis=2), ranked[..., -2:].mean(axis=2)], axis=2).reshape(
        len(steps), -1
    )


def smoothed(scores: Array) -> Array:
    return gaussian_filter1d(scores, 0.8, mode="nearest")


def hardest_spans(curve: Array, steps: dict[str, Array], repeated: Array) -> list[Span]:
    """Hardest first. A passage that comes back is marked only the first time."""
    usual, free, spans = np.median(curve), ~repeated, list[Span]()
    longest = max(2, min(len(curve) // 8, round(12 / STEP_SECONDS)))
    while free.any() and len(spans) < MOST_PASSAGES:
        peak = int(np.where(free, curve, -np.inf).argmax())
        if spans and curve[peak] < usual + STANDS_OUT:
            break
        high = free & (curve >= min(curve[peak], (curve[peak] + usual) / 2))
        first = last = peak
        while first > max(0, peak - longest) and high[first - 1]:
            first -= 1
        while last < min(len(curve) - 1, peak + longest) and high[last + 1]:
            last += 1
        first, last = max(0, min(first, peak - 1)), min(len(curve) - 1, max(last, peak + 1))
        spans.append(Span(first, last, _cause(steps, slice(first, last + 1))))
        free[max(0, first - WINDOW) : last + 1 + WINDOW] = False
    return spans


def _cause(steps: dict[str, Array], during: slice) -> str:
    excess = {
        cause: (steps[name][during].mean() - steps[name].mean())
        / (notable + steps[name].mean() / 2)
        for cause, (name, notable) in CAUSES.items()
    }
    cause = max(excess, key=excess.__getitem__)
    return cause if excess[cause] > 0.15 else ""
