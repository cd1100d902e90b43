"""What it means when one pass ends and another begins: a repeat, a restart or a skip."""

import numpy as np

from inference.comparison.matching import LONGEST_SKIP, Pass, hands_of
from inference.comparison.reference import Reference
from inference.comparison.result import Kind
from inference.comparison.slips import Slip
from inference.comparison.timing import A_STOP, LONGEST_SHOWN

CONTEXT, ALIKE = 4, 0.8  # chords, and the share of their notes, that make two places the same
SECTION_BEATS = 16  # or more, gone back over in time, may be a repeat that the reference lacks
AROUND = 6  # chords
IN_TIME = 0.5  # seconds lost
NEW_GO = 4.0  # seconds of silence, after which a leap ahead is to another passage on purpose
WEIGHT = 2.0


def slip_at_a_jump(one: Pass, other: Pass, pace: float) -> Slip | None:
    """`pace` is the seconds of the take to one of the reference."""
    reference, left, joined = one.reference, one.last, other.first
    times, printed = reference.chords.times, reference.printed
    if left == len(times) - 1 or hands_of(one) is not hands_of(other):
        return None  # it is played again, or hand by hand
    due = pace * (times[left + 1] - times[left])
    lost = other.start - one.take_times[-1] - due
    start, end = max(one.take_times[-1], other.start - LONGEST_SHOWN), other.start + 0.5

    section = SECTION_BEATS * reference.measures.beats[one.bar[-1]]
    is_just_behind = 0 < times[left + 1] - times[joined] < section
    is_in_time = lost < max(IN_TIME, due / 2)
    breaks_off = printed[joined] <= printed[left] and (is_just_behind or not is_in_time)
    is_a_repeat = reference.is_a_repeat(left, joined)
    if is_a_repeat or (not breaks_off and _flows_on(reference, left, joined)):
        is_a_stop = lost > max(A_STOP, due) and not reference.measures.has_fermata[one.bar[-1]]
        slip = Slip(Kind.HESITATION, WEIGHT, start, end, left, left + 1, seconds=lost)
        return slip if is_a_stop else None
    if printed[joined] <= printed[left]:
        if not 0 <= left - joined <= (on_the_page := printed[left] - printed[joined]):
            joined = max(0, left - on_the_page)  # it was placed in another playing of a repeat
        again = times[left + 1] - times[joined]
        if again >= section and is_in_time and not reference.knows_repeats:
            return None
        if is_in_time and _seconds_lost(one, other, joined, pace) < pace * again / 2:
            return None  # playing it twice would have taken longer, so a figure was misplaced
        return Slip(Kind.RESTART, WEIGHT, start, end, joined, left, seconds=lost + pace * again)
    has_strayed = other.notes_before - one.notes_before - len(one.played) > LONGEST_SKIP
    is_on_purpose = times[joined] - times[left] > 2 * section or (lost > NEW_GO and not has_strayed)
    if joined <= left + 1 or is_on_purpose:
        return None
    kind = Kind.WRONG_NOTES if has_strayed else Kind.MISSED_NOTES
    return Slip(kind, WEIGHT, start, end, left + 1, joined - 1)


def _seconds_lost(one: Pass, other: Pass, joined: int, pace: float) -> float:
    """Returns the time lost from well before the chords that are played twice, to well after."""
    before = max(0, joined - AROUND - one.first)
    after = min(other.last - other.first, one.last - joined + AROUND)
    written = other.reference_times[after] - other.reference_times[0]
    written += one.reference.chords.times[joined] - one.reference_times[before]
    return float(other.take_times[after] - one.take_times[before] - pace * written)


def _flows_on(reference: Reference, left: int, joined: int) -> bool:
    """Tells whether the music from `joined` may follow that up to `left`, as in a repeat."""

    def agree(one: int, other: int) -> bool:
        chords = np.array([one, other])[:, None] + np.arange(CONTEXT)
        if chords.min() < 0 or chords.max() >= len(reference.chords):
            return False
        ours, theirs = (
            {(chord, pitch % 12) for chord, pitch in np.argwhere(reference.chords.keys(each))}
            for each in chords
        )
        return len(ours & theirs) >= ALIKE * len(ours | theirs)

    return agree(left + 1 - CONTEXT, joined - CONTEXT) or agree(left + 1, joined)
