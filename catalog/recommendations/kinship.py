"""The pieces that are most like some anchors."""

from dataclasses import dataclass

from django.db.models import Q

from catalog.recommendations.anchors import Anchor
from catalog.recommendations.choosing import Candidate, Wish, _likenesses
from inference.levels import LEVELS


@dataclass(frozen=True)
class Kin:
    piece: Candidate
    anchor: Anchor  # the one that it is most like
    likeness: float  # from 0 to 1
    is_kindred: bool  # it keeps to that anchor's world


def kin_of(anchors: list[Anchor], wanted: Q, limit: int = 60) -> list[Kin]:
    """Ranks the listed pieces that meet a condition by their likeness, the likest first."""
    found = _likenesses(Wish(0, tuple(LEVELS), anchors, wanted, with_duets=True), limit)
    kin = [
        Kin(piece, anchor, likeness, likeness > 0.5)
        for piece, (likeness, anchor) in found.items()
        if anchor
    ]
    return sorted(kin, key=lambda each: (-each.likeness, -each.piece.prominence))[:limit]
