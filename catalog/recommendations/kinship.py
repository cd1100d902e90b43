"""Ranking candidates by their likeness to some anchors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Q

from catalog.naming.styles import Style
from catalog.recommendations.anchors import Anchor
from catalog.recommendations.candidates import Candidates
from catalog.recommendations.likeness import Outline, by_vector, in_detail, likeness, outline
from catalog.recommendations.traits import Traits, traits_of
from catalog.recommendations.worlds import KINDRED
from inference.notes import Array

LIKE_ENOUGH = 0.38  # a piece of the very same world needs no tie, and one of the next needs several
MOST_VECTORS = 300  # are compared in all, those of the candidates that are likest in outline
FEWEST_EACH = 20  # candidates are judged in detail for each anchor
ECHO = 0.15  # of what the likeness lacks is made up by that to a second anchor
_HOPE = 0.15  # in ties: what a key word or the notes are expected to add in detail


@dataclass(frozen=True, eq=False)
class Kin:
    piece: Traits
    anchor: Anchor  # the one that it is most like
    likeness: float  # from 0 to 1
    is_kindred: bool  # it keeps to that anchor's world


def kin_of(anchors: list[Anchor], wanted: Q, limit: int = 60) -> list[Kin]:
    """Ranks the listed pieces that meet a condition by their likeness, the likest first."""
    return Kinship(Candidates(wanted, anchors)).likest(limit)[:limit]


@dataclass(frozen=True)
class Kinship:
    pieces: Candidates
    with_carols: bool = False  # after pieces that are none

    def likest(self, breadth: int, favour: Array | float = 0) -> list[Kin]:
        """About `breadth` candidates, ranked. `favour` helps some to be among them."""
        pieces, rows = self.pieces, set[int]()
        each = max(FEWEST_EACH, breadth // max(1, len(self._outlines)))
        favour = favour + 1e-4 * pieces.prominence
        for anchor, (world, ties) in self._outlines.items():
            hope = pieces.has_a_key_word * 2.0 + pieces.has_notes * bool(anchor.traits.techniques)
            scores = likeness(world, ties + _HOPE * hope) + favour
            rows.update(pieces.best(self._in_season(scores, anchor), each).tolist())
        kin = []
        for row, piece in self._traits(rows):
            if found := sorted(self._judged(row, piece), key=lambda each: -each.likeness):
                best = next((each for each in found if each.is_kindred), found[0])
                echo = max((e.likeness for e in found if e is not best and e.is_kindred), default=0)
                raised = best.likeness + ECHO * echo * (1 - best.likeness)
                kin.append(Kin(piece, best.anchor, raised, best.is_kindred))
        return sorted(kin, key=lambda each: (-each.likeness, -each.piece.prominence, each.piece.pk))

    def strangers(self, breadth: int, favour: Array) -> list[Kin]:
        """Favoured candidates from outside every anchor's world, and some of each other world.

        Their likeness is by the ties alone: what would carry over.
        """
        pieces = self.pieces
        known = {anchor: each for anchor, each in self._outlines.items() if anchor.traits.pk}
        known = known or self._outlines
        is_far = np.max([each.world for each in self._outlines.values()], axis=0) < KINDRED
        # Bach in a jazz arrangement is no change from Bach.
        is_far &= ~pieces.era.among(*(a.traits.era for a in known if a.traits.is_dated))
        is_far &= ~np.isin(
            pieces.composer, [a.traits.composer_id for a in known if a.traits.has_composer]
        )
        ties = np.array([each.ties for each in known.values()])
        scores = np.where(is_far, favour + likeness(1, ties.max(axis=0)), -np.inf)
        ranked = pieces.best(self._in_season(scores), len(pieces))
        _, firsts = np.unique(pieces.world.codes[ranked], return_index=True)
        leaders = ranked[np.sort(firsts)].tolist()
        kin = []
        for row, piece in self._traits({*ranked[:breadth].tolist(), *leaders[:breadth]}):
            if not piece.is_for_christmas:
                links = {a: known[a].ties[row] + in_detail(a.traits, piece) for a in known}
                anchor = max(links, key=links.__getitem__)
                kin.append(Kin(piece, anchor, float(likeness(1, links[anchor])), is_kindred=False))
        return kin

    @cached_property
    def _outlines(self) -> dict[Anchor, Outline]:
        pieces, outlines = self.pieces, {}
        most = MOST_VECTORS // max(1, sum(each.vector is not None for each in pieces.anchors))
        for anchor in pieces.anchors:
            world, ties = outline(anchor, pieces)
            if anchor.vector is not None:
                scores = np.where(pieces.has_notes, likeness(world, ties), -np.inf)
                rows = pieces.best(scores, most) if anchor.piece else pieces.nearest(anchor)
                cosines = pieces.cosines(anchor, rows)
                ties = ties + by_vector(cosines)
                world = world if anchor.piece else world * np.isfinite(cosines)
            outlines[anchor] = Outline(world, ties)
        return outlines

    def _judged(self, row: int, piece: Traits) -> Iterator[Kin]:
        """Beside each anchor of its world, or else beside the nearest one."""
        is_seasonal = piece.is_for_christmas and not self.with_carols
        nearness = {
            anchor: float(each.world[row])
            for anchor, each in self._outlines.items()
            if anchor.traits.is_for_christmas or not is_seasonal
        }
        least = min(KINDRED, max(nearness.values(), default=0))
        for anchor, world in nearness.items():
            if world >= least:
                ties = self._outlines[anchor].ties[row] + in_detail(anchor.traits, piece)
                alike = float(likeness(world, ties))
                yield Kin(piece, anchor, alike, world >= KINDRED and alike >= LIKE_ENOUGH)

    def _in_season(self, scores: Array, anchor: Anchor | None = None) -> Array:
        if self.with_carols or (anchor and anchor.traits.is_for_christmas):
            return scores
        return np.where(self.pieces.style.among(Style.CHRISTMAS), -np.inf, scores)

    def _traits(self, rows: set[int]) -> list[tuple[int, Traits]]:
        found = traits_of(self.pieces.ids[list(rows)].tolist())
        return [(self.pieces.row_of(pk), piece) for pk, piece in found.items()]
