"""Wrong and missed notes, each weighed by how plainly a listener would hear it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.ndimage import median_filter

from inference.comparison.matching import Pass
from inference.comparison.result import Hand, Kind
from inference.comparison.slips import Slip
from inference.notes import Array, Notes

IN_ITS_PLACE = 0.15  # seconds from when a written note was due
REACH = 7  # semitones, within which a note is taken to be meant for a written one
PARTIALS = (12, 19, 24, 28, 31, 36)  # semitones above a note, which a transcriber confuses with it
GRAZED_SECONDS, QUIET = 0.05, 0.75  # the second, of the velocity of the notes around
FLEETING = 0.11  # seconds to the next chord, in which a missed note passes unnoticed
BEFORE, AFTER = 0.25, 0.75  # seconds of the take that show a note

# The weights of a slip in the top line, in the bass and within the chord.
NEXT_KEY = (1.6, 1.3, 1.1)
FURTHER_OFF = (1.2, 0.8, 0.4)
MISSED = (1.05, 0.6, 0.0)
WHOLE_CHORD_MISSED = 1.2
CLASHING_EXTRA = 1.05
BLENDS_IN = 0.75  # for a wrong note within a chord that belongs to the key
# A transcriber drops and adds notes, but seldom moves one to the next key. So if either side was
# transcribed, all other slips count for less, and one alone is no spot.
IF_HEARD = 0.6
THIN, THIN_IF_HEARD = 12, 8  # notes a second, beyond which each counts for less


def note_slips(run: Pass, *, is_heard: bool) -> list[Slip]:
    """`is_heard` is whether the take or the reference came through a transcriber.

    The same misreading twice in a bar is one slip.
    """
    found: dict[object, Slip] = {}
    for slip in sorted(_each_slip(run, is_heard), key=lambda each: each.start):
        is_a_misreading = slip.played and slip.written
        what = (
            (run.reference.bar[slip.first], slip.played, slip.written) if is_a_misreading else slip
        )
        first = found.setdefault(what, slip)
        found[what] = replace(first, end=slip.end, weight=max(first.weight, slip.weight))
    return list(found.values())


def _each_slip(run: Pass, is_heard: bool) -> Iterator[Slip]:
    due, voice = run.take_times[run.chord], _voices(run)
    exposure = run.sparseness(THIN_IF_HEARD if is_heard else THIN)[run.chord]
    is_stray = run.is_extra & ~_is_excused(run, is_heard)
    is_ornamented = run.reference.is_ornamented[run.reference.chords.span(run.first, run.last)]
    lacking = np.flatnonzero(~run.is_found & run.is_attempted & ~is_ornamented)

    replaced = _replacements(run, lacking, due, is_stray)
    for note, other in replaced.items():
        is_stray[other] = False
        apart = abs(run.played.pitch[other] - run.written.pitch[note])
        weight = (NEXT_KEY if apart <= 2 else FURTHER_OFF)[voice[note]] * exposure[note]
        weight *= IF_HEARD if is_heard and apart > 2 else 1
        weight *= BLENDS_IN if voice[note] == 2 and _is_in_the_key(run, note, other) else 1
        yield _slip(run, Kind.WRONG_NOTES, weight, run.played.onset[other], [note], [other])

    missed = np.setdiff1d(lacking, list(replaced))
    if not run.reference.knows_hands and not run.is_attempted.all():
        missed = missed[:0]  # they may be the other hand's
    for notes in np.split(missed, np.flatnonzero(np.diff(run.chord[missed])) + 1):
        if len(notes) and (weight := _weight_of_missing(run, notes, voice)):
            weight *= exposure[notes[0]] * (IF_HEARD if is_heard else 1)
            yield _slip(run, Kind.MISSED_NOTES, weight, due[notes[0]], notes.tolist(), [])

    tune = np.flatnonzero(run.is_found & (voice == 0))
    for note in [] if is_heard else _in_another_octave(run, tune):
        other, weight = run.partner[note], FURTHER_OFF[0] * exposure[note]
        yield _slip(run, Kind.WRONG_NOTES, weight, run.played.onset[other], [note], [other])

    is_stray &= run.played.onset < run.take_times[-1] + IN_ITS_PLACE  # later ones may go on
    for other in np.flatnonzero(is_stray).tolist():
        near = _around(due, run.played.onset[other], 0.6)
        if near.stop > near.start and _clashes(run, other, near):
            closest = near.start + int(np.abs(due[near] - run.played.onset[other]).argmin())
            weight = CLASHING_EXTRA * exposure[closest] * (IF_HEARD if is_heard else 1)
            chord, onset = run.first + run.chord[closest], run.played.onset[other]
            played = (int(run.played.pitch[other]),)
            yield Slip(
                Kind.WRONG_NOTES, weight, onset - BEFORE, onset + AFTER, chord, chord, None, played
            )


def _slip(
    run: Pass, kind: Kind, weight: float, time: float, written: list[int], played: list[int]
) -> Slip:
    chord, is_right = run.first + run.chord[written[0]], run.is_right[written]
    hand = Hand.RIGHT if is_right.all() else Hand.BOTH if is_right.any() else Hand.LEFT
    return Slip(
        kind,
        weight,
        time - BEFORE,
        time + AFTER,
        chord,
        chord,
        hand if run.reference.knows_hands else None,
        tuple(run.played.pitch[played].tolist()),
        tuple(run.written.pitch[written].tolist()),
    )


def _voices(run: Pass) -> Array:
    """Returns 0 for a written note at the top of its chord, 1 for the bass and 2 for the rest."""
    pitch, firsts = run.written.pitch, np.flatnonzero(np.diff(run.chord, prepend=-1))
    lowest, highest = (each.reduceat(pitch, firsts)[run.chord] for each in (np.minimum, np.maximum))
    return np.select([(pitch == highest) & run.is_right, pitch == lowest], [0, 1], 2)


def _is_excused(run: Pass, is_heard: bool) -> Array:
    """Marks the extra notes that are grazed, faint, an ornament's, or another note's partial."""
    played, signs = run.played, run.reference.ornaments
    excused = played.offset - played.onset < GRAZED_SECONDS
    for note in np.flatnonzero(run.is_extra & ~excused).tolist():
        around = played[_around(played.onset, played.onset[note], 1)]
        excused[note] = played.velocity[note] < QUIET * np.median(around.velocity) or (
            is_heard and _is_a_partial(played, note)
        )
    signs = signs[slice(*np.searchsorted(signs.onset, run.reference_times[[0, -1]] + [-1, 1]))]
    starts, ends = np.interp([signs.onset, signs.offset], run.reference_times, run.take_times)
    ends = np.where(signs.offset > run.reference_times[-1], run.end, ends)
    for start, end, pitch in zip(starts, ends, signs.pitch, strict=True):
        during = slice(*np.searchsorted(played.onset, [start - 0.4, end + 0.2]))
        excused[during] |= np.abs(played.pitch[during] - pitch) <= 3
    return excused


def _is_a_partial(played: Notes, note: int) -> bool:
    together = played.pitch[_around(played.onset, played.onset[note], 0.06)]
    return bool(np.isin(np.abs(together - played.pitch[note]), PARTIALS).any())


def _replacements(run: Pass, lacking: Array, due: Array, is_stray: Array) -> dict[int, int]:
    """Pairs written notes with the stray ones that were played for them, the nearest keys first."""
    offers = []
    for note in lacking.tolist():
        near = _around(run.played.onset, due[note], IN_ITS_PLACE)
        for other in (near.start + np.flatnonzero(is_stray[near])).tolist():
            if 0 < (apart := abs(run.played.pitch[other] - run.written.pitch[note])) <= REACH:
                offers.append((apart, note, other))
    pairs: dict[int, int] = {}
    used = set()
    for _, note, other in sorted(offers):
        if note not in pairs and other not in used:
            pairs[note] = other
            used.add(other)
    return pairs


def _in_another_octave(run: Pass, tune: Array) -> list[int]:
    """Returns those of a tune's notes that leave the octave in which the ones around are played."""
    moved = run.played.pitch[run.partner[tune]] - run.written.pitch[tune]
    return tune[moved != median_filter(moved, 5, mode="mirror")].tolist() if len(tune) > 4 else []


