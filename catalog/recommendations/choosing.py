"""Choosing next pieces: those that follow from what a pianist likes, and a few for a change."""

from dataclasses import dataclass, field

import numpy as np
from django.db.models import Q

from catalog.naming.audiences import Audience
from catalog.naming.styles import Mood
from catalog.pieces.models import Piece
from catalog.pieces.queries import listed_pieces
from catalog.recommendations import picking
from catalog.recommendations.anchors import Anchor
from catalog.recommendations.candidates import Candidates
from catalog.recommendations.kinship import Kin, Kinship
from catalog.recommendations.method_steps import Rungs
from catalog.recommendations.reasons import Reasons, step_in_words
from catalog.recommendations.traits import Traits, traits_of
from inference.levels import HIGHEST_LEVEL
from inference.notes import Array

CANDIDATES = 80  # are judged in detail
HARDEST_STEP = 9.8  # the top level runs on to Islamey, which is nobody's step up from level 9
MOST_TAUGHT = 12  # in prominence: beyond it, fame would bring the same few pieces every time
# A likeness runs from 0 to 1. These are worth as much of it:
FAME_AS_TIE_BREAK, FAME_FOR_A_CHANGE, FAME_ALONE = 0.11, 0.3, 0.6
ESTIMATED = 0.4  # of fame's worth is lost by a piece whose level is only an estimate
_GROWN_UP = (Mood.SAD, Mood.GRAND)


@dataclass(frozen=True)
class Suggestion:
    piece: Piece
    reason: str


@dataclass(frozen=True)
class Wish:
    level: int  # the pianist's
    levels: tuple[int, ...]  # to choose from
    anchors: list[Anchor] = field(default_factory=list)
    allowed: Q = field(default_factory=Q)
    taken: list[Piece] = field(default_factory=list)  # chosen already, and not to be echoed
    breadth: int = CANDIDATES
    any_world: bool = False  # `allowed` names what is wanted, so likeness only ranks it
    with_duets: bool = False
    with_carols: bool = False
    names_anchors: bool = False  # in the reasons, where the page does not
    rung: Rungs | None = None  # the pianist's, if steps are counted in a method's books
    styles: tuple[str, ...] = ()  # that they like
    moods: tuple[str, ...] = ()
    audience: str = ""
    books: tuple[int, ...] = ()  # that they own

    @property
    def wanted(self) -> Q:
        wanted = Q(level__in=self.levels) & self.allowed
        return wanted if self.with_duets else wanted & Q(is_duet=False)


@dataclass(frozen=True)
class Advice:
    picks: list[Suggestion] = field(default_factory=list)
    changes: list[Suggestion] = field(default_factory=list)  # from other worlds than the anchors'


def suggest(wish: Wish, limit: int) -> list[Suggestion]:
    """Pieces of the anchors' worlds, if need be fewer than `limit`.

    With no anchors, they are much taught and of many kinds.
    """
    return advise(wish, limit, changes=0).picks


def advise(wish: Wish, limit: int, changes: int) -> Advice:
    """Chooses up to `limit` picks, and apart from them some pieces for a change."""
    choice = _Choice(wish)
    picks = choice.picks(limit) if limit else []
    others = choice.changes(changes, picks) if changes and wish.anchors else []
    pieces = listed_pieces().in_bulk([kin.piece.pk for kin in picks + others])
    reasons = Reasons.about(picks + others, wish.books, wish.moods, wish.names_anchors)

    def explained(kin: Kin, is_a_change: bool) -> Suggestion:
        piece = pieces[kin.piece.pk]
        why = reasons.for_a_change(kin, piece) if is_a_change else reasons.for_a_pick(kin, piece)
        return Suggestion(piece, f"{step_in_words(piece, wish.level, wish.rung)}. {why}".strip())

    return Advice([explained(k, False) for k in picks], [explained(k, True) for k in others])


class _Choice:
    """One wish's candidates, which are read once for the picks and the changes."""

    def __init__(self, wish: Wish) -> None:
        self.wish = wish
        self.pieces = Candidates(wish.wanted, wish.anchors or [Anchor(Traits())])
        self.kinship = Kinship(self.pieces, wish.with_carols)
        self.taken = list(traits_of(piece.pk for piece in wish.taken).values())

    def picks(self, limit: int) -> list[Kin]:
        wish = self.wish
        has_a_world = any(not anchor.is_a_liking for anchor in wish.anchors)
        favour = self._favour(FAME_AS_TIE_BREAK if has_a_world else FAME_ALONE)
        ranked = self.kinship.likest(max(wish.breadth, 4 * limit), favour)
        kin = [each for each in ranked if each.is_kindred or wish.any_world]
        costs = picking.WITHIN_A_WORLD if has_a_world else picking.ACROSS_WORLDS
        return picking.pick(self._worth(kin, favour), limit, costs, self.taken)

    def changes(self, limit: int, picks: list[Kin]) -> list[Kin]:
        favour = self._favour(FAME_FOR_A_CHANGE)
        worth = self._worth(self.kinship.strangers(4 * limit, favour), favour)
        taken = [*self.taken, *(each.piece for each in picks)]
        return picking.pick(worth, limit, picking.EACH_ANOTHER_WORLD, taken)

    def _favour(self, fame: float) -> Array:
        """What speaks for each candidate, whatever it is like."""
        pieces, wish = self.pieces, self.wish
        taught = np.log1p(np.minimum(pieces.prominence, MOST_TAUGHT)) / np.log1p(MOST_TAUGHT)
        said = (
            1.5 * pieces.among(pieces.shelves.in_any_of(wish.books))
            + pieces.style.among(*wish.styles)
            + pieces.mood.among(*wish.moods)
            + 0.5 * pieces.audience.among(wish.audience) * bool(wish.audience)
            - 0.25 * pieces.mood.among(*_GROWN_UP) * (wish.audience == Audience.CHILD)
        )
        # What they have said always counts for more than fame does.
        return np.asarray(fame * (taught - ESTIMATED * pieces.is_estimated + 1.2 * said))

    def _worth(self, kin: list[Kin], favour: Array) -> dict[Kin, float]:
        """Leaves out other versions of the anchors' tunes, which are not new."""
        known = {tune for anchor in self.wish.anchors for tune in anchor.traits.titles}
        steepness = 3 * (self.wish.level < HIGHEST_LEVEL)
        return {
            each: each.likeness
            + float(favour[self.pieces.row_of(each.piece.pk)])
            - steepness * max(0, (each.piece.difficulty or 0) - HARDEST_STEP)
            for each in kin
            if not (each.piece.is_arrangement and known & each.piece.titles)
        }
