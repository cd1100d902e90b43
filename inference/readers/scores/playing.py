"""A written score in seconds."""

import re
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from inference import limits
from inference.bars import Bars
from inference.notes import LOWER_STAFF, UPPER_STAFF, Array, Notes
from inference.readers.scores.written import ImpliedTempo, Ornament, Written

GRACE_SECONDS = 0.07


@dataclass(frozen=True)
class BarSigns:
    """What stands at each bar, in the order of playing."""

    beats: Array  # its beat, in crotchets
    sharps: Array | None
    has_fermata: Array
    has_easing: Array
    clock: tuple[Array, Array]  # seconds and crotchets from the start, at each change of tempo


@dataclass(frozen=True)
class PlayedScore:
    notes: Notes
    bar_starts: Array
    bar_names: list[str]
    bar_places: list[int]  # among the printed bars, from 0
    printed_bars: int
    tempo: float  # quarter notes a minute, over the whole
    assumed: ImpliedTempo | None  # where neither the score nor the caller gives a tempo
    opening_tempo: int | None  # given or assumed; None where the score has its own
    trilled: Notes  # those of the notes that have a trill's sign, which is not played out
    ornamented: Notes  # grace notes, and those with a mordent or a turn
    syncopated: Notes
    bar_tempos: list[float] = field(default_factory=list)  # the metre's beats a minute
    bar_signs: BarSigns | None = None  # None where only the notes and the bar lines were kept

    @classmethod
    def of(cls, written: Written) -> Self:
        tempos = written.tempos
        start, length, pitch, right, graces_to_go = np.array(
            [(n.start, n.length, n.pitch, n.right, n.graces_to_go) for n in written.notes]
        ).T
        marked = np.array(sorted(tempos))
        quarters = np.unique(
            [start.min(), *marked[marked > start.min()], (start + length).max() + 1]
        )
        pace = 60 / np.array([tempos[mark] for mark in marked])
        in_force = (np.searchsorted(marked, quarters[:-1], side="right") - 1).clip(0)
        seconds = np.append(0, np.cumsum(np.diff(quarters) * pace[in_force]))

        onset, offset = np.interp([start, start + length], quarters, seconds)
        limits.check_length(offset.max())
        onset = _from_zero(onset - GRACE_SECONDS * graces_to_go)
        offset = np.where((length > 0) & (offset > onset), offset, onset + GRACE_SECONDS)
        staff = np.where(right, UPPER_STAFF, LOWER_STAFF) if written.has_two_staves else None

        def those(which: list[bool]) -> Notes:
            return Notes.of(onset[which], offset[which], pitch[which])

        bar_start, beat = np.array([(bar.start, bar.beat) for bar in written.bars]).T
        bar_pace = pace[(np.searchsorted(marked, bar_start + 1e-6) - 1).clip(0)]
        signs = [note.ornament for note in written.notes]
        is_brief = [sign in (Ornament.MORDENT, Ornament.TURN) for sign in signs]
        return cls(
            notes=Notes.of(onset, offset, pitch, bar=_bar_numbers(written), staff=staff),
            bar_starts=np.interp(bar_start, quarters, seconds),
            bar_names=[bar.name for bar in written.bars],
            bar_places=[bar.place for bar in written.bars],
            printed_bars=written.printed_bars,
            tempo=float(60 * (quarters[-1] - quarters[0]) / seconds[-1]),
            assumed=written.assumed,
            opening_tempo=written.opening_tempo,
            trilled=those([sign is Ornament.TRILL for sign in signs]),
            ornamented=those((is_brief | (length == 0)).tolist()),
            syncopated=those([note.is_syncopated for note in written.notes]),
            bar_tempos=(60 / (bar_pace * beat)).round(1).tolist(),
            bar_signs=BarSigns(
                beats=beat,
                sharps=np.array([bar.sharps for bar in written.bars]),
                has_fermata=np.array([bar.has_fermata for bar in written.bars]),
                has_easing=np.array([bar.has_easing for bar in written.bars]),
                clock=(seconds, quarters),
            ),
        )

    @property
    def bars(self) -> Bars:
        starts = self.bar_starts.round(3).tolist()
        return Bars(starts, self.bar_names, self.bar_places, self.printed_bars, self.bar_tempos)

    def bars_between(self, start: float, end: float) -> str:
        """Names the bars like `9–12`, up to where a repeat goes back.

        Empty if they have no numbers.
        """
        first, last = self._bars_at(np.array([start, end]))
        names = list(dict.fromkeys(self.bar_names[first : last + 1]))
        while len(names) > 1 and self.bar_names.index(names[-1]) < self.bar_names.index(names[0]):
            names.pop()
        return "–".join(dict.fromkeys([names[0], names[-1]]))

    def is_repeat(self, seconds: Array) -> Array:
        _, first, bar = np.unique(self.bar_names, return_index=True, return_inverse=True)
        again = (first[bar] != np.arange(len(bar))) & (np.array(self.bar_names) != "")
        return again[self._bars_at(seconds)]

    def _bars_at(self, seconds: Array) -> Array:
        return (np.searchsorted(self.bar_starts, seconds + 0.05, side="right") - 1).clip(0)


def _bar_numbers(written: Written) -> list[int] | None:
    """Returns each note's bar number: 12 for “12a”, and the bar before's for one with none."""
    numbers: dict[float, int] = {}  # by when each bar starts
    last, any_printed = 0, False
    for bar in written.bars:
        if printed := re.match(r"[0-9]+", bar.name):
            last, any_printed = int(printed[0]), True
        numbers[bar.start] = last
    return [numbers[note.bar.start] for note in written.notes] if any_printed else None


def _from_zero(onset: Array) -> Array:
    """Fits the grace notes that open a piece into the moments after zero."""
    early = max(0, -onset.min())
    return np.where(onset < 3 * early, 0.75 * (onset + early), onset)
