"""A piece's fingerprint of keys, intervals and harmonies: more about its style than its level."""

import numpy as np

from inference.descriptors.chords import Chords
from inference.notes import Array, Notes

_MOVE_EDGES = (-12.5, -7.5, -4.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 4.5, 7.5, 12.5)
_RATIO_EDGES = (
    -1.8,
    -1.3,
    -0.75,
    -0.3,
    -0.1,
    0.1,
    0.3,
    0.75,
    1.3,
    1.8,
)  # log2 of one gap over the last
_SONORITY_SECONDS = 0.5


def describe_idiom(notes: Notes, right: Array) -> Array:
    """Histograms, side by side. `notes` are `aligned`."""
    left_hand, right_hand, chords = (
        Chords.of(notes[~right]),
        Chords.of(notes[right]),
        Chords.of(notes),
    )
    classes = np.bincount(notes.pitch % 12, minlength=12)
    tonic = (classes + np.roll(classes, -7)).argmax()
    histograms = [
        classes,
        np.roll(classes, -tonic),
        np.bincount((notes.pitch - 21) // 6, minlength=15),
        *(_histogram(np.diff(line), _MOVE_EDGES) for line in (left_hand.low, right_hand.high)),
        *(np.bincount(hand.span.clip(max=13), minlength=14) for hand in (left_hand, right_hand)),
        *(_histogram(np.diff(np.log2(hand.gap)), _RATIO_EDGES) for hand in (left_hand, right_hand)),
        np.bincount(chords.size.clip(max=6) - 1, minlength=6),
        *_sonorities(notes),
    ]
    return np.concatenate([counts / max(1, counts.sum()) for counts in histograms])


def _histogram(values: Array, edges: tuple[float, ...]) -> Array:
    return np.bincount(np.digitize(values, edges), minlength=len(edges) + 1)


def _sonorities(notes: Notes) -> tuple[Array, Array]:
    """The intervals above the bass within each half second, and how the bass then moves."""
    _, first, moment = np.unique(
        notes.onset // _SONORITY_SECONDS, return_index=True, return_inverse=True
    )
    bass = np.minimum.reduceat(notes.pitch, first)
    above = np.bincount((notes.pitch - bass[moment]) % 12, minlength=12)
    return above, np.bincount(np.diff(bass) % 12, minlength=12)
