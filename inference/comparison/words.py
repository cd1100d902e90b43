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
_LETTERS = "FCGDAEB"
_HANDS = {Hand.RIGHT: "the right hand", Hand.LEFT: "the left hand"}


def of_slip(slip: Slip, reference: Reference) -> str:
    first, last = reference.bar[[slip.first, slip.last]]
    where = place(reference, slip.first, slip.last)
    match slip.kind:
        case Kind.WRONG_NOTES | Kind.MISSED_NOTES if slip.played or slip.written:
            return f"{_opening(where)} {_of_notes(slip, reference)}"
        case Kind.MISSED_NOTES:
            return f"{_opening(where)} some of the music was skipped. Practise the join."
        case Kind.HESITATION:
            wait = f"a wait of {_seconds(slip.seconds)}"
            if first != last and reference.measures.are_printed:
                names = reference.measures.names
                return (
                    f"There was {wait} between bars {names[first]} and {names[last]}. "
                    "Practise the join slowly, counting aloud."
                )
            return f"{_opening(where)} there was {wait}. Try it slowly, counting aloud."
        case Kind.RESTART:
            back = ""
            if slip.first == 0:
                back = " to the beginning"
            elif first != last and reference.measures.are_printed and slip.last > slip.first + 1:
                back = f" to bar {reference.measures.names[first]}"
            return (
                f"{_opening(place(reference, slip.last, slip.last))} you went back{back} "
                "for another try. Work on this place alone, then play through it without stopping."
            )
        case Kind.RUSHING:
            return (
                f"{_opening(where)} the tempo ran ahead, about {_percent(slip.speed - 1)} faster "
                "than the rest. Keep the pulse that you had before."
            )
        case _:
            return (
                f"{_opening(where)} the tempo fell back, about {_percent(1 - slip.speed)} slower "
                "than the rest. If that was not meant, practise this passage by itself."
            )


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
        return f"an extra {played} crept in."
    if not played:
        whose = f"{hand}’s" if hand else "the"
        return f"{whose} {written} did not sound."
    source = "score" if reference.is_score else "reference"
    return f"{hand or 'you'} played {played}, where the {source} has {written}."


def _opening(where: str) -> str:
    return where[0].upper() + where[1:]


def _seconds(seconds: float) -> str:
    if seconds < 0.75:
        return "about half a second" if seconds > 0.35 else "a moment"
    return "about a second" if seconds < 1.5 else f"about {round(seconds)} seconds"


def _percent(share: float) -> str:
    return f"{5 * round(20 * share)}%"
