"""Analysing a rendition from what is stored of it. Sound is never heard again."""

from dataclasses import replace
from typing import TYPE_CHECKING

from catalog.analyses.models import Analysis
from catalog.recordings.originals import are_the_same, as_stored, read_again
from inference.doubts import Doubt
from inference.grading.head import HEADS_DOUBTS

if TYPE_CHECKING:
    from inference import analysis as inferred
    from inference.analyser import Analyser

DECIDED_BY_THE_NOTES = HEADS_DOUBTS | {Doubt.SHORT}  # any other doubt is about their source


def analyse_again(former: Analysis, model: "Analyser", *, keep_notes: bool) -> "inferred.Analysis":
    """Raises `UnusableInput`, or `StorageOutage` if an uploaded score is out of reach.

    A score is read again, since its signs are not among the notes. That may give other notes than
    an earlier release read, which are not taken with `keep_notes`, or for an excerpt: its seconds
    would mean other bars.
    """
    notes, recording = former.rendition.read_notes(), former.rendition.recording
    keep_notes = keep_notes or bool(recording and recording.is_excerpt)
    score = read_again(former.rendition, former.given_tempo)
    if score and (not keep_notes or are_the_same(score.notes, notes)):
        return model.analyse_performance(score)
    found = model.analyse_performance(as_stored(former, notes))
    of_the_source = [Doubt(each) for each in former.doubts if each not in DECIDED_BY_THE_NOTES]
    return replace(
        found,
        doubts=list(dict.fromkeys([*found.doubts, *of_the_source])),
        tempo=former.tempo,
        tempo_word=former.tempo_word,
    )
