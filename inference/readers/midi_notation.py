"""The beats and bars of a MIDI file that was written down rather than played.

A notation program puts notes on the grid of its beats, so its tempos and time signatures are true.
A keyboard's recording has them too, but only as defaults that nobody played to.
"""

from pathlib import Path

import numpy as np

from inference.notes import Array, Notes
from inference.readers.midi_events import open_midi
from inference.readers.midi_parts import Sequence, read_sequence
from inference.readers.scores.playing import BarSigns, PlayedScore
from inference.readers.scores.written import beat_of

# Parts of a crotchet, and by how many crotchets a note may miss one. Playback is often humanised.
GRIDS = {4: 0.035, 3: 0.035, 24: 0.003}
ON_THE_GRID = 0.85  # of the onsets, where chance gives a half. Ornaments are played out off it
STRUCK_BAR_LINES = 0.6  # have a note, if the time signature is true
UNMEASURED = 8, 4  # stands for a bar where there is no time signature
MOST_CROTCHETS = 50_000
_DEFAULT_TEMPO = 500_000  # microseconds a crotchet
_EARLY = max(GRIDS.values())

Metres = dict[float, tuple[int, int]]  # by the crotchet at which each begins


def notation_of(path: Path, notes: Notes) -> PlayedScore | None:
    """Returns the file's notes as a score, or None unless they lie on its grid.

    Repeats are written out, so bars are numbered as they are played, and not at all unless the
    file has a time signature that its notes bear out.
    """
    file = open_midi(path.read_bytes())
    if file.steady_clock:
        return None
    sequence = read_sequence(file.tracks)
    seconds, quarters = _clock(sequence, file.division, notes.end)
    struck = np.interp(np.unique(notes.onset), seconds, quarters)
    if not (len(struck) and struck[-1] <= MOST_CROTCHETS and _is_on_the_grid(struck)):
        return None
    metres = {tick / file.division: metre for tick, metre in sequence.metres}
    lines, beats = _bars({0.0: (4, 4)} | metres, struck)
    is_numbered = bool(metres) and _are_struck(lines, struck)
    if not is_numbered:
        lines, beats = _bars({0.0: UNMEASURED}, struck)
    first = 0 if _opens_with_an_upbeat(lines, struck) else 1
    count, unmarked = len(lines), notes[:0]
    pace = (np.diff(seconds) / np.diff(quarters))[np.searchsorted(quarters, lines, "right") - 1]
    keys = sorted({0: 0, **dict(sequence.keys)}.items())
    in_force = np.searchsorted([tick for tick, _ in keys], lines * file.division, "right") - 1
    return PlayedScore(
        notes=notes,
        bar_starts=np.interp(lines - _EARLY, quarters, seconds),
        bar_names=[str(first + bar) if is_numbered else "" for bar in range(count)],
        bar_places=list(range(count)),
        printed_bars=count,
        tempo=float(60 * quarters[-1] / seconds[-1]),
        assumed=None,
        opening_tempo=None,
        trilled=unmarked,
        ornamented=unmarked,
        syncopated=unmarked,
        bar_tempos=(60 / (pace * beats)).round(1).tolist(),
        bar_signs=BarSigns(
            beats=beats,
            sharps=np.array([sharps for _, sharps in keys])[in_force] if sequence.keys else None,
            has_fermata=np.zeros(count, bool),
            has_easing=np.zeros(count, bool),
            clock=(seconds, quarters),
        ),
    )


def _clock(sequence: Sequence, division: int, until: float) -> tuple[Array, Array]:
    """Returns the seconds and the crotchets at each change of tempo, and at a time past the end."""
    tempos = sorted(({0: _DEFAULT_TEMPO} | dict(sequence.tempos)).items())
    quarters, pace = np.array(tempos).T / [[division], [1e6]]
    seconds = np.append(0, np.cumsum(np.diff(quarters) * pace[:-1]))
    return (
        np.append(seconds, seconds[-1] + until + 1),
        np.append(quarters, quarters[-1] + (until + 1) / pace[-1]),
    )


def _is_on_the_grid(struck: Array) -> bool:
    near = [np.abs(struck - (struck * by).round() / by) <= off for by, off in GRIDS.items()]
    return bool(np.any(near, axis=0).mean() >= ON_THE_GRID)


def _bars(metres: Metres, struck: Array) -> tuple[Array, Array]:
    """Returns the bar lines from the first note's to the last's, and each bar's beat."""
    end = struck[-1] + _EARLY
    begins = sorted(each for each in metres if each < end)
    lines = [
        np.arange(begin, until - 1e-6, 4 * metres[begin][0] / metres[begin][1])
        for begin, until in zip(begins, [*begins[1:], end], strict=True)
    ]
    beats = np.repeat([beat_of(metres[each]) for each in begins], [len(each) for each in lines])
    first = np.searchsorted(np.concatenate(lines), struck[0] + _EARLY, "right") - 1
    return np.concatenate(lines)[first:], beats[first:]


def _are_struck(lines: Array, struck: Array) -> bool:
    before, after = np.searchsorted(struck, [lines - 2 * _EARLY, lines + 2 * _EARLY])
    return bool((after > before).mean() >= STRUCK_BAR_LINES)


def _opens_with_an_upbeat(lines: Array, struck: Array) -> bool:
    """Programs give it a short bar of its own, or fill its bar with rests."""
    if len(lines) < 3:
        return False
    return bool(lines[1] - struck[0] <= (lines[2] - lines[1]) / 2 + _EARLY)