def _weight_of_missing(run: Pass, notes: Array, voice: Array) -> float:
    """Weighs the notes that one chord lacks. One that another octave doubles is not missed."""
    chord = run.chord[notes[0]]
    whole = slice(*np.searchsorted(run.chord, [chord, chord + 1]))
    sounded = run.written.pitch[whole][run.is_found[whole]]
    exposed = notes[~np.isin(run.written.pitch[notes] % 12, sounded % 12)]
    beside = np.diff(run.take_times[max(0, chord - 1) : chord + 2])
    if not len(exposed) or not len(beside):
        return 0
    weight = WHOLE_CHORD_MISSED if len(exposed) > 2 else MISSED[voice[exposed].min()]
    return weight * min(1, beside.min() / FLEETING / 1.25)


def _is_in_the_key(run: Pass, note: int, other: int) -> bool:
    sharps = run.reference.measures.sharps[run.bar[run.chord[note]]]
    return bool((run.played.pitch[other] * 7 + 1 - sharps) % 12 < 7)


def _clashes(run: Pass, other: int, near: slice) -> bool:
    """Tells whether an extra note is foreign to the notes around it, and rubs against one."""
    apart = (run.written.pitch[near] - run.played.pitch[other]) % 12
    length = run.played.offset[other] - run.played.onset[other]
    return bool(length > FLEETING and 0 not in apart and np.isin(apart, (1, 11)).any())


def _around(times: Array, moment: float, reach: float) -> slice:
    low, high = np.searchsorted(times, [moment - reach, moment + reach])
    return slice(int(low), int(high))
