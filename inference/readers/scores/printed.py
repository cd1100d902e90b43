"""One part's bars as they stand on the page. Times are in quarter notes from the bar line."""

import re
from dataclasses import dataclass, field

from inference.readers.scores.document import Element, number
from inference.readers.scores.parts import Part

COMMON_TIME = 4, 4
NOTE_VALUES = {"maxima": 32, "long": 16, "breve": 8, "whole": 4, "half": 2, "quarter": 1} | {
    name: 0.5**flags
    for flags, name in enumerate(["eighth", "16th", "32nd", "64th", "128th", "256th"], 1)
}
_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_ORDER_OF_SHARPS = "FCGDAEB"


@dataclass(frozen=True, slots=True, eq=False)
class PrintedNote:
    start: float
    length: float  # zero for a grace note
    pitch: int
    staff: int
    accidental: bool
    in_chord: bool  # with the note before it
    element: Element


@dataclass(slots=True)
class PrintedBar:
    metre: tuple[int, int] | None
    length: float = 0
    notes: list[PrintedNote] = field(default_factory=list)
    rests: list[tuple[float, float]] = field(default_factory=list)  # start and length
    keys: list[int] = field(default_factory=list)  # those that it prints
    marks: list[tuple[float, Element]] = field(default_factory=list)  # directions and bar lines
    like_earlier: dict[int, int] = field(default_factory=dict)  # staff (0: all) → bars ago
    sharps: int = 0  # of the key signature in force; flats count down
    has_fermata: bool = False


def printed_bars(part: Part) -> list[PrintedBar]:
    """Reads a part's bars.

    Only what bears on the notes is read, so a fault in a fingering or a lyric does no harm.
    """
    reader = _Reader()
    return [reader.read(measure) for measure in part.measures]


def tuplet_ratio(note: Element) -> float:
    """Returns what a tuplet multiplies the note's value by."""
    actual = number(note.findtext("time-modification/actual-notes"))
    normal = number(note.findtext("time-modification/normal-notes"))
    return normal / actual if actual >= 1 and normal >= 1 else 1


class _Reader:
    """Holds what stays in force from bar to bar."""

    def __init__(self) -> None:
        self.divisions = 1.0
        self.metre: tuple[int, int] | None = None
        self.fifths = self.transposition = 0
        self.alternative_staves: set[int] = set()
        self.like_earlier: dict[int, int] = {}
        self.accidentals: dict[tuple[int, str, int], int] = {}

    def read(self, measure: Element) -> PrintedBar:
        bar = PrintedBar(self.metre)
        self.accidentals.clear()
        now = struck = whole_rest = 0.0
        for child in measure:
            if child.tag == "note":
                in_chord, length = child.find("chord") is not None, self._length(child)
                if not in_chord:
                    struck, now = now, now + length
                if (rest := child.find("rest")) is not None:
                    bar.rests.append((struck, length))
                    if not struck and _fills_any_bar(child, rest):
                        whole_rest = length
                        continue
                elif note := self._note(child, struck, length, in_chord):
                    bar.notes.append(note)
            elif child.tag == "backup":
                now = max(0, now - self._length(child))
                continue
            elif child.tag == "forward":
                now += self._length(child)
            elif child.tag == "attributes":
                self._take(child, bar)
                continue
            else:
                if child.tag in ("direction", "sound", "barline"):
                    bar.marks.append((max(0, now + self._offset(child)), child))
                continue
            bar.length = max(bar.length, now)
        bar.metre, bar.like_earlier = self.metre, self.like_earlier
        bar.sharps, bar.has_fermata = self.fifths, measure.find(".//fermata") is not None
        if whole_rest and not (bar.length and measure.get("implicit") == "yes"):
            full = 4 * self.metre[0] / self.metre[1] if self.metre else whole_rest
            bar.length = max(bar.length, min(whole_rest, full))
        return bar

    def _offset(self, mark: Element) -> float:
        """Returns how much later a tempo takes effect than where the file has put it."""
        offsets = mark.findtext(".//sound[@tempo]/offset"), mark.findtext("offset[@sound='yes']")
        is_a_tempo = any(each.get("tempo") for each in mark.iter("sound"))
        return number(offsets[0] or offsets[1]) / self.divisions if is_a_tempo else 0

    def _length(self, element: Element) -> float:
        if element.find("grace") is not None:
            return 0
        if (duration := number(element.findtext("duration"))) > 0:
            return duration / self.divisions
        dotted = 2 - 0.5 ** len(element.findall("dot"))
        return NOTE_VALUES.get(element.findtext("type", ""), 0) * dotted * tuplet_ratio(element)

    def _note(
        self, element: Element, start: float, length: float, in_chord: bool
    ) -> PrintedNote | None:
        staff = round(number(element.findtext("staff"), 1))
        pitch = element.find("pitch")
        is_a_slash = element.findtext("notehead") == "slash"  # it gives a rhythm, and no key
        if pitch is None or is_a_slash or staff in self.alternative_staves:
            return None
        step = pitch.findtext("step", "").strip().upper()
        if step not in _SEMITONES:
            return None
        octave, alter = (round(number(pitch.findtext(tag))) for tag in ("octave", "alter"))
        expected = self.accidentals.get((staff, step, octave), _in_the_key(step, self.fifths))
        if element.find("tie[@type='stop']") is None:
            self.accidentals[staff, step, octave] = alter
        key = 12 * (octave + 1) + _SEMITONES[step] + alter + self.transposition
        return PrintedNote(start, length, key, staff, alter != expected, in_chord, element)

    def _take(self, attributes: Element, bar: PrintedBar) -> None:
        if (divisions := number(attributes.findtext("divisions"))) > 1e-3:
            self.divisions = divisions
        if (time := attributes.find("time")) is not None:
            self.metre = _metre(time) or self.metre
        if (key := attributes.find("key")) is not None:
            self.fifths = round(number(key.findtext("fifths")))
            bar.keys.append(self.fifths)
        if (shift := attributes.find("transpose")) is not None:
            octaves = number(shift.findtext("octave-change"))
            self.transposition = round(number(shift.findtext("chromatic")) + 12 * octaves)
        for details in attributes.iterfind("staff-details"):
            if details.findtext("staff-type") in ("ossia", "cue", "alternate", "editorial"):
                self.alternative_staves.add(round(number(details.get("number"))))
        for style in attributes.iterfind("measure-style[measure-repeat]"):
            sign = style.findall("measure-repeat")[0]
            ago = 0 if sign.get("type") == "stop" else round(number(sign.text, 1))
            staff = min(max(round(number(style.get("number"))), 0), 8)
            self.like_earlier = self.like_earlier | {staff: ago}


def _fills_any_bar(note: Element, rest: Element) -> bool:
    """Tells a whole bar's rest, to which some programs give four beats in every metre."""
    return rest.get("measure") == "yes" or note.findtext("type") == "whole"


def _metre(time: Element) -> tuple[int, int] | None:
    """Adds up such signatures as 3+2/8 and 2/4 + 3/8."""
    pairs = [
        (sum(map(int, re.findall(r"\d{1,3}", beats.text or ""))), round(number(unit.text)))
        for beats, unit in zip(time.iterfind("beats"), time.iterfind("beat-type"), strict=False)
    ]
    if not pairs or min(min(pair) for pair in pairs) < 1:
        return None
    shortest = max(unit for _, unit in pairs)
    return sum(beats * shortest // unit for beats, unit in pairs), shortest


def _in_the_key(letter: str, fifths: int) -> int:
    place = _ORDER_OF_SHARPS.index(letter)
    return (place < fifths) - (6 - place < -fifths)
