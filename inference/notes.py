"""Notes, the currency between transcribers, files and the grader."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

LOWEST_PITCH = 21
KEYS = 88


@dataclass(frozen=True, eq=False)
class Notes:
    """Parallel arrays in order of onset: seconds, and MIDI pitches and velocities."""

    onset: Array
    offset: Array
    pitch: Array
    velocity: Array

    @classmethod
    def of(
        cls, onset: ArrayLike, offset: ArrayLike, pitch: ArrayLike, velocity: ArrayLike = 64
    ) -> Self:
        """Sort the notes, and leave out any that lie off the keyboard."""
        onset, pitch = np.asarray(onset, np.float64), np.asarray(pitch, np.int64)
        velocity = np.broadcast_to(np.clip(velocity, 1, 127), pitch.shape).astype(np.int64)
        order = np.lexsort((pitch, onset))
        order = order[(pitch[order] >= LOWEST_PITCH) & (pitch[order] < LOWEST_PITCH + KEYS)]
        return cls(
            onset[order], np.asarray(offset, np.float64)[order], pitch[order], velocity[order]
        )

    def __len__(self) -> int:
        return len(self.onset)

    def __getitem__(self, which: Array | slice) -> Self:
        return type(self)(**{name: column[which] for name, column in vars(self).items()})

    @property
    def seconds(self) -> float:
        """From the first onset to the last."""
        return float(self.onset[-1] - self.onset[0]) if len(self) else 0.0

    @property
    def end(self) -> float:
        """When the last key is let go."""
        return float(self.offset.max(initial=0))

    def shifted(self, seconds: float) -> Self:
        return replace(self, onset=self.onset + seconds, offset=self.offset + seconds)

    def stretched(self, factor: float) -> Self:
        return replace(self, onset=self.onset * factor, offset=self.offset * factor)

    def transposed(self, semitones: ArrayLike) -> Self:
        return self.of(self.onset, self.offset, self.pitch + np.asarray(semitones), self.velocity)

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(
            {
                "onset": self.onset.astype(np.float32),
                "offset": self.offset.astype(np.float32),
                "pitch": self.pitch.astype(np.uint8),
                "velocity": self.velocity.astype(np.uint8),
            }
        )

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls.of(**safetensors.numpy.load(stored))
