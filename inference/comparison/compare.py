"""The whole way from a take's notes to its spots."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from inference.comparison import summary, timing, words
from inference.comparison.alignment import Alignment
from inference.comparison.matching import Pass, hands_of
from inference.comparison.reference import Reference
from inference.comparison.result import BarTempo, Comparison, Stretch
from inference.comparison.spots import noticed, spots_of, worst
from inference.comparison.timing import Steps
from inference.performance import Performance


def compare(reference: Performance, take: Performance) -> Comparison:
    """Sets a take against a reference. Raises `UnusableInput` if either has too few notes.

    A performance that names a transcriber is allowed that transcriber's errors.
    """
    return compare_with(Reference.of(reference), take)


def compare_with(reference: Reference, take: Performance) -> Comparison:
    """Is `compare`, for a reference that serves many takes."""
    alignment = Alignment.of(reference, take)
    if not alignment:
        return Comparison(is_this_piece=False, summary=words.ANOTHER_PIECE)
    passes, steps, measures = alignment.passes, alignment.steps, reference.measures
    troubles = noticed(alignment.slips())
    chosen = worst(troubles, take.notes.seconds)
    bars = np.concatenate([each.bar for each in passes])
    printed = np.concatenate([reference.printed[each.first : each.last + 1] for each in passes])
    found = Comparison(
        is_this_piece=True,
        summary="",
        spots=spots_of(chosen, reference),
        more_spots=len(troubles) - len(chosen),
        tempo=round(float(timing.tempo_of(steps)), 1),
        beat=measures.beat_name,
        speed=round(float(timing.speed_of(steps)), 3),
        tempos=[tempo for each in steps for tempo in _tempos_by_bar(each)],
        hands=hands_of(*passes),
        bars=measures.named(bars),
        places=measures.places_of(bars),
        share=round(len(np.unique(printed)) / float(reference.printed.max() + 1), 3),
        semitones=alignment.semitones,
        stretches=[_stretch(each) for each in passes],
    )
    return replace(
        found,
        summary=summary.what_was_played(found, passes),
        praise=summary.praise(found, passes, troubles),
    )


def _tempos_by_bar(steps: Steps) -> list[BarTempo]:
    """Stops count here, so that a bar with a hesitation shows as a dip."""
    measures, times = steps.run.reference.measures, steps.run.struck[steps.run.anchors]
    bars, firsts = np.unique(steps.bar, return_index=True)
    if not len(bars):
        return []
    beats, edges = np.add.reduceat(steps.beats, firsts), np.append(times[firsts], times[-1])
    return [
        BarTempo(
            measures.names[bar],
            int(measures.places[bar]) if measures.are_printed else None,
            round(start, 2),
            round(end, 2),
            round(60 * count / (end - start), 1),
        )
        for bar, count, (start, end) in zip(
            bars, beats.tolist(), pairwise(edges.tolist()), strict=True
        )
        if count > 0.9
    ]


def _stretch(run: Pass) -> Stretch:
    return Stretch(
        run.reference.measures.named(run.bar),
        hands_of(run),
        run.struck[run.anchors].round(3).tolist(),
        run.reference_times[run.anchors].round(3).tolist(),
    )
