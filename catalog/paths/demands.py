"""What makes a goal hard, and how well another piece prepares for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol

from django.db.models import Q

from catalog.analyses.models import Analysis
from catalog.analyses.techniques import Degree, Mark
from catalog.analyses.wording import CAUSES
from catalog.editing.techniques import techniques_in_row
from catalog.naming.techniques import TECHNIQUES, in_hand, ratio_in_words
from catalog.pieces.models import Piece
from inference.explanation.findings import Explanation, Passage
from inference.techniques.findings import Place

MOST_TECHNIQUES = 6
ONE_HAND = ("left", "right")
# What one hand has learned of these, the other has still to learn.
BY_HAND = frozenset(
    "scales chromatic arpeggios broken-chords octaves thirds sixths leaps stretches "
    "repeated-notes tremolo trills".split()
)
# The plainer technique that a teacher sets first.
GROWS_FROM = {
    "arpeggios": "broken-chords",
    "broken-chords": "alberti-bass",
    "alberti-bass": "broken-chords",
    "tremolo": "alberti-bass",
    "chromatic": "scales",
    "trills": "ornaments",
    "octaves": "sixths",
    "sixths": "thirds",
    "voicing": "chords",
}
_TECHNIQUE_BY_FORM = {"Rag": "syncopation", "Fugue": "counterpoint", "Invention": "counterpoint"}
SKILL_CARRIES = 2  # levels; what is quick for a beginner is no preparation for a presto
_SKILL_BY_CAUSE = {
    "speed": "speed",
    "both_hands_busy": "independence",
    "outside_the_key": "reading",
}


class Fit(IntEnum):
    NONE = 0
    FORERUNNER = 1  # it has the technique that this one grows from
    BY_FORM = 2  # its notes are not known, but every piece of its form has it
    OTHER_HAND = 3
    SAME = 4


class Practised(Protocol):
    """A piece, or as much of its row as says what it trains."""

    @property
    def technique_marks(self) -> Mapping[str, Any]: ...
    @property
    def skills(self) -> Sequence[str]: ...
    @property
    def level(self) -> int | None: ...
    @property
    def form(self) -> str: ...
    @property
    def span(self) -> int | None: ...


@dataclass(frozen=True, eq=False)
class Demand:
    """One of the goal's techniques, or else the cause of one of its hardest passages."""

    name: str
    hand: str  # empty unless it matters
    ratio: str
    degree: int
    piece: Piece  # the goal, or the movement that has it
    places: Sequence[Place | Passage]  # the clearest first

    @property
    def is_technique(self) -> bool:
        return self.name in TECHNIQUES

    @property
    def words(self) -> str:
        """Such as "arpeggios in the left hand"."""
        return named(self.name, self.ratio) + in_hand(self.hand)

    @property
    def condition(self) -> Q:
        """Holds for the pieces whose fit to a technique is `SAME`."""
        hands = {f"technique_marks__{self.name}__hand__in": [self.hand, "both"]}
        return Q(techniques__contains=[self.name], **hands if self.hand else {})

    def fit_of(self, piece: Practised) -> Fit:
        if not self.is_technique:
            is_near = (piece.level or 0) >= (self.piece.level or 0) - SKILL_CARRIES
            return Fit.SAME if is_near and _SKILL_BY_CAUSE[self.name] in piece.skills else Fit.NONE
        if mark := piece.technique_marks.get(self.name):
            if not self.hand or mark["hand"] in (self.hand, "both"):
                return Fit.SAME
            return Fit.OTHER_HAND
        if piece.span is None and _TECHNIQUE_BY_FORM.get(piece.form) == self.name:
            return Fit.BY_FORM
        return Fit.FORERUNNER if GROWS_FROM.get(self.name) in piece.technique_marks else Fit.NONE


def named(name: str, ratio: str = "") -> str:
    words = {"voicing": "voicing", "alberti-bass": "Alberti bass"}.get(name) or CAUSES[name]
    return f"{words} ({ratio_in_words(ratio)})" if ratio else words


def demands_of(pieces: list[Piece]) -> list[Demand]:
    """Finds the main techniques of a piece or of a work's movements, then other causes of trouble.

    Among equally marked techniques, the movements take turns in the order given.
    """
    rows = Analysis.objects.filter(shown_for__in=pieces).values_list("shown_for", "explanation")
    findings = {pk: Explanation.from_json(stored) for pk, stored in rows}
    techniques = [
        _of_technique(mark, piece, findings.get(piece.pk))
        for piece in pieces
        for mark in techniques_in_row(piece)
    ]
    passages = [
        Demand(each.cause, "", "", Degree.SLIGHT, piece, [each])
        for piece in pieces
        if piece.pk in findings
        for each in findings[piece.pk].passages
        if each.cause in _SKILL_BY_CAUSE
    ]
    techniques.sort(key=lambda each: (-each.degree, each.piece.techniques.index(each.name)))
    return _one_of_each(techniques)[:MOST_TECHNIQUES] + _one_of_each(passages)


def _of_technique(mark: Mark, piece: Piece, findings: Explanation | None) -> Demand:
    hand = mark.hand if mark.name in BY_HAND and mark.hand in ONE_HAND else ""
    found = (each for each in findings.techniques if each.name == mark.name) if findings else ()
    places = [place for each in found for place in each.places]
    return Demand(mark.name, hand, mark.ratio, mark.degree, piece, places)


def _one_of_each(demands: list[Demand]) -> list[Demand]:
    firsts: dict[str, Demand] = {}
    for demand in demands:
        firsts.setdefault(demand.name, demand)
    return list(firsts.values())
