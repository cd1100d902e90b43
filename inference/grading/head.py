"""From a vector to a level and its range. Small, and free of torch: a site can refit its own."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from inference.levels import HIGHEST_LEVEL, whole_level
from inference.notes import Array

THRESHOLDS = np.arange(HIGHEST_LEVEL) + 0.5


@dataclass(frozen=True)
class Estimate:
    level: float
    low: int
    high: int
    chances: list[float]  # of each whole level


@dataclass(frozen=True)
class Head:
    """An ordinal regression: one score, and a logistic chance of lying above each threshold."""

    weights: list[float]
    bias: float
    blur: float = 0.55  # the logistic's scale, in levels
    mass: float = (
        0.7  # whole levels overshoot, so a range of this mass holds the truth 80% of the time
    )

    def score(self, vector: ArrayLike) -> float:
        return float(np.dot(self.weights, vector) + self.bias)

    def estimate(self, vector: ArrayLike) -> Estimate:
        return estimate_from_score(self.score(vector), self.blur, self.mass)

    @property
    def version(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()[:8]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)) + "\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_text()))


def level_chances(score: float, blur: float) -> Array:
    return -np.diff(expit((score - THRESHOLDS) / blur), prepend=1, append=0)


def estimate_from_score(score: float, blur: float, mass: float) -> Estimate:
    """The expected level, and a range grown from it towards the likelier neighbour."""
    chances = level_chances(score, blur)
    level = float(chances @ np.arange(len(chances)))
    low = high = whole_level(level)
    while chances[low : high + 1].sum() < mass:
        if high == HIGHEST_LEVEL or (low > 0 and chances[low - 1] > chances[high + 1]):
            low -= 1
        else:
            high += 1
    return Estimate(level, low, high, chances.tolist())
