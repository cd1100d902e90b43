"""A rendition as a performance again, from its original or from what is stored of it.

Imports of the readers are late, so that only a worker pays for them.
"""

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from catalog.analyses.models import Analysis
from catalog.recordings.files import copy_upload
from catalog.renditions.models import Rendition
from inference.bars import Bars
from inference.doubts import Doubt
from inference.errors import UnusableInput
from inference.excerpt import WHOLE
from inference.notes import Notes

if TYPE_CHECKING:
    from inference.performance import Performance


def read_again(rendition: Rendition, tempo: int | None = None) -> "Performance | None":
    """Returns None if the original is no score, is not kept, or can no longer be read."""
    from inference.performance import read_performance

    recording = rendition.recording
    if not (rendition.is_score or (rendition.is_edition and rendition.bars)):
        return None
    tempo, excerpt = (tempo, recording.excerpt) if recording else (None, WHOLE)
    with suppress(UnusableInput), _original(rendition) as path:
        read = read_performance(path, tempo, pace=rendition.pace).during(excerpt)
        return read if read.score else None
    return None


def read_midi_again(rendition: Rendition) -> "Performance | None":
    """Returns a MIDI file with the beats, bars and hands that it shows, and None for any other."""
    from inference.performance import read_performance, with_its_notation

    if rendition.transcriber or rendition.bars or rendition.is_score:
        return None
    with suppress(UnusableInput), _original(rendition) as path:
        return with_its_notation(read_performance(path), path)
    return None


@contextmanager
def _original(rendition: Rendition) -> Iterator[Path]:
    with tempfile.NamedTemporaryFile() as copy:
        if rendition.recording:
            copy_upload(rendition.recording, copy)
        else:
            Path(copy.name).write_bytes(rendition.content or b"")
        yield Path(copy.name)


def as_stored(former: Analysis, notes: Notes) -> "Performance":
    from inference.performance import Performance
    from inference.readers.scores.playing import PlayedScore

    rendition, score = former.rendition, None
    if rendition.bars:
        bars, unmarked = Bars(**rendition.bars), notes[:0]
        score = PlayedScore(
            notes=notes,
            bar_starts=np.array(bars.starts),
            bar_names=bars.names,
            bar_places=bars.places,
            printed_bars=bars.printed,
            bar_tempos=bars.tempos,
            tempo=math.nan,
            assumed=None,
            opening_tempo=None,
            trilled=unmarked,
            ornamented=unmarked,
            syncopated=unmarked,
        )
    return Performance(
        notes,
        former.seconds,
        all_piano=Doubt.NOT_ALL_PIANO not in former.doubts,
        transcriber=rendition.transcriber,
        score=score,
        notation=former.findings.notation,
    )


def are_the_same(read: Notes, stored: Notes) -> bool:
    return np.array_equal(read.pitch, stored.pitch) and np.allclose(
        read.onset, stored.onset, atol=0.01
    )
