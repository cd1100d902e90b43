"""Cutting the path through the reference into passes, and pairing the notes within each."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from inference.comparison.chords import PITCHES, Chords
from inference.comparison.following import ELSEWHERE
from inference.comparison.reference import Reference
from inference.comparison.result import Hand
from inference.notes import Array, Notes

NONE = -1
LONGEST_SKIP = 6  # chords that a pass may leave out, or stray for
LEEWAY = 0.3  # seconds, by which a note may be apart from its chord
RESTING_BARS, RESTING_SHARE = 4, 0.7  # a hand that is silent for either is not being practised


@dataclass(frozen=True)
class Pass:
    """A run of the take that goes only forward in the reference."""

    reference: Reference
    first: int  # chords of the reference
    last: int
    written: Notes  # their notes
    chord: Array  # of each written note, counted from `first`
    is_right: Array
    played: Notes
    notes_before: int  # in the take
    partner: Array  # of each written note among the played ones, or NONE
    reference_times: Array  # of each chord
    struck: Array  # when each chord was first struck, or NaN

    @classmethod
    def of(cls, take: Chords, chords: Array, path: Array, reference: Reference) -> Self:
        """`chords` are those of the take that have a place on the path."""
        first, last = int(path[chords[0]]), int(path[chords[-1]])
        ours, theirs = take.span(chords[0], chords[-1]), reference.chords.span(first, last)
        written, played = reference.notes[theirs], take.notes[ours]
        chord, aimed_at = reference.chords.of_note[theirs] - first, path[take.of_note[ours]] - first
        partner = np.full(len(written), NONE)
        _, wanted, found = np.intersect1d(
            chord * PITCHES + written.pitch, aimed_at * PITCHES + played.pitch, return_indices=True
        )
        partner[wanted] = found

        times = reference.chords.times[first : last + 1]
        reached, at = np.unique(path[chords] - first, return_index=True)
        struck = np.full(len(times), np.nan)
        np.fmin.at(struck, chord[wanted], played.onset[found])
        struck[reached] = np.where(
            np.isnan(struck[reached]), take.times[chords[at]], struck[reached]
        )
        due = np.interp(times, times[reached], struck[reached])[chord]
        for octaves in (0, 1, 2):
            _pair_nearby(partner, written.pitch, due, played, 12 * octaves)
        is_right = reference.is_right[theirs]
        return cls(
            reference,
            first,
            last,
            written,
            chord,
            is_right,
            played,
            ours.start,
            partner,
            times,
            struck,
        )

    @property
    def start(self) -> float:
        return float(self.played.onset[0])

    @property
    def end(self) -> float:
        return float(self.played.onset[-1])

    @property
    def bar(self) -> Array:
        """Of each chord."""
        return self.reference.bar[self.first : self.last + 1]

    @property
    def is_found(self) -> Array:
        return self.partner != NONE

    @cached_property
    def is_extra(self) -> Array:
        """Of each played note."""
        return ~np.isin(np.arange(len(self.played)), self.partner)

    @cached_property
    def anchors(self) -> Array:
        """The chords that were struck."""
        return np.flatnonzero(~np.isnan(self.struck))

    @cached_property
    def take_times(self) -> Array:
        """Of each chord, whether it was struck or not."""
        known = self.anchors
        return np.interp(self.reference_times, self.reference_times[known], self.struck[known])

    def sparseness(self, thin: float) -> Array:
        """Is 1 for a chord among at most so many notes a second, and falls in fuller music."""
        due = self.take_times[self.chord]
        before, after = np.searchsorted(due, [self.take_times - 1, self.take_times + 1])
        return np.sqrt(thin / np.maximum((after - before) / 2, thin))

    @cached_property
    def is_attempted(self) -> Array:
        """Marks the written notes, but for those of a hand that is left out on purpose."""
        attempted = np.ones(len(self.written), bool)
        bar = self.bar[self.chord]
        bars = RESTING_BARS if self.reference.measures.are_printed else RESTING_BARS // 2
        for hand in (np.flatnonzero(self.is_right), np.flatnonzero(~self.is_right)):
            if not len(hand):
                continue
            found = self.is_found[hand]
            if found.mean() < _chance_share(self.reference):
                attempted[hand] = found
                continue
            for silent in np.split(hand, np.flatnonzero(np.diff(found)) + 1):
                is_long = np.ptp(bar[silent]) >= bars or len(silent) > RESTING_SHARE * len(hand)
                attempted[silent] = self.is_found[silent[0]] or not is_long
        return attempted


def hands_of(*passes: Pass) -> Hand:
    """A hand plays alone if the other has notes, and hardly any of them is tried."""
    is_right = np.concatenate([each.is_right for each in passes])
    is_attempted = np.concatenate([each.is_attempted for each in passes])
    chance = _chance_share(passes[0].reference)
    for hand, other in ((Hand.RIGHT, ~is_right), (Hand.LEFT, is_right)):
        if other.any() and is_attempted[other].mean() < chance and is_attempted[~other].any():
            return hand
    return Hand.BOTH


def passes_along(path: Array, take: Chords, reference: Reference) -> list[Pass]:
    placed = np.flatnonzero(path != ELSEWHERE)
    bounds = pairwise([0, *breaks_in(path, reference), len(placed)]) if len(placed) else ()
    return [Pass.of(take, placed[start:end], path, reference) for start, end in bounds]


def breaks_in(path: Array, reference: Reference) -> Array:
    """Returns where a new pass begins, counting only the chords that have a place."""
    placed = np.flatnonzero(path != ELSEWHERE)
    before, after = path[placed[:-1]], path[placed[1:]]
    reach = reference.next_for_hands[:, before]
    reach = np.where(reach < len(reference.chords), reach, before).max(axis=0)
    goes_on = (after >= before) & (after <= np.maximum(before + 1 + LONGEST_SKIP, reach))
    is_other_repeat = (reference.printed[before] == reference.printed[after - 1]) & (
        after != before + 1
    )
    return np.flatnonzero(~goes_on | is_other_repeat | (np.diff(placed) > LONGEST_SKIP + 1)) + 1


def _chance_share(reference: Reference) -> float:
    """Returns the share of a silent hand's notes that the other hand may seem to play."""
    return 0.2 if reference.knows_hands else 0.4


def _pair_nearby(partner: Array, pitch: Array, due: Array, played: Notes, apart: int) -> None:
    """Gives each note with no partner the nearest free one that is so many semitones away.

    Hands that are not together, and rolled chords, put a note into a chord beside its own.
    """
    is_free = ~np.isin(np.arange(len(played)), partner)
    lacking = np.flatnonzero(partner == NONE)
    offers = []
    bounds = np.searchsorted(played.onset, [due[lacking] - LEEWAY, due[lacking] + LEEWAY]).T
    for note, (low, high) in zip(lacking.tolist(), bounds.tolist(), strict=True):
        fits = is_free[low:high] & (np.abs(played.pitch[low:high] - pitch[note]) == apart)
        for other in low + np.flatnonzero(fits):
            offers.append((abs(played.onset[other] - due[note]), note, other))
    for _, note, other in sorted(offers):
        if partner[note] == NONE and is_free[other]:
            partner[note], is_free[other] = other, False
