"""What one cell of a kern file says."""

import html
import re
from functools import lru_cache

from inference.readers.scores.drafts import DraftNote
from inference.readers.scores.written import Ornament

_VALUE = re.compile(r"([0-9]{1,6})(?:%([0-9]{1,6}))?")
_PITCH = re.compile(r"([a-gA-G])\1*")
_ARTICULATIONS = {
    "'": "staccato",
    "`": "staccatissimo",
    "s": "spiccato",
    "~": "tenuto",
    "^^": "strong-accent",
    "^": "accent",
}
_ARTICULATION = re.compile("|".join(map(re.escape, _ARTICULATIONS)))
_ORNAMENTS = {
    **dict.fromkeys("Tt", Ornament.TRILL),
    **dict.fromkeys("MmWw", Ornament.MORDENT),
    **dict.fromkeys("S$", Ornament.TURN),
}
_LONGEST_NOTE, _LONGEST_TEXT = 60, 400  # letters that are read
_TEXT = re.compile(r"!!?LO:TX(?::[^:]*)*?:t=([^:]*)")
_NOTE_SYMBOL = re.compile(r"\[(\w+?)(?:-note)?(-dot)?\]")
_SIGNS = {"[segno]": "\U0001d10b", "[coda]": "\U0001d10c", "\\n": " "}


@lru_cache(maxsize=4096)
def note_in(token: str, otherwise: float = 1) -> DraftNote | None:
    """Reads a note or a rest. One that states no value lasts `otherwise`, as in a chord."""
    token = token[:_LONGEST_NOTE]
    value, letters = _VALUE.search(token), _PITCH.search(token)
    if not (value or letters or "r" in token):
        return None
    length, is_tuplet = _length(value) if value else (otherwise, False)
    if value:
        length *= 2 - 0.5 ** token.count(".")
    if "q" in token.lower():
        length = 0
    if "r" in token or not letters:  # a rest's letter only says how high it is drawn
        return DraftNote(length, None, has_fermata=";" in token)
    octave = 3 + len(letters[0]) if letters[0].islower() else 4 - len(letters[0])
    return DraftNote(
        length,
        (letters[1].upper(), token.count("#") - token.count("-"), octave),
        tied_on="[" in token or "_" in token,
        tied_over="]" in token or "_" in token,
        tuplet=is_tuplet,
        articulations=tuple(_ARTICULATIONS[sign] for sign in _ARTICULATION.findall(token)),
        ornament=next((_ORNAMENTS[sign] for sign in token if sign in _ORNAMENTS), None),
        has_fermata=";" in token,
    )


def _length(value: re.Match[str]) -> tuple[float, bool]:
    """Returns an undotted value in quarter notes, and whether it is a tuplet's.

    It is written as so many to the whole note, or as 3%2 for three to two of them. 0 is a breve.
    """
    parts, wholes = int(value[1]), int(value[2] or 1)
    if not parts:
        return 4 * 2 ** len(value[1]), False
    return 4 * wholes / parts, bool(wholes * 1024 % parts)


def printed_text(comment: str) -> str:
    """Returns the words that a comment has printed in the score. An editor's remark has none."""
    found = _TEXT.match(comment[:_LONGEST_TEXT])
    is_a_remark = ":problem" in comment or ":t=P:" in comment
    return spelled(found[1]) if found and not is_a_remark else ""


def spelled(text: str) -> str:
    """Spells out the symbols in a text, as in “Presto [quarter-dot] = 104”."""
    text = html.unescape(text[:_LONGEST_TEXT])
    for name, sign in _SIGNS.items():
        text = text.replace(name, sign)
    text = _NOTE_SYMBOL.sub(lambda symbol: symbol[1] + "." * bool(symbol[2]), text)
    return re.sub(r"</?[a-z]+>", "", text).strip()
