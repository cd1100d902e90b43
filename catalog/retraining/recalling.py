"""Analysing a rendition from what is stored of it. Sound is never heard again.

Imports of the readers are late, so that only a worker pays for them.
"""

import math
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from catalog.analyses.models import Analysis
from catalog.recordings.files import copy_upload
from inference.bars import Bars
from inference.doubts import Doubt
from inference.errors import UnusableInput
from inference.excerpt import WHOLE
from inference.grading.head import HEADS_DOUBTS
from inference.notes import Notes

if TYPE_CHECKING:
    from inference import analysis as inferred
    from inference.analyser import Analyser
    from inference.performance import Performance

DECIDED_BY_THE_NOTES = HEADS_DOUBTS | {Doubt.SHORT}  # any other doubt is about their source


def analyse_again(former: Analysis, model: "Analyser", *, keep_notes: bool) -> "inferred.Analysis":
    """Raises `UnusableInput`, or `StorageOutage` if an uploaded score is out of reach.

    A score is read again, since its signs are not among the notes. That may give other notes than
    an earlier release read, which are not taken with `keep_notes`, or for an excerpt: its seconds
    would mean other bars.
    """
    notes, recording = former.rendition.read_notes(), former.rendition.recording
    keep_notes = keep_notes or bool(recording and recording.is_excerpt)
    score = _read_again(former)
    if score and (not keep_notes or _are_the_same(score.notes, notes)):
        return model.analyse_performance(score)
    found = model.analyse_performance(_as_stored(former, notes))
    of_the_source = [Doubt(each) for each in former.doubts if each not in DECIDED_BY_THE_NOTES]
    return replace(
        found,
        doubts=list(dict.fromkeys([*found.doubts, *of_the_source])),
        tempo=former.tempo,
        tempo_word=former.tempo_word,
    )


def _read_again(former: Analysis) -> "Performance | None":
    """Returns None if the original is no score, is not kept, or can no longer be read."""
    from inference.performance import read_performance

    rendition, recording = former.rendition, former.rendition.recording
    if not (rendition.is_score or (rendition.is_edition and rendition.bars)):
        return None
    with tempfile.NamedTemporaryFile() as copy:
        try:
            if recording:
                copy_upload(recording, copy)
            else:
                Path(copy.name).write_bytes(rendition.content or b"")
            tempo, excerpt = (former.given_tempo, recording.excerpt) if recording else (None, WHOLE)
            read = read_performance(Path(copy.name), tempo, pace=rendition.pace).during(excerpt)
        except UnusableInput:
            return None
    return read if read.score else None


def _as_stored(former: Analysis, notes: Notes) -> "Performance":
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


def _are_the_same(read: Notes, stored: Notes) -> bool:
    return np.array_equal(read.pitch, stored.pitch) and np.allclose(
        read.onset, stored.onset, atol=0.01
    )
