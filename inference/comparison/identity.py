"""Whether a take is of the reference's piece at all, and which of its passes are more than chance.

`inference.recognition` picks one piece among thousands, and so wants nearly all its notes. Here the
piece is given, and one hand of eight bars, with slips, must do.
"""

import numpy as np

from inference.comparison.chords import Chords
from inference.comparison.matching import Pass

SOLID_CHORDS = 12
AGREEMENT = 0.65  # the least F-measure of a pass's notes
OF_THE_TAKE, OF_THE_PIECE = 0.5, 0.6  # solid passes make up one or the other
NEARBY = 5.0  # seconds from a solid pass, within which a short one is a false start


def convincing(passes: list[Pass], take: Chords) -> list[Pass]:
    """Returns the passes that belong to the playing of the piece: none, if it is another."""
    least = min(SOLID_CHORDS, 0.7 * len(take))
    agreeing = [each for each in passes if len(each.anchors) > 1 and agreement(each) >= AGREEMENT]
    solid = [each for each in agreeing if len(each.anchors) >= least]
    if not solid:
        return []
    reference = solid[0].reference
    printed = np.concatenate([reference.printed[each.first + each.anchors] for each in solid])
    of_the_take = sum(len(each.played) for each in solid) / len(take.notes)
    if (
        of_the_take < OF_THE_TAKE
        and len(np.unique(printed)) < OF_THE_PIECE * reference.printed.max()
    ):
        return []
    start, end = solid[0].start - NEARBY, solid[-1].end + NEARBY
    return [each for each in agreeing if each.end > start and each.start < end]


def agreement(run: Pass) -> float:
    return float(2 * run.is_found.sum() / (run.is_attempted.sum() + len(run.played)))
