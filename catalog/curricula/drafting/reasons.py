"""Saying why a piece is in a draft. A reason stays true when other items move or go."""

import re

from catalog.analyses.techniques import Degree
from catalog.books.models import Book
from catalog.editing.techniques import techniques_in_row
from catalog.naming.techniques import in_a_sentence, in_hand
from catalog.pieces.boards import EXAM_BOARDS
from catalog.pieces.conversion import listings_of
from catalog.pieces.models import Piece
from catalog.recommendations.phrases import kind_of
from catalog.recommendations.traits import Traits

_TELLING = ("title", "era", "style", "mood", "form", "collection", "is_arrangement")


def described(piece: Piece, besides: str = "") -> str:
    """As in "a lively Baroque dance, with scales in the right hand"."""
    labels = {name: getattr(piece, name) for name in _TELLING}
    marks = [m for m in techniques_in_row(piece) if m.degree > Degree.SLIGHT and m.name != besides]
    trains = f", with {technique_in(piece, marks[0].name)}" if marks else ""
    return kind_of(Traits(**labels), with_mood=True) + trains


def listed_by(piece: Piece, own_board: str) -> str:
    """A sentence on who teaches it: the teacher's own board, or else how many do."""
    boards = {board: grades for board, grades in listings_of(piece) if board in EXAM_BOARDS}
    for board, grades in boards.items():
        if board.key == own_board:
            return f"{board} has listed it at {grades[0].name}."
    return f"It has been listed by {len(boards)} boards." if len(boards) > 1 else ""


def technique_in(piece: Piece, name: str) -> str:
    return in_a_sentence(name) + in_hand(piece.technique_marks[name]["hand"])


def printed_in(piece: Piece, book: Book | None, page: int | None) -> str:
    """A sentence with what the piece's name does not say already."""
    if not book:
        return ""
    if book.title == piece.arranged_in:
        return f"On page {page}." if page else ""
    if book.title == piece.title:
        return "It is published on its own."
    where = f"{book}, page {page}" if page else book
    return f"Play it from {where}, which has it too." if piece.arranged_in else f"In {where}."


def sentences(*parts: str) -> str:
    """A title that ends a sentence, as "Oliver!" may, brings its own stop."""
    return " ".join(re.sub(r"(?<=[.!?])\.$", "", part) for part in parts if part)
