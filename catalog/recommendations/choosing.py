"""Choosing a list: like what a pianist knows, taught by others, and not all of one kind."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q

from catalog.analyses.skills import SKILLS
from catalog.analyses.techniques import Degree
from catalog.editing.techniques import techniques_in_row
from catalog.naming.styles import Style
from catalog.naming.techniques import in_a_sentence
from catalog.pieces.conversion import listings_of
from catalog.pieces.models import LISTED, OFTEN_TAUGHT, LevelSource, Piece
from catalog.pieces.queries import listed_pieces
from catalog.recommendations.anchors import Anchor
from catalog.search.nearest import nearest
from inference.levels import HIGHEST_LEVEL

CANDIDATES = 60  # from each place: the vector, the taste's eras and styles, and the best known
HARDEST_STEP = 9.8  # the top level runs on to Islamey, which is nobody's step up from level 9
# A likeness runs from 0 to 1. These are worth as much of it:
TAUGHT_BONUS, ESTIMATE_PENALTY = 0.22, 0.12
MOST_TAUGHT = 16  # in prominence: beyond it, fame would bring the same few pieces every time
REPEAT_PENALTIES = {
    "composer_id": 0.3,
    "era": 0.07,
    "form": 0.06,
    "collection_slug": 0.2,
    "level": 0.03,
}
_COMMON_STYLES = {"", Style.CLASSICAL}  # which say no more than an era does


@dataclass(frozen=True)
class Suggestion:
    piece: Piece
    reason: str


@dataclass(frozen=True)
class Wish:
    level: int  # the pianist's
    levels: tuple[int, ...]  # to choose from
    anchors: list[Anchor] = field(default_factory=list)  # the most telling first
    allowed: Q = field(default_factory=Q)
    different: bool = False  # unlike the anchors
    one_composer: bool = False  # was asked for, so the list need not vary
    taken: list[Piece] = field(default_factory=list)  # chosen already, and not to be echoed
    breadth: int = CANDIDATES
    with_duets: bool = False
    rise: int | None = None  # of every piece, if it is counted in a method's books

    @cached_property
    def wanted(self) -> Q:
        first = self.anchors[0].piece if self.different and self.anchors else None
        wanted = Q(level__in=self.levels) & self.allowed & (~Q(era=first.era) if first else Q())
        return wanted if self.with_duets else wanted & Q(is_duet=False)


class Candidate(NamedTuple):
    """What a choice goes by. Hundreds are weighed, and whole pieces are slow to load."""

    pk: int
    parent_id: int | None
    composer_id: int
    era: str
    style: str
    form: str
    collection_slug: str
    level: int
    level_source: str
    difficulty: float | None
    prominence: int
    span: int | None


def suggest(wish: Wish, limit: int) -> list[Suggestion]:
    likenesses = _likenesses(wish, max(wish.breadth, limit))
    worth = {piece: _worth(piece, likeness, wish) for piece, (likeness, _) in likenesses.items()}
    most_each = limit if wish.one_composer else max(2, math.ceil(limit / 4))
    taken: Counter[tuple[str, object]] = Counter()
    chosen: dict[int, Candidate] = {}

    def take(piece: Piece | Candidate) -> None:
        taken.update(
            (kind, value) for kind in REPEAT_PENALTIES if (value := getattr(piece, kind)) != ""
        )
        taken["work", piece.parent_id or piece.pk] += 1

    def merit(piece: Candidate) -> tuple[bool, bool, float, int]:
        is_new_work = not taken["work", piece.parent_id or piece.pk]
        sameness = sum(
            cost * taken[kind, getattr(piece, kind)] for kind, cost in REPEAT_PENALTIES.items()
        )
        has_room = taken["composer_id", piece.composer_id] < most_each
        return is_new_work, has_room, worth[piece] - sameness, -piece.pk

    for earlier in wish.taken:
        take(earlier)
    while worth and len(chosen) < limit:
        best = max(worth, key=merit)
        chosen[best.pk] = best
        del worth[best]
        take(best)
    pieces = listed_pieces().in_bulk(chosen)
    return [
        Suggestion(pieces[pk], _reason(pieces[pk], wish, likenesses[candidate][1]))
        for pk, candidate in chosen.items()
    ]


def first_that_fits(wish: Wish, preferences: list[Q]) -> Piece | None:
    """The best piece under the first preference that any piece meets, or else under none."""
    for preference in [*preferences, Q()]:
        if found := suggest(replace(wish, allowed=wish.allowed & preference), 1):
            return found[0].piece
    return None


def _likenesses(wish: Wish, each: int) -> dict[Candidate, tuple[float, Anchor | None]]:
    """For each candidate, how like it is to the anchor that it is most like."""
    by_vector: dict[int, tuple[float, Anchor]] = {}
    for anchor in wish.anchors:
        if anchor.vector is not None:
            for rank, piece_id in enumerate(
                nearest(anchor.vector, anchor.encoder, wish.wanted, each)
            ):
                likeness = 1 - 0.6 * math.sqrt(rank / each)
                if likeness > by_vector.get(piece_id, (0,))[0]:
                    by_vector[piece_id] = likeness, anchor
    known = [anchor.piece for anchor in wish.anchors if anchor.piece]
    eras = Q(era__in={piece.era for piece in known})
    ids = {*by_vector, *_best_known(wish.wanted, each)}
    if known:
        ids.update(_best_known(wish.wanted & (~eras if wish.different else eras), each))
    if not wish.different and (styles := {piece.style for piece in known} - _COMMON_STYLES):
        ids.update(_best_known(wish.wanted & Q(style__in=styles), each))
    candidates = map(
        Candidate._make, Piece.objects.filter(pk__in=ids).values_list(*Candidate._fields)
    )
    return {
        piece: by_vector.get(piece.pk) or _by_facts(piece, wish.anchors) for piece in candidates
    }


def _best_known(wanted: Q, limit: int) -> list[int]:
    pieces = Piece.objects.filter(LISTED, wanted).order_by("-prominence", "pk")
    return list(pieces.values_list("pk", flat=True)[:limit])


def _by_facts(piece: Candidate, anchors: list[Anchor]) -> tuple[float, Anchor | None]:
    """How like the likest anchor a piece is, by era, style, composer and form, and that anchor.

    A piece that has a vector, and is not among the nearest, is known to be less like.
    """

    def likeness(anchor: Anchor) -> float:
        other = anchor.piece
        shared = other and (
            2 * (piece.era == other.era)
            + 2 * (piece.style == other.style and piece.style not in _COMMON_STYLES)
            + (piece.composer_id == other.composer_id)
            + (bool(piece.form) and piece.form == other.form)
        )
        is_measured = anchor.vector is not None and piece.span is not None
        return (0.1 + 0.05 * (shared or 0)) if is_measured else (0.3 + 0.12 * (shared or 0))

    anchor = max(anchors, key=likeness, default=None)
    return likeness(anchor) if anchor else 0, Anchor(anchor.piece) if anchor else None


def _worth(piece: Candidate, likeness: float, wish: Wish) -> float:
    taught = TAUGHT_BONUS * math.log(1 + min(piece.prominence, MOST_TAUGHT))
    guessed = ESTIMATE_PENALTY * (piece.level_source == LevelSource.ESTIMATE)
    too_hard = 3 * max(0, (piece.difficulty or 0) - HARDEST_STEP) * (wish.level < HIGHEST_LEVEL)
    return (-likeness if wish.different else likeness) + taught - guessed - too_hard


def _reason(piece: Piece, wish: Wish, anchor: Anchor | None) -> str:
    rise = (piece.level or 0) - wish.level if wish.rise is None else wish.rise
    step = "A little easier" if rise < 0 else ("Same level", "A step up", "A stretch")[min(rise, 2)]
    known = anchor.piece if anchor else None
    boards = sum(not board.is_method for board, _ in listings_of(piece))
    if wish.different and wish.anchors:
        is_new_era = piece.era and all(
            piece.era != each.piece.era for each in wish.anchors if each.piece
        )
        why = f"a change to {piece.era} music" if is_new_era else "a change of style"
    elif known and known.composer_id == piece.composer_id:
        why = f"more {piece.composer.surname}"
    elif anchor and anchor.vector is not None:
        is_one_of_several = known and len(wish.anchors) > 1
        why = (
            f"writing like {known.composer.surname}’s {known.title}"
            if known and is_one_of_several
            else "similar writing"
        )
    elif boards > 1:
        why = f"listed by {boards} boards"
    else:
        why = (
            "of the same era"
            if known and known.era == piece.era
            else "often taught"
            if piece.prominence >= OFTEN_TAUGHT
            else "worth a look"
        )
    trains = _what_it_trains(piece, anchor)
    return f"{step}, and {why}." + (f" Good for {trains}." if trains else "")


def _what_it_trains(piece: Piece, anchor: Anchor | None) -> str:
    """A marked technique, by preference one that carries on from the anchor; or else a skill."""
    met = {*anchor.techniques, *(anchor.piece.techniques if anchor.piece else ())} if anchor else ()
    if marked := [mark.name for mark in techniques_in_row(piece) if mark.degree > Degree.SLIGHT]:
        return in_a_sentence(min(marked, key=lambda name: name not in met))
    return SKILLS[piece.skills[0]].lower() if piece.skills else ""
