"""What a take is set against: a score, a MIDI file or the notes heard in a recording."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from inference import limits
from inference.comparison.chords import PITCHES, Chords, struck_once
from inference.comparison.measures import Measures
from inference.errors import UnusableInput
from inference.notes import LOWER_STAFF, Array, Notes
from inference.performance import Performance
from inference.readers.scores.playing import GRACE_SECONDS, PlayedScore
from inference.weights import SHIPPED


@dataclass(frozen=True)
class Reference:
    chords: Chords  # without grace notes
    is_right: Array  # of each note
    knows_hands: bool  # from staves; otherwise they are guessed
    is_heard: bool  # by a transcriber, so some of its notes are wrong
    is_score: bool
    ornaments: Notes  # around which a player adds notes
    graces: Notes
    measures: Measures

    @classmethod
    def of(cls, performance: Performance) -> Self:
        """Raises `UnusableInput` if there is too little to follow."""
        notes, score = performance.notes, performance.score
        ornaments = _joined(score.trilled, score.ornamented) if score else notes[:0]
        graces = _graces(score) if score else notes[:0]
        notes = struck_once(notes[~_are_among(notes, graces)])
        if len(Chords.as_written(notes)) < limits.MIN_CHORDS:
            raise UnusableInput("There are too few notes to set a take against.")
        chords = Chords.of(notes) if notes.bar is None else Chords.as_written(notes)
        return cls(
            chords=chords,
            is_right=_guess_right(notes) if notes.staff is None else notes.staff != LOWER_STAFF,
            knows_hands=notes.staff is not None,
            is_heard=bool(performance.transcriber),
            is_score=score is not None,
            ornaments=ornaments,
            graces=graces,
            measures=Measures.of_score(score) if score else Measures.of_bare_notes(chords),
        )

    @property
    def notes(self) -> Notes:
        return self.chords.notes

    @property
    def knows_repeats(self) -> bool:
        """Is true of a printed score. A MIDI file or a recording may leave its repeats out."""
        return self.notes.bar is not None

    def is_a_repeat(self, left: int, joined: int) -> bool:
        """Tells whether the page leads from one chord to the other, in any of its playings."""
        return bool(joined > 0 and self.printed[left] == self.printed[joined - 1])

    def graces_before(self, chords: Array) -> Array:
        """Returns (chords, PITCHES), true for the grace notes that lead to each."""
        keys = np.zeros((len(chords), PITCHES), bool)
        firsts, ends = np.searchsorted(self._graced, [chords, chords + 1])
        for row in np.flatnonzero(ends > firsts):
            keys[row, self.graces.pitch[firsts[row] : ends[row]]] = True
        return keys

    @cached_property
    def _graced(self) -> Array:
        return np.searchsorted(self.chords.times, self.graces.onset)

    @cached_property
    def is_ornamented(self) -> Array:
        """Marks the notes that carry a sign, and so may begin on another key."""
        return _are_among(self.notes, self.ornaments)

    @cached_property
    def bar(self) -> Array:
        """Of each chord, in the order of playing."""
        return self.measures.at(self.chords.times)

    @cached_property
    def counted(self) -> Array:
        """The beats before each chord."""
        return np.maximum.accumulate(self.measures.counted(self.chords.times))

    @cached_property
    def strict_times(self) -> Array | None:
        """Of each chord, had the tempo never changed. None if it never does."""
        times = self.chords.times
        strict = np.interp(self.counted, self.counted[[0, -1]], times[[0, -1]])
        return None if np.allclose(strict, times, atol=0.02) else strict

    @cached_property
    def printed(self) -> Array:
        """Numbers the chords as they stand on the page, so that a repeat's have the same."""
        place = self.measures.places[self.bar]
        within = np.arange(len(self.bar)) - np.searchsorted(self.bar, self.bar)
        return np.unique(place * (within.max() + 1) + within, return_inverse=True)[1]

    @cached_property
    def next_for_hands(self) -> Array:
        """Is (2, chords): the next chord in which each hand has a note."""
        everywhere, rows = np.arange(len(self.chords)), []
        for hand in (self.is_right, ~self.is_right):
            own = np.append(np.unique(self.chords.of_note[hand]), len(self.chords))
            rows.append(own[np.searchsorted(own, everywhere, side="right")])
        return np.array(rows)


def _joined(one: Notes, other: Notes) -> Notes:
    columns = ("onset", "offset", "pitch")
    return Notes.of(*(np.append(getattr(one, name), getattr(other, name)) for name in columns))


def _graces(score: PlayedScore) -> Notes:
    marked = score.ornamented
    return marked[np.isclose(marked.offset - marked.onset, GRACE_SECONDS)]


def _are_among(notes: Notes, others: Notes) -> Array:
    ours, theirs = (np.round(1000 * each.onset) * PITCHES + each.pitch for each in (notes, others))
    return np.isin(ours, theirs)


def _guess_right(notes: Notes) -> Array:
    from inference.descriptors.hands import HandsNetwork  # torch, which a score does without

    chords = Chords.as_written(notes)
    onset = chords.times[chords.of_note]
    order = np.lexsort((notes.pitch, onset))
    is_right = np.empty(len(notes), bool)
    aligned = replace(notes, onset=onset)[order]
    is_right[order] = HandsNetwork.load(SHIPPED).right_chances(aligned) > 0.5
    return is_right
