"""Notes in the groups that are struck together. A single note is a chord too."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import median_filter

from inference.notes import Array, Notes

GAP = 0.04  # seconds between the notes of a chord, which lasts twice as long at most
# Hands may be further apart where the music is slow: up to this share of the usual gap.
LOOSE_SHARE, LOOSEST = 0.3, 0.14
PITCHES = 128


@dataclass(frozen=True)
class Chords:
    notes: Notes
    firsts: Array  # each chord's first note, and then the number of notes
    of_note: Array
    times: Array

    @classmethod
    def of(cls, notes: Notes) -> Self:
        """Groups notes that somebody played, which are never quite together."""
        tight = notes.onset[_firsts(notes.onset, np.full(len(notes), GAP))]
        usual = median_filter(np.diff(tight, append=tight[-1] + 1), 15, mode="mirror")
        gaps = (LOOSE_SHARE * np.interp(notes.onset, tight, usual)).clip(GAP, LOOSEST)
        return cls._from(notes, _firsts(notes.onset, gaps))

    @classmethod
    def as_written(cls, notes: Notes) -> Self:
        return cls._from(notes, _firsts(notes.onset, np.full(len(notes), GAP / 2)))

    @classmethod
    def _from(cls, notes: Notes, firsts: list[int]) -> Self:
        bounds = np.array([*firsts, len(notes)], int)
        of_note = np.repeat(np.arange(len(firsts)), np.diff(bounds))
        return cls(notes, bounds, of_note, notes.onset[bounds[:-1]])

    def __len__(self) -> int:
        return len(self.times)

    def span(self, first: int, last: int) -> slice:
        """Returns the notes of these chords and of those between."""
        return slice(int(self.firsts[first]), int(self.firsts[last + 1]))

    def keys(self, chords: Array, among: Array | None = None) -> Array:
        """Returns (chords, PITCHES), true where a key is struck. `among` is a mask of notes."""
        sizes = self.firsts[chords + 1] - self.firsts[chords]
        row = np.repeat(np.arange(len(chords)), sizes)
        note = np.repeat(self.firsts[chords + 1] - sizes.cumsum(), sizes) + np.arange(len(row))
        kept = slice(None) if among is None else among[note]
        keys = np.zeros((len(chords), PITCHES), bool)
        keys[row[kept], self.notes.pitch[note[kept]]] = True
        return keys

    def outline(self, among: Array | None = None) -> tuple[Array, Array, Array]:
        """Returns the chords that have any of these notes, with the lowest and the highest."""
        pitch, starts = self.notes.pitch, self.firsts[:-1]
        among = np.ones(len(pitch), bool) if among is None else among
        lowest = np.minimum.reduceat(np.where(among, pitch, PITCHES), starts)
        highest = np.maximum.reduceat(np.where(among, pitch, -1), starts)
        chords = np.flatnonzero(highest >= 0)
        return chords, lowest[chords], highest[chords]


def struck_once(notes: Notes) -> Notes:
    """Keeps one of the notes that two voices share, or that a keyboard sends on two channels."""
    keys = Chords.as_written(notes).of_note * PITCHES + notes.pitch
    return notes[np.sort(np.unique(keys, return_index=True)[1])]


def _firsts(onsets: Array, gaps: Array) -> list[int]:
    firsts, began, last = [], -np.inf, -np.inf
    for index, (onset, gap) in enumerate(zip(onsets.tolist(), gaps.tolist(), strict=True)):
        if onset - last > gap or onset - began > 2 * gap:
            firsts.append(index)
            began = onset
        last = onset
    return firsts
