"""What next pieces follow from: pieces and recordings that a pianist likes."""

from dataclasses import dataclass

import numpy as np

from catalog.analyses.models import Analysis
from catalog.pieces.models import Piece
from inference.notes import Array

MOST_ANCHORS = 3


@dataclass(frozen=True)
class Anchor:
    """Something that the pianist likes: a piece, a recording's vector, or both."""

    piece: Piece | None
    vector: Array | None = None
    encoder: str = ""
    techniques: tuple[str, ...] = ()  # of a recording


def anchors_of(pieces: list[Piece]) -> list[Anchor]:
    """Make anchors of the first few pieces.

    A work that was analysed only in its movements stands at their mean.
    """
    pieces = pieces[:MOST_ANCHORS]
    columns = ("piece", "piece__parent", "encoder", "vector")
    movements = Analysis.objects.filter(piece__parent__in=pieces, piece__is_arrangement=False)
    rows = [
        *Analysis.objects.filter(piece__in=pieces).values_list(*columns),
        *movements.values_list(*columns),
    ]
    anchors = []
    for piece in pieces:
        own = [row for row in rows if row[0] == piece.pk] or [
            row for row in rows if row[1] == piece.pk
        ]
        vectors = [vector for *_, encoder, vector in own if encoder == own[0][2]]
        anchors.append(Anchor(piece, np.mean(vectors, axis=0), own[0][2]) if own else Anchor(piece))
    return anchors
