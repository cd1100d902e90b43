"""The tempo at each place on the page, from its marks and words."""

import re
from dataclasses import dataclass
from itertools import groupby

from anyascii import anyascii

from inference.readers.scores.directions import text_of, words_of
from inference.readers.scores.document import Element, number
from inference.readers.scores.metronome import change_of_beat, marked_tempo
from inference.readers.scores.tempo_words import heading_tempo, implied_tempo
from inference.readers.scores.written import ImpliedTempo, beat_of

_FIRST_TEMPO = re.compile(
    r"\btempo (?:i|1|primo|1[ome]+|io|initial\w*|iniziale)\b|\b(?:primo|1o?\.?|erstes|first) tempo"
    r"|\b(?:erstes|1\.) zeitmass|\b(?:1 ?er|premier) mouv|\bcome prima|\bwie (?:zu|am|im) anfang"
)
_A_TEMPO = re.compile(r"\b(?:a|in|im) tempo\b|\bau mouv|\bim (?:zeitmass|takt)\b")
_EASING = re.compile(
    r"\b(?:rit|riten\w*|ritard\w*|rall|rallent\w*|accel\w*|string\w*|allarg\w*|slent\w*|smorz\w*"
    r"|calando|morendo|stretto|rubato|ad lib\w*|cedez|retenu|serrez|pressez|zuruckhaltend)\b"
)
_SLOWEST, _FASTEST = 1, 2000  # quarter notes a minute; files fake pauses and runs with such tempos
_LONGEST_DIGRESSION = 32  # quarter notes from which “a tempo” still returns


@dataclass(frozen=True)
class TempoMark:
    """Any direction, with what it may say of the tempo."""

    place: float
    metre: tuple[int, int]
    words: str
    tempo: float | None
    factor: float | None

    @classmethod
    def of(cls, mark: Element, place: float, metre: tuple[int, int]) -> "TempoMark":
        text = text_of(mark)
        stated = [number(sound.get("tempo")) for sound in mark.iter("sound")]
        stated.append(marked_tempo(text, beat_of(metre)) or 0)
        tempo = next((each for each in stated if _SLOWEST <= each <= _FASTEST), None)
        return cls(place, metre, words_of(mark), tempo, change_of_beat(text))


@dataclass(frozen=True)
class Tempos:
    by_place: dict[float, float]  # quarter notes a minute, from the place 0 on
    opening: int | None  # given or assumed; None where the score has its own
    assumed: ImpliedTempo | None


def tempos_of(
    marks: list[TempoMark],
    *,
    opening_until: float,
    metre: tuple[int, int],
    titles: list[str],
    given: float | None,
) -> Tempos:
    """Works out the tempo at each place.

    A score that opens with no number goes by its words, or by the tempo `given`.
    """
    marks = sorted(marks, key=lambda mark: mark.place)
    opening = [mark for mark in marks if mark.place < opening_until]
    if own := next((mark.tempo for mark in opening if mark.tempo), None):
        return Tempos(_Conductor(own, None).follow(marks), None, None)
    implied = implied_tempo([mark.words for mark in opening] + titles, metre)
    tempo = given or implied.tempo
    later = [mark for mark in marks if mark.place >= opening_until]
    by_place = _Conductor(tempo, tempo / implied.tempo).follow(later)
    return Tempos(by_place, round(tempo), None if given else implied)


def is_an_easing(mark: Element) -> bool:
    """Tells a direction that leaves the tempo to the player for a while."""
    return bool(_EASING.search(anyascii(words_of(mark)).lower()))


class _Conductor:
    """Later tempo words count only with a `word_scale`: where the opening had no number."""

    def __init__(self, first: float, word_scale: float | None) -> None:
        self.first = self.tempo = self.steady = first
        self.word_scale = word_scale
        self.easing = False
        self.before, self.changed_at = first, 0.0  # the last change of the steady tempo

    def follow(self, marks: list[TempoMark]) -> dict[float, float]:
        tempos = {0.0: self.first}
        for place, together in groupby(marks, lambda mark: mark.place):
            if tempo := self._tempo_from(list(together)):
                tempos[place] = self.tempo = min(max(tempo, _SLOWEST), _FASTEST)
        return tempos

    def _tempo_from(self, marks: list[TempoMark]) -> float | None:
        place, said = marks[0].place, anyascii(" ".join(mark.words for mark in marks)).lower()
        stated = next((mark.tempo for mark in marks if mark.tempo), None)
        factor = next((mark.factor for mark in marks if mark.factor), None)
        tempo: float | None
        if _FIRST_TEMPO.search(said):
            tempo = self._settle(stated or self.first)
        elif _A_TEMPO.search(said):
            recent = not self.easing and place - self.changed_at <= _LONGEST_DIGRESSION
            tempo = self._settle(stated or (self.before if recent else self.steady))
        elif _EASING.search(said) or (self.easing and not said.strip()):
            tempo = stated
        elif tempo := stated or (factor and factor * self.tempo) or self._implied(marks):
            self.before = self.steady if said.strip() or self.tempo == self.before else self.before
            self.steady, self.changed_at, self.easing = tempo, place, False
        self.easing |= bool(_EASING.search(said))
        return tempo

    def _settle(self, tempo: float) -> float:
        self.steady = self.before = tempo
        self.easing = False
        return tempo

    def _implied(self, marks: list[TempoMark]) -> float | None:
        headings = (heading_tempo(mark.words, mark.metre) for mark in marks)
        return self.word_scale and self.word_scale * next(filter(None, headings), 0)
