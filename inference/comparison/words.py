"""What is said of a take: kind, particular, and never a mark."""

import numpy as np

from inference.comparison.reference import Reference
from inference.comparison.result import Hand, Kind
from inference.comparison.slips import Slip
from inference.excerpt import clock
from inference.notes import Array

ANOTHER_PIECE = (
    "This sounds like another piece, or another arrangement of it. "
    "Check that the right score was chosen."
)
ADVICE = {
    Kind.WRONG_NOTES: "Play it slowly until the fingers know the way.",
    Kind.MISSED_NOTES: "Play it slowly, and listen for every note.",
    Kind.HESITATION: "Try it slowly, counting aloud.",
    Kind.RESTART: "Work on this place alone, then play through it without stopping.",
    Kind.RUSHING: "Count steadily through it.",
    Kind.DRAGGING: "If that was not meant, practise this passage by itself.",
}
_LETTERS = "FCGDAEB"
_HANDS = {Hand.RIGHT: "the right hand", Hand.LEFT: "the left hand"}


def of_slip(slip: Slip, reference: Reference) -> str:
    """Says what happened, and where."""
    first, last = reference.bar[[slip.first, slip.last]]
    names = reference.measures.names
    in_two_bars = names[first] != names[last] and reference.measures.are_printed
    where = place(reference, slip.first, slip.last)
    match slip.kind:
        case Kind.WRONG_NOTES | Kind.MISSED_NOTES if slip.played or slip.written:
            what = _of_notes(slip, reference)
        case Kind.WRONG_NOTES:
            what = "the notes lost their way, and then found it again"
        case Kind.MISSED_NOTES:
            what = "some of the music was skipped"
        case Kind.HESITATION:
            where = f"between bars {names[first]} and {names[last]}" if in_two_bars else where
            what = f"there was {_wait(slip.seconds)}"
        case Kind.RESTART:
            where = place(reference, slip.last, slip.last)
            back = f" to bar {names[first]}" if in_two_bars and slip.last > slip.first + 1 else ""
            back = " to the beginning" if slip.first == 0 else back
            what = f"you went back{back} for another try"
        case Kind.RUSHING if slip.seconds:
            where = place(reference, slip.first, slip.first)
            what = "a long note or a rest was cut short"
        case Kind.RUSHING:
            what = f"the tempo ran ahead, about {percent(slip.speed - 1)} faster than the rest"
        case Kind.DRAGGING:
            what = f"the tempo fell back, about {percent(1 - slip.speed)} slower than the rest"
    return f"{where[0].upper()}{where[1:]} {what}."


def place(reference: Reference, first: int, last: int) -> str:
    """Names some chords' place, like `in bars 5–6` or `at 0:12 of the reference`."""
    if not reference.measures.are_printed:
        return f"at {clock(reference.chords.times[first])} of the reference"
    return f"in {bars(reference, np.arange(reference.bar[first], reference.bar[last] + 1))}"


def bars(reference: Reference, which: Array) -> str:
    named = reference.measures.named(which)
    return f"bars {named}" if "–" in named or "," in named else f"bar {named}"


def name_of(pitch: int, sharps: int) -> str:
    """Spells a pitch as its key signature suggests."""
    fifths = pitch * 7 % 12
    alter, letter = divmod(fifths + 12 * round((sharps + 2.6 - fifths) / 12) + 1, 7)
    if abs(alter) > 1:
        return name_of(pitch, 0)
    return _LETTERS[letter] + ("", " sharp", " flat")[alter]


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _of_notes(slip: Slip, reference: Reference) -> str:
    sharps = int(reference.measures.sharps[reference.bar[slip.first]])
    played, written = (
        listed(list(dict.fromkeys(name_of(each, sharps) for each in sorted(pitches))) or [""])
        for pitches in (slip.played, slip.written)
    )
    hand = _HANDS.get(slip.hand or Hand.BOTH)
    if not written:
        return f"an extra {played} crept in"
    if not played:
        return f"{f'{hand}’s' if hand else 'the'} {written} did not sound"
    if played == written:
        way = "higher" if slip.played > slip.written else "lower"
        return f"{hand or 'you'} played the {played} in a {way} octave"
    source = "score" if reference.is_score else "reference"
    return f"{hand or 'you'} played {played}, where the {source} has {written}"


def _wait(seconds: float) -> str:
    if seconds < 0.75:
        return "a short wait, or a note held too long"
    return f"a wait of about {'a second' if seconds < 1.5 else f'{round(seconds)} seconds'}"


def percent(share: float) -> str:
    return f"{5 * round(20 * share)}%"
