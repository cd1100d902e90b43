"""A reference's bars and beats. One that has none is cut into even lengths of a guessed beat."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

from inference.comparison.chords import Chords
from inference.excerpt import clock
from inference.notes import Array
from inference.readers.scores.playing import PlayedScore

BEAT_NAMES = {
    0.25: "semiquaver",
    0.5: "quaver",
    0.75: "dotted quaver",
    1.0: "crotchet",
    1.5: "dotted crotchet",
    2.0: "minim",
    3.0: "dotted minim",
}
USUAL_BEAT = 0.6  # seconds
GUESSED_BEATS = 8  # in what stands for a bar
_TICK = 0.01
_HAIR = 0.002  # seconds, as stored bar lines are rounded


@dataclass(frozen=True)
class Measures:
    """Parallel, in the order of playing."""

    starts: Array
    places: Array  # on the page
    names: list[str]
    beats: Array  # the seconds that a beat lasts as each begins
    sharps: Array  # of the key signature; flats count down
    has_fermata: Array
    is_eased: Array  # by a ritardando or the like, in this bar or the one before
    are_printed: bool
    beat_name: str = ""
    clock: tuple[Array, Array] | None = None  # seconds and beats, if a tempo may change in a bar

    @classmethod
    def of_score(cls, score: PlayedScore) -> Self:
        """Where the metre changes, the beat is that of most bars."""
        starts, count = score.bar_starts, len(score.bar_starts)
        if score.bar_tempos:
            beats = 60 / np.array(score.bar_tempos)
        else:
            beats = np.full(count, _guess_beat(np.unique(score.notes.onset)))
        sharps = np.full(count, _guess_sharps(score.notes.pitch))
        if signs := score.bar_signs:
            lengths, bars = np.unique(signs.beats, return_counts=True)
            beat, fermatas = float(lengths[bars.argmax()]), signs.has_fermata
            sharps = sharps if signs.sharps is None else signs.sharps
            is_eased = signs.has_easing | np.append(False, signs.has_easing[:-1])
            counted = signs.clock[0], signs.clock[1] / beat
            beats, name = beats * beat / signs.beats, BEAT_NAMES.get(beat, "beat")
        else:
            fermatas = is_eased = np.zeros(count, bool)
            name, counted = "beat" if score.bar_tempos else "", None
        places = np.array(score.bar_places)
        is_named = all(score.bar_names)
        numbers = ["1" if name == "0" else name for name in score.bar_names]  # nobody says bar 0
        names = numbers if is_named else [clock(each) for each in starts]
        return cls(
            starts, places, names, beats, sharps, fermatas, is_eased, is_named, name, counted
        )

    @classmethod
    def of_bare_notes(cls, chords: Chords) -> Self:
        beat = _guess_beat(chords.times)
        starts = np.arange(chords.times[0], chords.times[-1] + _HAIR, GUESSED_BEATS * beat)
        count, names = len(starts), [clock(each) for each in starts]
        beats, sharps = np.full(count, beat), np.full(count, _guess_sharps(chords.notes.pitch))
        none = np.zeros(count, bool)
        return cls(starts, np.arange(count), names, beats, sharps, none, none, are_printed=False)

    def counted(self, seconds: Array) -> Array:
        """Returns the beats that have gone by at these times."""
        if self.clock:
            return np.interp(seconds, *self.clock)
        bar, before = self.at(seconds), np.append(0, np.diff(self.starts) / self.beats[:-1])
        return before.cumsum()[bar] + (seconds - self.starts[bar]) / self.beats[bar]

    def at(self, seconds: Array) -> Array:
        return (np.searchsorted(self.starts, seconds + _HAIR, side="right") - 1).clip(0)

    def places_of(self, bars: Array) -> list[int]:
        return np.unique(self.places[bars]).tolist() if self.are_printed else []

    def named(self, bars: Array) -> str:
        """Names the bars like `1–8, 13`, or not at all unless they are printed."""
        if not self.are_printed:
            return ""
        places, firsts = np.unique(self.places[bars], return_index=True)
        runs = np.split(bars[firsts], np.flatnonzero(np.diff(places) > 1) + 1)
        ends = (dict.fromkeys([self.names[run[0]], self.names[run[-1]]]) for run in runs)
        return ", ".join("–".join(each) for each in ends)


def _guess_beat(times: Array) -> float:
    """Returns the commonest time between chords, leaning towards a pace at which one would tap."""
    lags = np.arange(1, 150) * _TICK
    apart = np.concatenate([times[step:] - times[:-step] for step in range(1, 13)])
    counts = gaussian_filter1d(np.histogram(apart, np.append(lags, 1.5) - _TICK / 2)[0] + 1e-3, 2)
    return float(lags[np.argmax(counts * np.exp(-(np.log2(lags / USUAL_BEAT) ** 2)))])


def _guess_sharps(pitch: Array) -> int:
    """Returns the key signature that leaves the fewest accidentals."""
    by_fifths = np.bincount(pitch * 7 % 12, minlength=12)
    signatures = sorted(range(-6, 7), key=abs)
    return max(
        signatures, key=lambda sharps: by_fifths[np.arange(sharps - 1, sharps + 6) % 12].sum()
    )
