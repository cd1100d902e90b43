"""The audio paper's measures of a grader."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import kendalltau

POOLED_UP_TO = 2  # levels 0 to 2 are too scarce to count as a class each


@dataclass(frozen=True)
class Agreement:
    """Of rounded predictions. All but tau-c are averaged over levels, so easy pieces count."""

    tau_c: float
    mse: float
    exact: float
    within_one: float

    @classmethod
    def between(cls, truth: ArrayLike, predicted: ArrayLike) -> Self:
        truth, predicted = np.asarray(truth), np.floor(np.asarray(predicted) + 0.5)
        miss, classes = np.abs(predicted - truth), truth.clip(POOLED_UP_TO)

        def over_levels(values: ArrayLike) -> float:
            return float(
                np.mean([np.asarray(values)[classes == c].mean() for c in np.unique(classes)])
            )

        tau_c = float(kendalltau(truth, predicted, variant="c").statistic)
        return cls(tau_c, over_levels(miss**2), over_levels(miss == 0), over_levels(miss <= 1))
