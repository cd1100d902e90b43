"""Writing other notations out as MusicXML, so that one reader follows the signs of them all.

Times and lengths are in quarter notes, and times count from the bar line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from inference.readers.scores.document import Element
from inference.readers.scores.written import Ornament

HAIR = 1e-6  # quarter notes: more than rounding leaves
_SHORTEST_BAR = 1e-3  # a bar of no length would be taken for a whole bar's rest
_LONGEST_TEXT = 200
_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")
_VIOLIN = 41  # as a General MIDI program; it stands for all that is no keyboard


@dataclass(frozen=True, slots=True)
class DraftNote:
    length: float  # zero for a grace note
    pitch: tuple[str, int, int] | None  # letter, sharps and octave; None for a rest
    tied_on: bool = False
    tied_over: bool = False
    tuplet: bool = False
    articulations: tuple[str, ...] = ()
    ornament: Ornament | None = None
    has_fermata: bool = False


@dataclass(frozen=True, slots=True)
class DraftChord:
    start: float
    voice: int
    staff: int
    notes: tuple[DraftNote, ...]


@dataclass
class DraftBar:
    """One part's share of a bar."""

    chords: list[DraftChord] = field(default_factory=list)
    marks: list[tuple[float, str]] = field(default_factory=list)  # from the functions below


@dataclass
class DraftPart:
    name: str
    is_a_keyboard: bool
    staves: int
    bars: list[DraftBar] = field(default_factory=list)


def as_musicxml(
    parts: list[DraftPart], names: list[str], lengths: list[float], title: str = ""
) -> Element:
    """Returns the score of these parts, whose bars have the `names` and `lengths` given."""
    listed = "".join(
        f'<score-part id="{place}"><part-name>{_text(part.name)}</part-name>'
        f"<midi-program>{1 if part.is_a_keyboard else _VIOLIN}</midi-program></score-part>"
        for place, part in enumerate(parts)
    )
    root = etree.fromstring(
        f"<score-partwise><movement-title>{_text(title)}</movement-title>"
        f"<part-list>{listed}</part-list></score-partwise>"
    )
    for place, part in enumerate(parts):
        staves = f"<attributes><staves>{part.staves}</staves></attributes>"
        etree.SubElement(root, "part", id=str(place)).extend(
            etree.fromstring(
                f"<measure number={quoteattr(name)}>{staves}{''.join(_bar(bar, length))}</measure>"
            )
            for bar, name, length in zip(part.bars, names, lengths, strict=True)
        )
    return root


def distinct(numbers: list[str]) -> list[str]:
    """Tells apart bars that share a number, as at a repeat sign inside one: 8, 8b, 8c."""
    names, run = [], 0
    for place, number in enumerate(numbers):
        run = run + 1 if place and number == numbers[place - 1] else 0
        names.append(number + chr(ord("a") + min(run, 25)) if run else number)
    return names


def metre(beats: str, unit: str) -> str:
    time = f"<beats>{_text(beats)}</beats><beat-type>{_text(unit)}</beat-type>"
    return f"<attributes><time>{time}</time></attributes>"


def key(fifths: int) -> str:
    return f"<attributes><key><fifths>{fifths}</fifths></key></attributes>"


def words(text: str) -> str:
    return _direction(f"<words>{_text(text)}</words>")


def dynamic(letters: str) -> str:
    return _direction(f"<dynamics><{letters}/></dynamics>")


def tempo(quarters_a_minute: float) -> str:
    return f'<sound tempo="{quarters_a_minute}"/>'


def repeat_from_here() -> str:
    return '<barline location="left"><repeat direction="forward"/></barline>'


def repeat_back() -> str:
    return '<barline><repeat direction="backward"/></barline>'


def final_bar_line() -> str:
    return "<barline><bar-style>light-heavy</bar-style></barline>"


def ending(number: int) -> str:
    return f'<barline location="left"><ending number="{number}" type="start"/></barline>'


def end_of_ending() -> str:
    return '<barline location="left"><ending type="stop"/></barline>'


def _direction(inside: str) -> str:
    return f"<direction><direction-type>{inside}</direction-type></direction>"


def _text(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text[:_LONGEST_TEXT]))


def _bar(bar: DraftBar, length: float) -> Iterator[str]:
    """Yields a bar's marks, and then its voices in turn. A note is cut short at the bar line."""
    now, length = 0.0, max(length, _SHORTEST_BAR)
    for start, mark in bar.marks:
        yield _move(start - now) + mark
        now = start
    for chord in sorted(bar.chords, key=lambda chord: (chord.staff, chord.voice)):
        room = max(length - chord.start, HAIR)
        yield _move(chord.start - now)
        for place, note in enumerate(chord.notes):
            yield _note(note, min(note.length, room), chord.staff, in_chord=place > 0)
        now = chord.start + min(chord.notes[0].length, room)
    yield _move(length - now)


def _move(by: float) -> str:
    tag = "forward" if by > 0 else "backup"
    return f"<{tag}><duration>{abs(by)}</duration></{tag}>" if abs(by) > HAIR else ""


def _note(note: DraftNote, length: float, staff: int, *, in_chord: bool) -> str:
    inside = "<chord/>" * in_chord
    inside += f"<duration>{length}</duration>" if length else "<grace/>"
    inside += "<notations><fermata/></notations>" * note.has_fermata
    if note.pitch is None:
        return f"<note>{inside}<rest/></note>"
    step, alter, octave = note.pitch
    inside += f"<pitch><step>{step}</step><alter>{alter}</alter><octave>{octave}</octave></pitch>"
    inside += '<tie type="stop"/>' * note.tied_over + '<tie type="start"/>' * note.tied_on
    if note.tuplet:  # its ratio is in its length already
        ratio = "<actual-notes>3</actual-notes><normal-notes>2</normal-notes>"
        inside += f"<time-modification>{ratio}</time-modification>"
    if note.articulations:
        marks = "".join(f"<{name}/>" for name in note.articulations)
        inside += f"<notations><articulations>{marks}</articulations></notations>"
    if note.ornament:
        inside += f"<notations><ornaments><{note.ornament}/></ornaments></notations>"
    return f"<note>{inside}<staff>{staff}</staff></note>"
