"""Notes that are struck together."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from inference.notes import Array, Notes

TOGETHER = 0.04  # seconds: a pianist's chord is never exactly simultaneous
RAGGED = 0.12  # seconds, over which a learner may spread a chord


def chord_numbers(onset: Array) -> Array:
    """Numbers each note's chord. Time runs from a chord's first note, so that runs stay runs."""
    numbers, number, start = [], -1, -np.inf
    for time in onset.tolist():
        if time - start > TOGETHER:
            number, start = number + 1, time
        numbers.append(number)
    return np.array(numbers, np.intp)


def aligned(notes: Notes) -> Notes:
    """Puts each chord's notes at exactly one time, bottom to top, with each key once."""
    chord = chord_numbers(notes.onset)
    time = np.bincount(chord, notes.onset) / np.bincount(chord)
    _, first = np.unique(chord * 128 + notes.pitch, return_index=True)
    return replace(notes, onset=time[chord])[first]


def tidied_onsets(notes: Notes) -> Array:
    """Returns the onsets of `aligned` notes, with each ragged chord at one time.

    A chord is ragged when its notes lie much closer to each other than to those around them.
    Otherwise a left hand that comes a little late would count as the quickest note of the piece.
    """
    time, chord = np.unique(notes.onset, return_inverse=True)
    gap = np.diff(time, prepend=-np.inf, append=np.inf)
    first = np.flatnonzero(gap[:-1] > RAGGED * 0.8)
    last = np.append(first[1:], len(time)) - 1
    spread = time[last] - time[first]
    is_ragged = (spread <= RAGGED) & (np.minimum(gap[first], gap[last + 1]) > 2.2 * spread)
    cluster = np.repeat(np.arange(len(first)), last - first + 1)
    return np.where(is_ragged[cluster], time[first][cluster], time)[chord]


@dataclass(frozen=True)
class Chords:
    """One entry for each distinct onset of `aligned` notes; a single note is a chord of one."""

    time: Array
    size: Array
    low: Array
    high: Array
    pitch_classes: Array  # a bit for each

    @classmethod
    def of(cls, notes: Notes) -> Self:
        time, first, size = np.unique(notes.onset, return_index=True, return_counts=True)
        classes = np.bitwise_or.reduceat(1 << notes.pitch % 12, first) if len(first) else first
        return cls(time, size, notes.pitch[first], notes.pitch[first + size - 1], classes)

    @property
    def span(self) -> Array:
        return self.high - self.low

    @property
    def centre(self) -> Array:
        return (self.high + self.low) / 2

    @property
    def move(self) -> Array:
        """Semitones from the centre of the chord before."""
        return _change(self.centre)

    @property
    def covered(self) -> Array:
        """Semitones that a hand covers in playing the chord before and then this one."""
        return np.maximum(_change(self.high), -_change(self.low)) + self.span

    @property
    def has_new_span(self) -> Array:
        return _change(self.span) != 0

    @property
    def gap(self) -> Array:
        """Seconds since the chord before."""
        return np.diff(self.time, prepend=self.time[:1] - 2.0).clip(TOGETHER)


def _change(values: Array) -> Array:
    return np.diff(values, prepend=values[:1])
