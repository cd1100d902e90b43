"""Where in a long reference a passage may lie, going by the figures of its outer voices."""

import numpy as np

from inference.comparison.chords import Chords
from inference.comparison.reference import Reference
from inference.notes import Array

RUN = 4  # notes in a figure
BLOCK = 16  # chords, which are voted for together
MOST_PLACES = 64  # of one figure that are counted, which bounds the cost of a look-up
PLAINLY_MORE = 1.5  # times as many figures must fit another key or octave


class Figures:
    """An index of a reference's figures, in both hands together and in each alone."""

    def __init__(self, reference: Reference) -> None:
        voices = [
            _figures(reference.chords, hand)
            for hand in (None, reference.is_right, ~reference.is_right)
        ]
        figure, chord = (np.concatenate(column) for column in zip(*voices, strict=True))
        self._chords = count = len(reference.chords)
        self._figure, self._block = np.divmod(np.unique(figure * count + chord // BLOCK), count)

    def transposition(self, take: Chords) -> int:
        """Returns the semitones by which the take seems to lie above the reference."""
        figures, known = np.unique(_figures(take)[0]), np.unique(self._figure)
        semitone = (128 ** np.arange(RUN)).sum()
        shifts = sorted([*range(-12, 13), -24, 24], key=abs)
        fits = [_are_among(figures - shift * semitone, known).sum() for shift in shifts]
        return shifts[int(np.argmax(fits))] if max(fits) > PLAINLY_MORE * fits[0] else 0

    def likely_chords(self, passage: Chords, most: int) -> Array:
        """Returns about so many chords, from the places that share the passage's rarer figures."""
        figures = np.unique(_figures(passage)[0])
        firsts, ends = (np.searchsorted(self._figure, figures, side) for side in ("left", "right"))
        counts = np.minimum(ends - firsts, MOST_PLACES)
        hits = np.repeat(firsts + counts - counts.cumsum(), counts) + np.arange(counts.sum())
        blocks = (self._block[hits] + np.array([[-1], [0], [0], [1]])).ravel()
        rarity = np.tile(np.repeat(1 / np.sqrt((ends - firsts).clip(1)), counts), 4)
        blocks, which = np.unique(blocks, return_inverse=True)
        best = blocks[np.argsort(-np.bincount(which, rarity), kind="stable")[: most // BLOCK]]
        chords = (best[:, None] * BLOCK + np.arange(BLOCK)).ravel()
        return chords[(chords >= 0) & (chords < self._chords)]


def _figures(chords: Chords, among: Array | None = None) -> tuple[Array, Array]:
    """Returns the runs of the lowest and of the highest pitches, each with its first chord."""
    where, *voices = chords.outline(among)
    if len(where) < RUN:
        return where[:0], where[:0]
    runs = [np.convolve(voice, 128 ** np.arange(RUN), "valid") for voice in voices]
    return np.concatenate(runs), np.tile(where[: 1 - RUN], 2)


def _are_among(values: Array, rising: Array) -> Array:
    return np.searchsorted(rising, values, "right") > np.searchsorted(rising, values)
