"""Whether a take is of the reference's piece at all, and which of its passes are more than chance.

`inference.recognition` picks one piece among thousands, and so wants nearly all its notes. Here the
piece is given, and one hand of a few bars, with slips, must do.
"""

import numpy as np

from inference.comparison.chords import Chords
from inference.comparison.matching import Pass

SOLID_CHORDS = 12  # in a pass that is no accident
LOOSE, FAIR, CLOSE = 0.4, 0.6, 0.8  # agreements
OF_THE_TAKE, OF_THE_PIECE = 0.5, 0.6  # solid passes make up one or the other
CHANCE_CHORDS = 2  # of each pass, which the follower can nearly always find somewhere
RHYTHM = 1.5  # a ratio, within which a step is in time
# The likeness that is asked for. A short take needs more, since simple tunes are much alike.
LEAST_LIKENESS, MOST_LIKENESS, BY_CHANCE = 0.6, 0.75, 0.9
# Less will do where all the take follows all the piece, as another tune hardly ever does.
RIGHT_THROUGH, RIGHT_THROUGH_LIKENESS = 0.85, 0.65
NEARBY = 2.0  # seconds for each of its chords, within which a short pass belongs to the rest


def convincing(passes: list[Pass], take: Chords) -> list[Pass]:
    """Returns the passes that belong to the playing of the piece: none, if it is another."""
    passes = [each for each in passes if len(each.anchors) > 1 and agreement(each) >= LOOSE]
    least = min(SOLID_CHORDS, 0.7 * len(take))
    solid = [each for each in passes if len(each.anchors) >= least and agreement(each) >= FAIR]
    if not solid:
        # A beginner may go back every few notes.
        solid = [each for each in passes if len(each.anchors) > 3 and agreement(each) >= CLOSE]
    if not solid:
        return []
    start, end = solid[0].start, solid[-1].end
    for each in reversed(passes):
        if start - NEARBY * len(each.anchors) < each.end < start and agreement(each) >= CLOSE:
            start = each.start
    for each in passes:
        if end < each.start < end + NEARBY * len(each.anchors) and agreement(each) >= CLOSE:
            end = each.end
    kept = [each for each in passes if start <= each.start <= end]
    chords = sum(len(each.anchors) for each in kept)
    asked = min(MOST_LIKENESS, LEAST_LIKENESS + BY_CHANCE / chords**0.5)
    of_the_take, of_the_piece = _shares(kept, take)
    if min(of_the_take, of_the_piece) >= RIGHT_THROUGH:
        asked = min(asked, RIGHT_THROUGH_LIKENESS)
    is_enough = of_the_take >= OF_THE_TAKE or of_the_piece >= OF_THE_PIECE
    return kept if is_enough and likeness(kept) >= asked else []


def agreement(run: Pass) -> float:
    """Returns the F-measure of a pass's notes."""
    return float(2 * run.is_found.sum() / (run.is_attempted.sum() + len(run.played)))


def likeness(passes: list[Pass]) -> float:
    """Returns the agreement of the notes, lessened for another rhythm and for many leaps."""
    sizes = np.array([len(each.anchors) for each in passes])
    notes = np.average([agreement(each) for each in passes], weights=sizes)
    paces = np.concatenate(
        [
            np.diff(each.struck[each.anchors]) / np.diff(each.reference_times[each.anchors])
            for each in passes
        ]
    )
    in_time = np.mean(np.abs(np.log(paces / np.median(paces))) < np.log(RHYTHM))
    return float(
        notes * in_time**0.25 * (1 - CHANCE_CHORDS * (len(sizes) - 1) / sizes.sum()) ** 0.5
    )


def _shares(passes: list[Pass], take: Chords) -> tuple[float, float]:
    """Returns how much of the take the passes hold, and how much of the piece they reach."""
    printed = passes[0].reference.printed
    reached = np.unique(np.concatenate([printed[each.first + each.anchors] for each in passes]))
    of_the_take = sum(len(each.played) for each in passes) / len(take.notes)
    return of_the_take, len(reached) / (printed.max() + 1)
