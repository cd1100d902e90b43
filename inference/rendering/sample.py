"""A little minuet of our own. `python -m inference.rendering.sample OUT.mp3` records it."""

import sys
from pathlib import Path

import numpy as np

from inference.notes import Array, Notes
from inference.rendering.banks import modelled_piano, pitch_of
from inference.rendering.mp3 import write_mp3

BEAT = 0.5  # seconds
# A note lasts a quaver, and each "-" holds it for one more.
RIGHT_HAND = """
    A4 - F4 G4 A4 C5    A#4 - G4 - G4 -     G4 - E4 F4 G4 A#4   A4 - F4 - C5 -
    D5 - F5 E5 D5 C5    C5 - A4 - F4 -      A#4 A4 G4 A4 A#4 D5 C5 - - - - -
    G4 - C5 D5 E5 C5    F5 - D5 - B4 -      E5 D5 C5 B4 A4 B4   C5 - G4 - A#4 -
    A4 - F4 G4 A4 C5    D5 - A#4 - G4 -     A4 C5 A#4 G4 F4 E4  F4 - - - - -
"""
LEFT_HAND = """
    F3 - - - - -        G3 - - - A#3 -      C4 - - - C3 -       F3 - - - A3 -
    A#3 - - - - -       A3 - - - - -        G3 - - - F3 -       E3 - G3 - C3 -
    E3 - - - C3 -       D3 - F3 - G3 -      C4 - F3 - G3 -      E3 - - - C3 -
    F3 - - - A3 -       A#3 - - - A#2 -     C3 - - - C3 -       F3 - C3 - F2 -
"""


def minuet() -> Notes:
    rows = []
    for part, velocity in ((RIGHT_HAND, 80), (LEFT_HAND, 58)):
        for quaver, name in enumerate(part.split()):
            if name != "-":
                rows.append([quaver, quaver, pitch_of(name), velocity + 8 * (quaver % 6 == 0)])
            rows[-1][1] += 1
    onset, offset, pitch, force = np.array(rows).T
    return Notes.of(onset, offset - 0.1, pitch, force).stretched(BEAT / 2).shifted(0.4)


def record_minuet() -> Array:
    rng, notes = np.random.default_rng(3), minuet()
    audio = modelled_piano(rng).play(notes, notes.end + 1, rng)
    return audio * (0.7 / np.abs(audio).max())


if __name__ == "__main__":
    write_mp3(record_minuet(), Path(sys.argv[1]), bit_rate=48_000)
