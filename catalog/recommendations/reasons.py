"""Saying what two pieces share."""

from catalog.naming.techniques import in_a_sentence
from catalog.pieces.models import Piece


def what_they_share(known: Piece, piece: Piece) -> str:
    """Words for `piece`, such as "more Chopin", with no capital or stop. Perhaps none."""
    if shared := [name for name in piece.techniques if name in known.techniques]:
        return f"the same {in_a_sentence(shared[0])}"
    return f"more {piece.composer.surname}" if known.composer_id == piece.composer_id else ""
