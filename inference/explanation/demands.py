"""What each moment of a piece demands of the player."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import uniform_filter1d

from inference.descriptors.chords import Chords
from inference.descriptors.over_time import BLACK_KEYS, STEP_SECONDS
from inference.notes import Array, Notes

TICKS_PER_STEP = 4
TICK_SECONDS = STEP_SECONDS / TICKS_PER_STEP
LEFT_HAND = 1.4  # the weaker hand's work counts for this much more
FASTEST, SLOWEST = 12.5, 1.0  # strikes a second, beyond which speed changes nothing
REACH = 9  # semitones that a hand covers without moving
FRESH_STRIKES, FRESH_NOTES = 16, 32  # what was played so lately is still under the fingers


def ticks_of(time: Array) -> Array:
    return (time / TICK_SECONDS).astype(np.intp)


def describe_demands(notes: Notes, right: Array) -> dict[str, Array]:
    """Adds up each demand in each tick. The notes are `aligned`, and begin at zero."""
    count = int(ticks_of(notes.onset[-1:])[0]) + 1

    def by_tick(time: Array, values: ArrayLike) -> Array:
        return np.bincount(ticks_of(time), np.asarray(values, float), count).astype(float)

    found = {
        "new_keys": by_tick(notes.onset, _is_new(notes.pitch, FRESH_NOTES)),
        "black_keys": by_tick(notes.onset, np.isin(notes.pitch % 12, BLACK_KEYS)),
    }
    hands = Chords.of(notes[~right]), Chords.of(notes[right])
    for hand, other, weight in ((*hands, LEFT_HAND), (*hands[::-1], 1.0)):
        speed = _speed(hand)
        for name, values in (_alone(hand, speed) | _together(hand, speed, other)).items():
            found[name] = found.get(name, 0) + weight * by_tick(hand.time, values)
    return found


def _speed(hand: Chords) -> Array:
    """Strikes a second over three of them, so that a grace note or a ragged chord is no run."""
    gap = uniform_filter1d(hand.gap.clip(max=1 / SLOWEST), 3, mode="nearest")
    return np.asarray(1 / gap.clip(1 / FASTEST))


def _alone(hand: Chords, speed: Array) -> dict[str, Array]:
    """Each strike's demands on its hand. All grow with the speed at which they are made."""
    distance = np.abs(hand.move).clip(max=24)
    grip = hand.low * 128 + hand.high
    move = grip * 128**2 + np.roll(grip, 1)
    # A trill is quicker than any run, and no harder.
    is_trill = (move == np.roll(move, 2)) & (hand.size == 1) & (distance > 0) & (distance <= 2)
    return {
        "speed": speed * np.where(is_trill, 0.5, 1),
        "travel": speed * distance * _is_new(move, FRESH_STRIKES),
        "shifts": speed * (hand.covered - REACH).clip(0, 15) * (distance > 0),
        "chord_changes": speed * (hand.size - 1).clip(max=3) * (distance > 0),
    }


def _together(hand: Chords, speed: Array, other: Chords) -> dict[str, Array]:
    """Each strike's demands on playing with the other hand, which go by the slower of the two."""
    around = np.concatenate([[-np.inf], other.time, [np.inf]])
    before = np.searchsorted(other.time, hand.time, side="right")
    slower = np.minimum(speed, other_speed := 1 / np.diff(around)[before])
    falls_between = (around[before] != hand.time) & (other_speed > 0.6 / hand.gap)
    return {"both_hands": slower, "cross_rhythm": slower * falls_between}


def _is_new(values: Array, memory: int) -> Array:
    """Marks each value that is not among the `memory` before it."""
    order, is_new = np.argsort(values, kind="stable"), np.ones(len(values), bool)
    is_new[order[1:]] = (np.diff(values[order]) != 0) | (np.diff(order) > memory)
    return is_new
