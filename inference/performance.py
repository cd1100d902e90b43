"""Notes with what is known of where they came from."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from inference.descriptors.notation import describe_notation
from inference.excerpt import Excerpt
from inference.notes import Notes
from inference.readers.file_types import FileType, type_of
from inference.readers.midi import read_midi_and_keyboard_share, read_two_staff_midi
from inference.readers.midi_notation import notation_of
from inference.readers.scores.kern import read_kern
from inference.readers.scores.musicxml import read_musicxml
from inference.readers.scores.playing import PlayedScore
from inference.readers.scores.tables import holds_tables, read_tables

PACES_APART = 1.25  # a ratio, within which pianists differ


@dataclass(frozen=True)
class Performance:
    notes: Notes
    seconds: float
    all_piano: bool = True
    transcriber: str = ""
    score: PlayedScore | None = None
    notation: dict[str, float] = field(default_factory=dict)

    def during(self, excerpt: Excerpt) -> Self:
        start, end = excerpt.within(self.seconds)
        kept = (self.notes.onset >= start) & (self.notes.onset < end)
        whole = bool(kept.all())
        return replace(
            self,
            notes=self.notes[kept],
            seconds=end - start,
            notation=self.notation if whole else {},
        )


def holds_notes(path: Path) -> bool:
    return type_of(path) is not FileType.SOUND


def read_performance(
    path: Path, tempo: float | None = None, *, pace: float | None = None
) -> Performance:
    """Reads a MIDI file, a score, or the library's tables of notes and bars.

    `tempo` is for a score that has no mark of its own. `pace` is the notes a minute at which the
    piece is known to go: a score that is far from it has all its tempos scaled to it.
    """
    if (kind := type_of(path)) is FileType.MIDI:
        notes, keyboard_share = read_midi_and_keyboard_share(path)
        return Performance(notes, notes.end, keyboard_share > 0.75)

    is_tables = kind is FileType.SOUND and holds_tables(path)
    read = read_kern if kind is FileType.KERN else read_tables if is_tables else read_musicxml
    written = read(path, tempo)
    score = PlayedScore.of(written)
    if pace and not 1 / PACES_APART <= (speed := pace / score.notes.pace) <= PACES_APART:
        tempos = {start: speed * each for start, each in written.tempos.items()}
        opening = written.opening_tempo and round(speed * written.opening_tempo)
        score = PlayedScore.of(replace(written, tempos=tempos, opening_tempo=opening))
    return Performance(
        score.notes,
        score.notes.end,
        all_piano=written.piano_share == 1,
        score=score,
        notation=describe_notation(written, score.tempo),
    )


def with_its_notation(performance: Performance, path: Path) -> Performance:
    """Adds the beats, bars and hands of a MIDI file that was written down rather than played."""
    if type_of(path) is not FileType.MIDI:
        return performance
    notes = read_two_staff_midi(path) or performance.notes
    return replace(performance, notes=notes, score=notation_of(path, notes))


def retimed(excerpt: Excerpt, score: Path, was: int | None, becomes: int | None) -> Excerpt:
    """Returns where the same notes of a score lie at another tempo. None is the implied one."""
    before, after = (_bar_lines(score, tempo) for tempo in (was, becomes))

    def moved(seconds: float) -> float:
        # A hair early, so that rounding moves no note that stands on the edge across it.
        return max(0.0, float(np.interp(seconds, before, after)) - 1e-6)

    is_to_the_end = excerpt.end is None or excerpt.end >= before[-1]
    return Excerpt(moved(excerpt.start), None if is_to_the_end else moved(excerpt.end or 0))


def _bar_lines(score: Path, tempo: int | None) -> list[float]:
    performance = read_performance(score, tempo)
    starts = performance.score.bar_starts.tolist() if performance.score else []
    return [0.0, *starts, performance.seconds]
