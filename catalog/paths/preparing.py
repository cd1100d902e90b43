"""What a step does for its goal, in a teacher's words."""

import re
from typing import NamedTuple

from django.utils.text import capfirst

from catalog.analyses.wording import passage_place
from catalog.naming.techniques import in_hand, ratio_in_words
from catalog.paths.demands import GROWS_FROM, Demand, Fit, named
from catalog.paths.readiness import Readiness
from catalog.pieces.models import Piece
from catalog.recommendations import phrases
from catalog.recommendations.traits import Traits
from inference.explanation.findings import Passage
from inference.techniques.findings import Place

MOST_NAMED = 2  # for one step, beside those that it is the first to bring


class Preparation(NamedTuple):
    """Such as "Broken chords, which lead to the arpeggios of" and "bars 27–30"."""

    demand: Demand
    words: str
    place: Place | Passage | None
    where: str  # the place in words, with its movement

    def __str__(self) -> str:
        return f"{self.words} {self.where}."


def preparations(ready: Readiness, piece: Piece, earlier: list[Piece]) -> list[Preparation]:
    """What a piece prepares of the goal: first what is marked there, and rare in earlier steps."""
    fits = {each: fit for each in ready.demands if (fit := each.fit_of(piece))}
    had = {each: sum(each.fit_of(other) >= fits[each] for other in earlier) for each in fits}
    own = {each.name for each in fits if fits[each] != Fit.FORERUNNER}
    telling = [each for each in fits if each.name in own or GROWS_FROM[each.name] not in own]
    telling.sort(key=lambda each: (not each.is_technique, -fits[each], had[each] / each.degree))
    firsts = sum(each.is_technique and fits[each] == Fit.SAME and not had[each] for each in telling)
    return [
        _preparation(ready, each, piece, had[each]) for each in telling[: max(firsts, MOST_NAMED)]
    ]


def in_its_character(ready: Readiness, piece: Piece, traits: dict[int, Traits]) -> str:
    """The reason for a step that prepares no passage, as far as Gradus knows."""
    goal = ready.goal
    known, own = traits[goal.pk], traits[piece.pk]
    kinship = next(phrases.kinships(known, own, goal.composer, piece), phrases.kind_of(own))
    words = ", ".join(filter(None, [kinship, next(phrases.likenesses(known, own), "")]))
    purpose = "For the style, rather than for one passage: " if ready.demands else ""
    return capfirst(f"{purpose}{words.removesuffix('.')}.")


def place_in(ready: Readiness, demand: Demand, place: Place | Passage | None) -> str:
    """Such as "bars 5–8", or "bars 5–8 of movement II"."""
    part = "" if demand.piece == ready.goal else demand.piece.title.rpartition(": ")[2]
    part = re.sub(r"^([IVX]+)\. .*", r"movement \1", part)
    return " of ".join(filter(None, [passage_place(place) if place else "", part])) or "the goal"


def _preparation(ready: Readiness, demand: Demand, piece: Piece, turn: int) -> Preparation:
    """Steps for one technique take its places in turn, the clearest first."""
    fit, mark = demand.fit_of(piece), piece.technique_marks.get(demand.name, {})
    if fit == Fit.FORERUNNER:
        words = f"{named(GROWS_FROM[demand.name])}, on the way to the {named(demand.name)}"
    elif fit == Fit.BY_FORM:
        words = f"{named(demand.name)}, as in any {piece.form.lower()}, for"
    elif fit == Fit.OTHER_HAND:
        words = f"{named(demand.name)}{in_hand(mark['hand'])}, towards the {demand.hand} hand’s"
    elif demand.ratio and mark["ratio"] != demand.ratio:
        words = f"{named(demand.name, mark['ratio'])}, towards the {ratio_in_words(demand.ratio)}"
    else:
        words = f"{demand.words}, for"
    place = demand.places[turn % len(demand.places)] if demand.places else None
    if not words.endswith(", for"):
        words += " at" if place and not place.bars else " in"
    elif place and not place.bars:
        words += " the passage at"
    return Preparation(demand, capfirst(words), place, place_in(ready, demand, place))
