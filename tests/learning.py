"""Takes of the sample minuet, as a learner might play them. A bar lasts two seconds in a take."""

from dataclasses import replace
from functools import cache

import numpy as np

from inference.comparison.compare import compare
from inference.notes import Notes
from inference.performance import Performance, read_performance
from tests.music import SAMPLE, together

SCORE = SAMPLE.with_suffix(".musicxml")
TAKE = SAMPLE.with_stem("sample-minuet-take")
BAR = 2.0
minuet_score = cache(lambda: read_performance(SCORE))


def bars(first, last, *, staff=None, slower=1):
    """Returns the bars' notes from time zero, and how long the bars last."""
    notes = minuet_score().notes
    notes = notes[
        (notes.bar >= first) & (notes.bar <= last) & ((notes.staff == staff) | (not staff))
    ]
    notes = notes.stretched(BAR / 1.5).shifted(-BAR * (first - 1))
    return notes.stretched(slower), slower * BAR * (last - first + 1)


def silence(seconds):
    return minuet_score().notes[:0], seconds


def in_turn(*parts):
    """Plays the parts one after another, a little unevenly. With none, the whole piece."""
    parts = parts or [bars(1, 16)]
    starts = np.cumsum([0, *(seconds for _, seconds in parts)])
    notes = together(*(notes.shifted(at) for (notes, _), at in zip(parts, starts, strict=False)))
    late = np.random.default_rng(0).uniform(0, 0.025, len(notes))
    return Notes.of(notes.onset + late, notes.offset + late, notes.pitch)


def at(notes, seconds, pitch=None):
    """Marks the note of this pitch that is struck then, or else the highest."""
    then = np.abs(notes.onset - seconds) < 0.05
    return then & (notes.pitch == (pitch or notes.pitch[then].max()))


def bare(performance, transcriber=""):
    """Returns a score as a MIDI file or a recording would have it: with no bars and no staves."""
    notes = replace(performance.notes, bar=None, staff=None)
    return Performance(notes, notes.end, transcriber=transcriber)


def compared(notes, reference=None, *, heard=False):
    take = Performance(notes, notes.end, transcriber="ears" if heard else "")
    return compare(reference or minuet_score(), take)


def spots(notes, reference=None, *, heard=False):
    found = compared(notes, reference, heard=heard)
    assert found.is_this_piece
    return [(spot.kind, spot.bars) for spot in found.spots]
