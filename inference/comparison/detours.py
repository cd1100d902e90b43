"""Setting right a path where pitches alone misled the follower.

A trill looks to it like going back and back again, and a misheard bar like a visit to a similar
one. But a player who really goes back loses time by it, which the clock shows.
"""

import numpy as np
from scipy.ndimage import binary_opening

from inference.comparison.chords import Chords
from inference.comparison.following import ELSEWHERE, follow_straight
from inference.comparison.matching import LONGEST_SKIP, breaks_in
from inference.comparison.reference import Reference
from inference.notes import Array

LONGEST, MOST_CHORDS = 15.0, 300  # seconds of a detour, and chords of the reference
ON_TIME_SECONDS, ON_TIME_SHARE = 0.35, 0.25  # either will do
SETTLED = 2  # chords from a leap, at which the path is trusted
NEAR = 40  # chords
STILL_FOUND = 0.5  # of the chords that a detour explains, which the straight way must too
FOOTHOLD = 4  # right chords in a row, which are no accident


def straightened(path: Array, take: Chords, reference: Reference) -> Array:
    """Returns the path, with each detour that ends on time laid along the reference instead."""
    path, theirs = path.copy(), reference.chords.times
    placed = np.flatnonzero(path != ELSEWHERE)
    at, ours = path[placed], take.times[placed]
    starts = breaks_in(path, reference)
    ends, start_times = np.append(starts[1:], len(placed)), ours[starts]
    began = mended_until = 0
    for index, leap in enumerate(starts):
        if leap <= mended_until:
            continue
        around = slice(max(0, leap - NEAR), leap + NEAR)
        pace, reached = pace_of(ours[around], theirs[at[around]]), at[leap - 1]
        # The clock runs from before any chords that are played twice, to after them.
        again_from = at[leap] if reached - NEAR < at[leap] < reached else reached
        left = began + max(0, np.searchsorted(at[began:leap], again_from) - SETTLED)
        soon = slice(index, np.searchsorted(start_times, ours[leap] + LONGEST))
        for start, end in zip(starts[soon], ends[soon], strict=True):
            beyond = np.searchsorted(at[start:end], max(reached, at[start]) + SETTLED)
            back = min(start + beyond, end - 1)
            taken, due = ours[back] - ours[left], pace * (theirs[at[back]] - theirs[at[left]])
            is_on_time = abs(taken - due) < max(ON_TIME_SECONDS, ON_TIME_SHARE * due)
            if not (is_on_time and reached < at[back] <= at[left] + MOST_CHORDS):
                continue
            between = np.arange(placed[left], placed[back] + 1)
            straight = follow_straight(take, between, reference, np.arange(at[left], at[back] + 1))
            now, before = (
                len(np.unique(each[_is_right(between, each, take, reference)]))
                for each in (straight, path[between])
            )
            if now >= STILL_FOUND * before:
                path[between], mended_until = straight, back
                at[left:back] = path[placed[left:back]]
                break
        else:
            began = leap
    return path


def without_noodling(path: Array, take: Chords, reference: Reference) -> Array:
    """Returns the path, less the chance fits in other playing before and after the piece."""
    is_right = _is_right(np.arange(len(path)), path, take, reference)
    goes_on = (path[1:] == reference.next_for_hands[:, path[:-1]]).any(axis=0)
    in_a_row = binary_opening(is_right[:-1] & is_right[1:] & goes_on, np.ones(FOOTHOLD - 1))
    path, firm = path.copy(), np.flatnonzero(in_a_row)
    for edge in (path[: firm[0]], path[firm[-1] + 2 :]) if len(firm) else ():
        if (edge == ELSEWHERE).sum() > max(LONGEST_SKIP, len(edge) / 2):
            edge[:] = ELSEWHERE
    return path


def _is_right(chords: Array, places: Array, take: Chords, reference: Reference) -> Array:
    """Marks the take's chords that have a key of the reference's chord at their place."""
    shared = take.keys(chords) & reference.chords.keys(places.clip(0))
    return shared.any(axis=1) & (places != ELSEWHERE)


def pace_of(ours: Array, theirs: Array) -> float:
    """Returns the usual seconds of the take to one of the reference."""
    taken, written = (times[2:] - times[:-2] for times in (ours, theirs))
    return float(np.median(taken[written > 0] / written[written > 0])) if (written > 0).any() else 0
