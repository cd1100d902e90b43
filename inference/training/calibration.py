"""Making the range honest, from scores of pieces that the model was not trained on."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar

from inference.grading.head import Head, estimate_from_score, level_chances

COVERAGE = 0.8


def calibrated(head: Head, outcomes: list[tuple[float, int]]) -> Head:
    """`outcomes` pair a score with the true level."""

    def surprise(blur: float) -> float:
        return -sum(np.log(level_chances(score, blur)[level] + 1e-4) for score, level in outcomes)

    blur = round(float(minimize_scalar(surprise, bounds=(0.2, 3)).x), 3)

    def coverage(mass: float) -> float:
        ranges = [(estimate_from_score(score, blur, mass), level) for score, level in outcomes]
        return float(np.mean([found.low <= level <= found.high for found, level in ranges]))

    masses = np.arange(0.5, 0.96, 0.01).round(2).tolist()
    mass = next((mass for mass in masses if coverage(mass) >= COVERAGE), masses[-1])
    return replace(head, blur=blur, mass=mass)
