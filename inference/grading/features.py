"""Notes as the grader sees them: a piano roll, and descriptors over time and of the whole."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from inference.descriptors.chords import aligned
from inference.descriptors.hands import in_right_hand
from inference.descriptors.over_time import STEP_SECONDS, describe_steps
from inference.descriptors.repeats import condensed, heard_before
from inference.descriptors.whole import describe_whole, summarise_steps
from inference.notes import KEYS, LOWEST_PITCH, Array, Notes

FRAMES_PER_STEP = 8  # five frames a second, as in the paper


@dataclass(frozen=True)
class Features:
    strikes: Array  # a row for each note: hand, frame, key
    steps: Array  # (steps, descriptors)
    whole: Array

    @classmethod
    def of(cls, notes: Notes) -> Self:
        notes = aligned(notes)
        fresh = ~heard_before(notes)
        right, notes = in_right_hand(notes)[fresh], condensed(notes, fresh)
        steps = describe_steps(notes, right)
        whole = describe_whole(notes, right) | summarise_steps(steps)
        frame = notes.onset / STEP_SECONDS * FRAMES_PER_STEP
        return cls(
            np.stack([right, frame, notes.pitch - LOWEST_PITCH], axis=1).astype(np.int32),
            np.stack(list(steps.values()), axis=1).astype(np.float32),
            np.array(list(whole.values()), np.float32),
        )

    def roll(self) -> Array:
        """(hands, frames, keys): how often each key is struck in each frame."""
        roll = np.zeros((2, len(self.steps) * FRAMES_PER_STEP, KEYS), np.float32)
        np.add.at(roll, tuple(self.strikes.T), 1)
        return roll
