from math import exp, log, pi, sqrt

import numpy as np
import pytest

from inference.descriptors import surprise
from inference.descriptors.over_time import describe_surprise
from inference.descriptors.thesis import describe_lengths, describe_pitches
from inference.notes import Notes
from tests.music import played, together


def test_descriptors_of_pitch_come_out_as_on_paper():
    # Right: C5, D5, C6 and D5, half a second each. Left: a C major triad, then a low C.
    notes = together(played(72, 74, 84, 74), played((48, 52, 55), 36, gap=1))
    assert describe_pitches(notes, notes.pitch > 60) == pytest.approx(
        {
            "average_pitch": 495 / 8,
            "pitch_deviation": sqrt(32521 / 8 - (495 / 8) ** 2),
            "pitch_range": 48,
            "pitch_entropy": 6 * 3 / 8 + 2 / 4,
            "hand_displacement_rate": (0 + 1 + 1 + 2) / (2 * 4),
            "hand_stretch": 76 - 191 / 4,
            "polyphonic_rate": 1 / 6,
            "distinct_stroke_rate": 1 - 2 / 4,
            "left_range": 19,
            "right_range": 12,
            "chord_spread": 7,
            "average_chord_density": 8 / 6,
            "max_chord_density": 3,
        }
    )


def test_descriptors_of_length_come_out_as_on_paper():
    assert describe_lengths(Notes.of([1, 2], [1.5, 3.5], [60, 62])) == {
        "playing_speed": 1,
        "note_length_deviation": 0.5,
        "shortest_note_length": 0.5,
        "duration": 2.5,
    }


def test_the_two_simple_models_cost_as_on_paper():
    pitch = np.array([60, 60, 65])
    assert surprise.no_information_cost(pitch).tolist() == [log(88)] * 3
    same_key = 1 / (5 * sqrt(2 * pi))
    expected = [log(88), -log(same_key), -log(same_key * exp(-0.5))]
    assert surprise.gaussian_cost(pitch) == pytest.approx(expected, abs=0.02)


def test_a_hands_difficulty_is_its_cost_a_second():
    notes = together(played(72, 74, 76, 77, 79, gap=0.45), played(48))
    costs = describe_surprise(notes, notes.pitch > 60)
    assert costs["right_no_information_cost"] * 1.6 / log(88) == pytest.approx([4, 1])
    assert costs["left_no_information_cost"] * 1.6 / log(88) == pytest.approx([1, 0])


def fingering(*pitch, right=True):
    return surprise.fingering_cost(np.array(pitch), right=right)


def test_the_fingering_model_is_a_probability_and_mirrors_the_hands():
    chances = [exp(-fingering(60, 64, 67, following)[-1]) for following in range(-20, 155)]
    assert sum(chances) == pytest.approx(1)
    assert fingering(60, 62, 67, 64) == pytest.approx(fingering(60, 58, 53, 56, right=False))


def test_the_fingering_model_knows_that_a_hand_runs_out_of_fingers():
    """The same intervals, so the Gaussian model cannot tell these apart."""
    to_and_fro, ever_upward = (60, 65, 60, 65, 60), (60, 65, 70, 75, 80)
    assert fingering(*to_and_fro).sum() < fingering(*ever_upward).sum() - 1
    assert surprise.gaussian_cost(np.array(to_and_fro)) == pytest.approx(
        surprise.gaussian_cost(np.array(ever_upward))
    )
