import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.evaluation.metrics import Agreement
from inference.grading.head import Head, estimate_from_score
from inference.levels import whole_level
from inference.training.calibration import calibrated


@given(st.floats(-30, 40), st.floats(0.2, 3), st.floats(0.5, 0.95))
def test_the_range_holds_the_level_and_enough_of_the_chances(score, blur, mass):
    found = estimate_from_score(score, blur, mass)
    assert 0 <= found.low <= whole_level(found.level) <= found.high <= 10
    assert sum(found.chances) == pytest.approx(1)
    assert sum(found.chances[found.low : found.high + 1]) >= mass - 1e-9


def test_calibration_finds_the_blur_and_holds_four_in_five():
    rng = np.random.default_rng(0)
    scores = rng.uniform(0, 10, 1200)
    outcomes = list(
        zip(
            scores,
            (scores + rng.logistic(0, 0.9, 1200)).round().clip(0, 10).astype(int),
            strict=True,
        )
    )
    head = calibrated(Head([1.0], 0.0), outcomes[:600])
    ranges = [(head.estimate([score]), level) for score, level in outcomes[600:]]
    assert head.blur == pytest.approx(0.9, abs=0.1)
    assert np.mean([r.low <= level <= r.high for r, level in ranges]) == pytest.approx(
        0.8, abs=0.05
    )


def test_errors_are_averaged_over_levels_with_the_lowest_pooled():
    found = Agreement.between([0, 2, 9, 9, 9, 9], [2.2, 2.4, 9, 9, 9, 8])
    assert found.mse == (4 / 2 + 1 / 4) / 2
    assert found.exact == (1 / 2 + 3 / 4) / 2
    assert found.within_one == (1 / 2 + 1) / 2
