"""The pieces nearest to one that a pianist knows, from its level to one above."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from pgvector.django import CosineDistance

from catalog.analyses.models import Analysis
from catalog.pieces.models import Piece
from catalog.pieces.queries import family_of, listed_pieces

HOW_MANY = 8
SAME_PIECE, CLEAR_MARGIN = 0.08, 0.05  # cosine distances


@dataclass(frozen=True)
class Suggestion:
    piece: Piece
    reason: str


def next_after_piece(piece: Piece, limit: int = HOW_MANY) -> list[Suggestion]:
    """A work that was analysed only in its movements stands at their mean."""
    analyses = list(
        Analysis.objects.filter(piece=piece) or Analysis.objects.filter(piece__parent=piece)
    )
    if piece.level is None or not analyses:
        return []
    encoder = analyses[0].encoder
    vector = np.mean([each.vector for each in analyses if each.encoder == encoder], axis=0)
    return [
        Suggestion(other, _reason(other, piece.level, piece))
        for other in _nearest(vector, encoder, piece.level, family_of(piece), limit)
    ]


def next_after_recording(
    analysis: Analysis, played: Piece | None = None, limit: int = HOW_MANY
) -> list[Suggestion]:
    level, excluded = analysis.whole_level, family_of(played) if played else ()
    return [
        Suggestion(other, _reason(other, level, played))
        for other in _nearest(analysis.vector, analysis.encoder, level, excluded, limit)
    ]


def recognise(analysis: Analysis) -> Piece | None:
    """The piece that a recording is of: very near it, and clearly nearer than any other work."""
    distance = CosineDistance("analysis__vector", analysis.vector)
    pieces = (
        listed_pieces()
        .filter(analysis__encoder=analysis.encoder)
        .annotate(distance=distance)
        .order_by("distance")
    )
    nearest = pieces.first()
    if not nearest or nearest.distance > SAME_PIECE:
        return None
    rival = pieces.exclude(pk__in=family_of(nearest)).first()
    return None if rival and rival.distance < nearest.distance + CLEAR_MARGIN else nearest


def _nearest(
    vector: ArrayLike, encoder: str, level: int, excluded: Iterable[int], limit: int
) -> list[Piece]:
    candidates = listed_pieces().filter(level__range=(level, level + 1), analysis__encoder=encoder)
    by_distance = candidates.exclude(pk__in=excluded).order_by(
        CosineDistance("analysis__vector", vector)
    )
    return list(by_distance[:limit])


def _reason(piece: Piece, level: int, known: Piece | None = None) -> str:
    step = "Same level" if piece.level == level else "A step up"
    if known and known.composer_id == piece.composer_id:
        return f"{step}, and more {piece.composer.surname}."
    if known and known.era != piece.era:
        return f"{step}: similar writing from another era."
    return f"{step}, with similar writing."
