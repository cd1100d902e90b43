"""Moving a leap to the pause that shows where it was made.

Where notes or bars are alike, pitches cannot tell which of them was left out or played again, and
the follower picks any. The clock can tell.
"""

from collections.abc import Iterator

import numpy as np

from inference.comparison.chords import Chords
from inference.comparison.detours import NEAR, pace_of
from inference.comparison.following import ELSEWHERE
from inference.comparison.matching import LONGEST_SKIP
from inference.comparison.reference import Reference
from inference.notes import Array

PLAINLY_LONGER = 0.1, 0.4  # seconds, and a share of the step: a pause is longer by both


def leaping_at_pauses(path: Array, take: Chords, reference: Reference) -> Array:
    """Returns the path, with each leap at the longest pause where the notes fit as well."""
    placed, theirs = np.flatnonzero(path != ELSEWHERE), reference.chords.times
    at, ours, lengths = path[placed], take.times[placed], np.diff(theirs, append=theirs[-1] + 1)
    leaps = np.flatnonzero(np.diff(at) != 1) + 1
    bounds = [0, *leaps.tolist(), len(at)]

    def fits_as_well(steps: range, shift: int) -> Iterator[int]:
        for step in steps:
            chord, other = at[step], at[step] + shift
            if not 0 <= other < len(theirs):
                return
            played = _pitches(take, placed[step])
            now, then = (played ^ _pitches(reference.chords, each) for each in (chord, other))
            if len(then) > len(now):
                return
            yield step

    for index in range(1, len(bounds) - 1):
        before, leap, after = bounds[index - 1 : index + 2]
        shift = at[leap] - at[leap - 1] - 1
        if shift == -1 or reference.is_a_repeat(at[leap - 1], at[leap]):
            continue
        earlier = list(fits_as_well(range(leap - 1, max(0, before - (shift < 0)), -1), shift))
        later = [step + 1 for step in fits_as_well(range(leap, after - 1), -shift)]
        if not (earlier or later):
            continue
        around = slice(max(0, leap - NEAR), leap + NEAR)
        choices = np.array([leap, *earlier, *later])
        pace = pace_of(ours[around], theirs[at[around]])
        left = at[choices - 1] - shift * (choices > leap)
        gap, due = ours[choices] - ours[choices - 1], pace * lengths[left]
        gain = gap - due - max(0, gap[0] - due[0])
        if 0 < shift <= LONGEST_SKIP:  # a few notes that are left out still take their time
            steps = np.arange(choices.min() - 1, choices.max() + 1)
            unskipped = at[steps] - shift * (steps >= leap)
            either_way = theirs.take([unskipped, unskipped + shift], mode="clip")
            misfit = _misfits(ours[steps], pace * either_way)
            gain = misfit[leap - steps[1]] - misfit[choices - steps[1]]
        best = gain.argmax()
        if gain[best] > max(PLAINLY_LONGER[0], PLAINLY_LONGER[1] * due[best]):
            bounds[index] = pause = int(choices[best])
            at[pause:leap] += shift
            at[leap:pause] -= shift
    path = path.copy()
    path[placed] = at
    return path


def _misfits(ours: Array, theirs: Array) -> Array:
    """Returns the seconds by which all the steps are out, with a skip at each of them in turn.

    `theirs` has the chords' times as they are before the skip, and as they are after it.
    """
    taken = np.diff(ours)
    before, after = np.abs(np.diff(theirs) - taken)
    across = np.abs(theirs[1, 1:] - theirs[0, :-1] - taken)
    return before.cumsum() - before + across + after.sum() - after.cumsum()


def _pitches(chords: Chords, chord: int) -> set[int]:
    return set(chords.notes.pitch[chords.span(chord, chord)].tolist())
