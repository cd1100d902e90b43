"""Which hand plays which note, where no staves say so."""

import numpy as np

from inference.notes import Array, Notes

SPLITS = np.arange(33, 93)  # the lowest key of the right hand
REACH = 14  # semitones


def in_right_hand(notes: Notes) -> Array:
    """Follow the cheapest path of a split point between the hands, over `aligned` notes."""
    time, first, chord = np.unique(notes.onset, return_index=True, return_inverse=True)
    cost = _chord_costs(notes, first) + _crowding(notes, time, first)
    distance = np.abs(SPLITS[:, None] - SPLITS).astype(np.float32)
    hurry = (0.12 / np.sqrt(np.diff(time).clip(0.1, 2))).astype(np.float32)

    total, came_from = cost[0], np.zeros(cost.shape, np.uint8)
    rows = np.arange(len(SPLITS))
    for index in range(1, len(time)):
        options = total + distance * hurry[index - 1]
        came_from[index] = best = options.argmin(axis=1)
        total = options[rows, best] + cost[index]
    path = np.full(len(time), total.argmin())
    for index in range(len(time) - 1, 0, -1):
        path[index - 1] = came_from[index, path[index]]
    return np.asarray(notes.pitch >= SPLITS[path][chord])


def _chord_costs(notes: Notes, first: Array) -> Array:
    """What each split asks of the hands in each chord: (chords, splits)."""
    pitch = notes.pitch.astype(np.int16)[:, None]
    cost = np.zeros((len(first), len(SPLITS)), np.float32)
    for mine in (pitch < SPLITS, pitch >= SPLITS):
        top = np.maximum.reduceat(np.where(mine, pitch, 0), first)
        span = (top - np.minimum.reduceat(np.where(mine, pitch, 127), first)).clip(0)
        cost += 0.03 * span + 0.6 * (span - REACH).clip(0, 8)
    return cost


def _crowding(notes: Notes, time: Array, first: Array) -> Array:
    """Hands keep clear of the split, and it lies midway between the outer notes nearby."""
    away = np.abs(notes.pitch[:, None] - (SPLITS - 0.5)).astype(np.float32)
    close = np.add.reduceat(np.exp(-away / 2), first)
    bounds = np.searchsorted(notes.onset, np.stack([time - 0.6, time + 0.6], axis=1)).ravel()
    pitch = np.append(notes.pitch, 0)
    middle = (np.minimum.reduceat(pitch, bounds) + np.maximum.reduceat(pitch, bounds))[::2] / 2
    off_centre = np.abs(middle[:, None] - SPLITS), np.abs(SPLITS - 61)
    return np.asarray(0.4 * close + 0.03 * off_centre[0] + 0.012 * off_centre[1], np.float32)
