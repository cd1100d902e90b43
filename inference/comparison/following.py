"""Following a take through its reference, chord by chord, wherever the player goes.

It is a hidden Markov model, decoded by librosa: a state for each chord of the reference, and one
for playing something else. Scores are logarithms of odds against that something else. The take is
decoded a window at a time, each among a bounded number of chords, so the cost is linear.
"""

import librosa
import numpy as np

from inference.comparison.chords import Chords
from inference.comparison.locating import Figures
from inference.comparison.reference import Reference
from inference.notes import Array
from inference.numba_cache import give_numba_a_cache

ELSEWHERE = -1

WINDOW, LOOK_AHEAD = 48, 24  # chords of the take
BEHIND, AHEAD, AFAR = 32, 128, 160  # chords of the reference that a window may be at

# What a key scores. One that is written scores more, the rarer it is in the take.
LEAST_HIT, MOST_HIT = 1.2, 3.0
OCTAVE, EARLY_OR_LATE, NEXT_KEY, STRAY = 0.3, -0.5, -1.0, -2.0
GRACE = -0.3  # is added, for a grace note before the chord
LACKING, MOST_LACKING, HAND_LACKING = -0.7, -2.0, -0.3

# What a move scores. Going on to the next chord scores nothing.
STAY, ONE_HAND_ON, OTHER_REPEAT = -2.0, -1.0, -1.5
SKIP, EACH_SKIPPED = -2.0, -0.7
BACK, EACH_BACK = -5.0, -0.15
TO_THE_START, TO_A_BAR_LINE, ANYWHERE = -8.0, -11.0, -13.0
WANDER_OFF = -5.0
A_SECOND_OUT = -2.0  # only where the clock is known to hold


def follow(take: Chords, reference: Reference, figures: Figures) -> Array:
    """Returns the reference's chord that each of the take's plays, or `ELSEWHERE`."""
    give_numba_a_cache()
    hit, path = _hits(take.keys(np.arange(len(take)))), np.full(len(take), ELSEWHERE)
    now, last_known = ELSEWHERE, 0
    for first in range(0, len(take), WINDOW):
        window = np.arange(first, min(len(take), first + WINDOW + LOOK_AHEAD))
        passage = Chords.of(take.notes[take.span(window[0], window[-1])])
        states = _candidates(passage, last_known, len(reference.chords), figures)
        moves = _moves(states, reference)
        fits = _fits(take.keys(window), hit, states, reference)
        came_from = -1 if now == ELSEWHERE else np.searchsorted(states, now)
        found = np.append(states, ELSEWHERE)[_decode(fits, moves, moves[came_from])][:WINDOW]
        path[first : first + WINDOW], now = found, found[-1]
        last_known = np.append(last_known, found[found != ELSEWHERE])[-1]
    return path


def follow_straight(take: Chords, chords: Array, reference: Reference, states: Array) -> Array:
    """Follows some chords of the take through these of the reference, forward and about in time."""
    struck, ours, theirs = take.keys(chords), take.times[chords], reference.chords.times[states]
    due = np.interp(theirs, theirs[[0, -1]], ours[[0, -1]])
    fits = _fits(struck, _hits(struck), states, reference)[:-1]
    fits += A_SECOND_OUT * np.abs(due[:, None] - ours)
    fits[:-1, -1] = -np.inf
    moves = np.where(states >= states[:, None], _moves(states, reference)[:-1, :-1], -np.inf)
    found = _decode(fits, moves, np.where(states == states[0], 0, -np.inf))
    return np.maximum.accumulate(states[found.clip(max=len(states) - 1)])


def _hits(struck: Array) -> Array:
    return (-np.log(struck.mean(axis=0).clip(1e-3))).clip(LEAST_HIT, MOST_HIT)


def _candidates(passage: Chords, last_known: int, count: int, figures: Figures) -> Array:
    if count <= BEHIND + AHEAD + AFAR:
        return np.arange(count)
    near = np.arange(max(0, last_known - BEHIND), min(count, last_known + AHEAD))
    return np.union1d(near, figures.likely_chords(passage, AFAR))


def _fits(struck: Array, hit: Array, states: Array, reference: Reference) -> Array:
    """Scores (states and elsewhere, the take's chords)."""
    chords, struck = reference.chords, struck.T.astype(float)
    written, right = chords.keys(states), chords.keys(states, reference.is_right)
    before, after = (chords.keys((states + way).clip(0, len(chords) - 1)) for way in (-1, 1))

    def moved(*semitones: int) -> Array:
        return np.any([np.roll(written, way * by, 1) for by in semitones for way in (-1, 1)], 0)

    of_keys = np.select(
        [written, reference.graces_before(states), moved(12), before | after, moved(1, 2)],
        [hit, hit + GRACE, OCTAVE, EARLY_OR_LATE, NEXT_KEY],
        STRAY,
    )
    lacking = np.zeros((len(states), struck.shape[1]))
    for hand in (right, written & ~right):
        wanted, found = hand.sum(axis=1, keepdims=True), hand @ struck
        lacking += np.where(found, LACKING * (wanted - found), HAND_LACKING * (wanted > 0))
    fits = of_keys @ struck + lacking.clip(MOST_LACKING)
    return np.vstack([fits, np.zeros(fits.shape[1])])


def _moves(states: Array, reference: Reference) -> Array:
    """Scores (from, to), with elsewhere last."""
    step, printed = states - states[:, None], reference.printed
    opens_a_bar = reference.bar[states] != reference.bar[states - 1]
    leaps = np.select([states == 0, opens_a_bar], [TO_THE_START, TO_A_BAR_LINE], ANYWHERE)
    moves = np.select(
        [step == 1, step == 0, step > 1],
        [0, STAY, SKIP + EACH_SKIPPED * (step - 1)],
        BACK - EACH_BACK * step,
    )
    is_one_hand_on = (reference.next_for_hands[:, states, None] == states).any(axis=0)
    is_other_repeat = (printed[states, None] == printed[states - 1]) & (states > 0)
    for allowed, score in ((is_one_hand_on, ONE_HAND_ON), (is_other_repeat, OTHER_REPEAT)):
        moves = np.where(allowed, np.maximum(moves, score), moves)
    moves = np.pad(np.maximum(moves, leaps), (0, 1), constant_values=WANDER_OFF)
    moves[-1] = np.append(leaps - WANDER_OFF, 0)
    return moves


def _decode(fits: Array, moves: Array, opening: Array) -> Array:
    """Returns the best path of states.

    librosa wants chances that sum to one, so a last state, which fits nothing, takes the rest.
    """
    chances = np.pad(np.exp(moves), (0, 1))
    chances /= 2 * chances.sum(axis=1).max()
    chances[:, -1] = 1 - chances.sum(axis=1)
    likelihoods = np.pad(np.exp(fits - fits.max(axis=0)), ((0, 1), (0, 0)))
    start = np.append(np.exp(opening), 0)
    return librosa.sequence.viterbi(likelihoods, chances, p_init=start / start.sum())
