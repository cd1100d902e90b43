"""Plain measurements that a teacher could check with the score and a stopwatch."""

from typing import Any

import numpy as np

from inference.descriptors.chords import Chords
from inference.descriptors.over_time import BLACK_KEYS
from inference.notes import Array, Notes

LEAP = 8  # semitones: beyond a fifth, the hand must move
WIDEST_REACH = 16  # a tenth; anything wider is rolled, or shared between the hands


def measure(notes: Notes, right: Array, steps: dict[str, Array]) -> dict[str, float]:
    """`notes` are `aligned`, and `steps` describe them."""
    hands = {"left": Chords.of(notes[~right]), "right": Chords.of(notes[right])}
    played = steps["notes_per_second"] > 0
    minutes = max(notes.seconds, 1) / 60
    found: dict[str, Any] = {}
    for side, hand in hands.items():
        found[f"speed_{side}"] = _sustained_speed(hand)
        found[f"leaps_{side}"] = (
            np.sum((np.abs(np.diff(hand.centre)) >= LEAP) & (hand.gap[1:] < 1)) / minutes
        )
        found[f"chords_{side}"] = np.mean(hand.size > 1) if len(hand.size) else 0
    found |= {
        "span": _span(np.concatenate([hand.span for hand in hands.values()])),
        "hands_apart": 60 * steps["hands_apart"][played].mean(),
        "both_hands_busy": 60 * steps["slower_hand"][played].mean(),
        "rhythm_changes": steps["rhythm_changes"][played].mean(),
        "chromatic": np.mean(steps["outside_the_scale"][played] > 0),
        "black_keys": np.isin(notes.pitch % 12, BLACK_KEYS).mean(),
        "notes": len(notes),
        "seconds": notes.seconds,
    }
    return {name: round(float(value), 2) for name, value in found.items()}


def _sustained_speed(hand: Chords) -> float:
    """Strikes a second in the quickest tenth of runs of eight, so that an ornament is not a run."""
    run = min(8, len(hand.time) - 1)
    return float(np.quantile(run / (hand.time[run:] - hand.time[:-run]), 0.9)) if run > 0 else 0.0


def _span(spans: Array) -> int:
    """In semitones. It must come up more than now and then: one wide chord may be misheard."""
    ranked = np.sort(spans[spans <= WIDEST_REACH])
    chords = int(np.count_nonzero(ranked))
    return int(ranked[-min(len(ranked), 2 + chords // 25)]) if chords else 0
