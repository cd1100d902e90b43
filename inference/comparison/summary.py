"""What is said of a take as a whole: what was played, and something that went well."""

from itertools import pairwise

import numpy as np

from inference.comparison import words
from inference.comparison.matching import Pass
from inference.comparison.reference import Reference
from inference.comparison.result import Comparison, Hand, Kind
from inference.comparison.spots import Trouble
from inference.excerpt import clock

WHOLE = 0.93  # of the piece
STEADY = 1.12  # the ratio within which most bars' tempos lie
DRIFT = 1.15  # between the opening's tempo and the close's
CLEAN_BARS = 4


def what_was_played(found: Comparison, passes: list[Pass]) -> str:
    reference = passes[0].reference
    if found.share >= WHOLE:
        what = "the whole piece"
    elif found.bars:
        what = words.bars(reference, np.concatenate([each.bar for each in passes]))
    else:
        start = min(each.reference_times[0] for each in passes)
        end = max(each.reference_times[-1] for each in passes)
        what = f"a part of the piece, from {clock(start)} to {clock(end)} of the reference"
    hand = "" if found.hands is Hand.BOTH else f" with the {found.hands} hand alone"
    if found.beat:
        speed = f"at about {found.tempo:.0f} {found.beat}s a minute"
    else:
        speed = f"at about {words.percent(found.speed or 1)} of the reference’s speed"
    return f"You played {what}{hand}{_moved(found.semitones)}, {speed}.{_drift(found)}"


def praise(found: Comparison, passes: list[Pass], troubles: list[Trouble]) -> str:
    """`troubles` are all that were noticed, whether they became spots or not."""
    kinds = {slip.kind for each in troubles for slip in each.slips}
    tempos = [each.tempo for each in found.tempos]
    is_steady = len(tempos) >= 4 and np.divide(*np.percentile(tempos, [90, 10])) < STEADY
    if not troubles:
        pulse = ", and the pulse was steady" if is_steady else ""
        return f"It flowed from start to finish with no slip that stood out{pulse}."
    if clean := _longest_clean(passes, troubles):
        return f"{clean} went smoothly."
    if not kinds & {Kind.WRONG_NOTES, Kind.MISSED_NOTES}:
        return "No wrong note stood out: it is the flow that is left to work on."
    if not kinds & {Kind.HESITATION, Kind.RESTART}:
        return "You kept going without a stop, which is a skill of its own."
    return "You stayed with it through the hard places."


def _longest_clean(passes: list[Pass], troubles: list[Trouble]) -> str:
    """Names the longest run of whole bars with no trouble, if it is long enough to speak of."""
    reference = passes[0].reference
    starts, ends = np.array([(each.start, each.end) for each in troubles]).T
    times = np.concatenate([run.take_times for run in passes])
    places = reference.measures.places
    touched = np.searchsorted(starts, times, "right") > np.searchsorted(ends, times)
    is_troubled = np.zeros(places.max() + 1, bool)  # in any playing of the bar
    is_troubled[places[np.concatenate([run.bar for run in passes])[touched]]] = True
    best = np.arange(0)
    for run in passes:
        bars = np.arange(run.bar[0], run.bar[-1] + 1)
        edges = [bars[0] - 1, *bars[is_troubled[places[bars]]], bars[-1] + 1]
        best = max([best, *(np.arange(a + 1, b) for a, b in pairwise(edges))], key=len)
    if len(best) < (CLEAN_BARS if reference.measures.are_printed else CLEAN_BARS // 2):
        return ""
    return _passage(reference, int(best[0]), int(best[-1]))


def _passage(reference: Reference, first: int, last: int) -> str:
    if reference.measures.are_printed:
        return words.bars(reference, np.arange(first, last + 1)).replace("b", "B", 1)
    times = reference.chords.times[(reference.bar >= first) & (reference.bar <= last)]
    return f"The passage from {clock(times[0])} to {clock(times[-1])} of the reference"


def _moved(semitones: int) -> str:
    if not semitones:
        return ""
    names = {1: "a semitone", 2: "a tone", 12: "an octave", 24: "two octaves"}
    distance = names.get(abs(semitones), f"{abs(semitones)} semitones")
    return f", {distance} {'higher' if semitones > 0 else 'lower'}"


def _drift(found: Comparison) -> str:
    tempos = [each.tempo for each in found.tempos]
    if len(tempos) < 9 or not found.beat:
        return ""
    opening, close = (np.median(part) for part in np.array_split(tempos, 3)[::2])
    if 1 / DRIFT < close / opening < DRIFT:
        return ""
    return f" It began at about {opening:.0f} and ended at about {close:.0f}."
