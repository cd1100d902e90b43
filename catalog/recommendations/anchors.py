"""What next pieces follow from: a piece, a recording, or a style or mood that somebody likes."""

from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Q

from catalog.analyses.models import Analysis
from catalog.analyses.techniques import marks_of
from catalog.pieces.models import Piece
from catalog.recommendations.traits import Traits, traits_of
from inference.notes import Array


@dataclass(frozen=True, eq=False)
class Anchor:
    traits: Traits
    piece: Piece | None = None
    vector: Array | None = None
    encoder: str = ""
    taste: int = 0  # anchors of one world have one number
    share: float = 1  # of a list, that their taste gets beside the others
    clue: str = ""  # in words, if it is only a guess at what a recording is

    @property
    def is_a_liking(self) -> bool:
        """Whether it is only a style, an era or a mood."""
        return not self.piece and self.vector is None


def anchors_of(pieces: list[Piece]) -> list[Anchor]:
    """Make an anchor of each piece.

    A work that was analysed only in its movements stands at their mean.
    """
    if not pieces:
        return []
    traits = traits_of(piece.pk for piece in pieces)
    analysed = Piece.objects.filter(Q(pk__in=traits) | Q(parent__in=traits, is_arrangement=False))
    analyses = Analysis.objects.filter(piece__in=analysed).order_by("pk")
    rows = list(analyses.values_list("piece", "piece__parent", "encoder", "vector"))
    anchors = []
    for piece in pieces:
        own = [row for row in rows if row[0] == piece.pk] or [
            row for row in rows if row[1] == piece.pk
        ]
        vectors = [vector for *_, encoder, vector in own if encoder == own[0][2]]
        vector, encoder = (np.mean(vectors, axis=0), own[0][2]) if own else (None, "")
        anchors.append(Anchor(traits[piece.pk], piece, vector, encoder))
    return anchors


def anchor_of_recording(analysis: Analysis, piece: Piece | None) -> Anchor:
    """What was heard in it, with the labels of its piece if that is known."""
    marks = marks_of(analysis.findings.techniques, {})
    heard = replace(
        traits_of([piece.pk])[piece.pk] if piece else Traits(),
        span=int(analysis.findings.measures["span"]),
        seconds=None,  # it may be an excerpt
        techniques=[mark.name for mark in marks],
        technique_marks={mark.name: mark.as_stored() for mark in marks},
    )
    return Anchor(heard, piece, analysis.vector, analysis.encoder)
