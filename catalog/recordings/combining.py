"""One view of a piece from its several recordings."""

from statistics import median

import numpy as np
from django.db import transaction

from catalog.analyses.models import Analysis
from catalog.pieces.models import Piece
from catalog.pieces.settling import renditions, settle


@transaction.atomic
def combine_recordings(piece_id: int) -> None:
    """A piece with no analysis of its own takes its middle recording's, with the mean vector."""
    piece = Piece.objects.select_for_update().filter(pk=piece_id).first()
    if not piece:
        return
    Analysis.objects.filter(piece=piece, is_combined=True).delete()
    heard = list(renditions([piece]).order_by("level", "pk"))
    if heard and not Analysis.objects.filter(piece=piece).exists():
        middle = heard[(len(heard) - 1) // 2]
        vector = np.sum([each.vector for each in heard if each.encoder == middle.encoder], axis=0)
        combined = {
            "level": median(each.level for each in heard),
            "low": int(median(each.low for each in heard)),
            "high": int(median(each.high for each in heard) + 0.5),
            "chances": np.mean([each.chances for each in heard], axis=0).tolist(),
            "vector": vector / np.linalg.norm(vector),
        }
        own = ("doubts", "seconds", "explanation", "notes", "transcriber", "encoder", "head")
        Analysis.objects.create(
            piece=piece,
            is_combined=True,
            **combined,
            **{name: getattr(middle, name) for name in own},
        )
    settle([piece_id])
