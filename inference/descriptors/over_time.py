"""What the hands are asked to do in each short step of a piece."""

import numpy as np
from numpy.typing import ArrayLike

from inference.descriptors import surprise
from inference.descriptors.chords import Chords
from inference.descriptors.positions import HURRIED, REACHES, takes_new_position
from inference.notes import Array, Notes

STEP_SECONDS = 1.6
BLACK_KEYS = (1, 3, 6, 8, 10)
MAJOR_SCALES = np.array([np.roll([1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1], key) for key in range(12)])


class Steps:
    """Gathers values that happen at `time` into steps."""

    def __init__(self, time: Array, count: int) -> None:
        self.index, self.count = (time / STEP_SECONDS).astype(np.intp), count

    def rate(self, values: ArrayLike = 1.0) -> Array:
        return self._total(values) / STEP_SECONDS

    def mean(self, values: ArrayLike) -> Array:
        return self._total(values) / self._total(1.0).clip(1)

    def most(self, values: ArrayLike) -> Array:
        most = np.zeros(self.count)
        np.maximum.at(most, self.index, np.asarray(values, float))
        return most

    def used(self, values: Array, kinds: int) -> Array:
        """Marks which kinds of value occur in each step, as (steps, kinds)."""
        used = np.zeros((self.count, kinds), bool)
        used[self.index, values] = True
        return used

    def counts(self, values: Array, kinds: int) -> Array:
        """Counts each kind of value in each step, as (steps, kinds)."""
        counts = np.bincount(self.index * kinds + values, minlength=self.count * kinds)
        return counts.reshape(self.count, kinds)

    def _total(self, values: ArrayLike) -> Array:
        weights = np.broadcast_to(np.asarray(values, float), self.index.shape)
        return np.bincount(self.index, weights, self.count).astype(float)


def step_count(notes: Notes) -> int:
    return int(notes.onset[-1] / STEP_SECONDS) + 1


def describe_steps(notes: Notes, right: Array) -> dict[str, Array]:
    """Measures each step of the `aligned` notes. `right` marks those of the right hand."""
    count = step_count(notes)
    found = _texture(notes, count) | _harmony(notes, count)
    for side, played in (("left", notes[~right]), ("right", notes[right])):
        chords = Chords.of(played)
        for name, values in (_one_hand(chords, count) | _positions(chords, count)).items():
            found[f"{side}_{name}"] = values
    return found


def describe_surprise(notes: Notes, right: Array) -> dict[str, Array]:
    """Returns the thesis's difficulty of each hand over time, which the grader does not use."""
    found: dict[str, Array] = {}
    for side, hand in (("left", notes[~right]), ("right", notes[right])):
        steps = Steps(hand.onset, step_count(notes))
        costs = {
            "no_information": surprise.no_information_cost(hand.pitch),
            "gaussian": surprise.gaussian_cost(hand.pitch),
            "fingering": surprise.fingering_cost(hand.pitch, right=side == "right"),
        }
        found |= {f"{side}_{model}_cost": steps.rate(cost) for model, cost in costs.items()}
    return found


def _texture(notes: Notes, count: int) -> dict[str, Array]:
    chords = Chords.of(notes)
    each_note, each_chord = Steps(notes.onset, count), Steps(chords.time, count)
    return {
        "notes_per_second": each_note.rate(),
        "chords_per_second": each_chord.rate(),
        "chord_size": each_chord.mean(chords.size),
        "above_middle_c": each_note.most(notes.pitch - 60),
        "below_middle_c": each_note.most(60 - notes.pitch),
    }


def _harmony(notes: Notes, count: int) -> dict[str, Array]:
    steps = Steps(notes.onset, count)
    keys, classes = steps.used(notes.pitch, 128), steps.used(notes.pitch % 12, 12)
    recent = np.pad(keys, ((2, 0), (0, 0)))
    chords = Chords.of(notes)
    semitone_up = (chords.pitch_classes << 1) | (chords.pitch_classes >> 11)
    return {
        "keys": keys.sum(axis=1),
        "new_keys": (keys & ~recent[:-2] & ~recent[1:-1]).sum(axis=1),
        "pitch_classes": classes.sum(axis=1),
        "outside_the_scale": classes.sum(axis=1) - (classes @ MAJOR_SCALES.T).max(axis=1),
        "black_keys": steps.mean(np.isin(notes.pitch % 12, BLACK_KEYS)),
        "clashes": Steps(chords.time, count).mean(chords.pitch_classes & semitone_up > 0),
    }


def _one_hand(chords: Chords, count: int) -> dict[str, Array]:
    steps, gap = Steps(chords.time, count), chords.gap
    move = chords.move
    distance = np.abs(move).clip(max=30)
    out_of_reach = (chords.covered - 9).clip(0, 24)
    new_shape = chords.has_new_span & (chords.size > 1)
    return {
        "strikes": steps.rate(),
        "quick_strikes": steps.rate(gap < 0.13),
        "speed": steps.mean(1 / gap.clip(0.06)),
        "travel": steps.rate(distance),
        "travel_speed": steps.mean(distance / gap.clip(0.08)),
        "widest_leap": steps.most(distance),
        "shifts": steps.rate(out_of_reach * (distance > 0) / gap.clip(0.1, 1)),
        "steps": steps.mean((distance > 0) & (distance <= 2)),
        "repeated_notes": steps.rate(distance == 0),
        "turns": steps.rate(move * np.roll(move, 1) < 0),
        "double_notes": steps.rate(chords.size == 2),
        "full_chords": steps.rate(chords.size > 2),
        "octaves": steps.rate(chords.span >= 12),
        "stretch": steps.most(chords.span.clip(max=17)),
        "chord_changes": steps.rate(new_shape / gap.clip(0.1, 1)),
    }


def _positions(chords: Chords, count: int) -> dict[str, Array]:
    steps = Steps(chords.time, count)
    found: dict[str, Array] = {}
    for name, reach in REACHES.items():
        moved = takes_new_position(chords, reach)
        found |= {
            f"{name}_positions": steps.rate(moved),
            f"{name}_position_share": steps.mean(moved),
            f"{name}_hurried_positions": steps.rate(moved & (chords.gap < HURRIED)),
        }
    return found
