"""Saying why a piece is in a draft. A reason stays true when other items move or go."""

from catalog.analyses.techniques import Degree
from catalog.books.models import Book
from catalog.editing.techniques import techniques_in_row
from catalog.naming.styles import Style
from catalog.naming.techniques import in_a_sentence, in_hand
from catalog.pieces.models import Piece

_NOUNS: dict[str, str] = {
    Style.STUDY: "study",
    Style.TEACHING: "teaching piece",
    Style.MINIMALIST: "minimalist piece",
    Style.JAZZ: "piece in a jazz style",
    Style.RAGTIME: "rag",
    Style.LATIN: "Latin piece",
    Style.POP: "pop number",
    Style.FILM: "tune from the screen",
    Style.MUSICALS: "show tune",
    Style.GAMES: "piece from a game",
    Style.FOLK: "folk tune",
    Style.HYMN: "hymn or spiritual",
    Style.CHRISTMAS: "Christmas piece",
}
_WORKS_IN_MOVEMENTS = ("Sonata", "Sonatina", "Concerto", "Suite")


def described(piece: Piece, besides: str = "") -> str:
    """As in "a lively Baroque dance, with scales in the right hand"."""
    form = piece.form.lower() or "piece"
    form += " movement" if piece.form in _WORKS_IN_MOVEMENTS and piece.work_id else ""
    form = "set of variations" if form == "variations" else form
    era = piece.era.lower() if piece.era == "Modern" else piece.era
    noun = _NOUNS.get(piece.style) or (
        "classical theme" if piece.is_arrangement else f"{era} {form}"
    )
    words = f"{piece.mood} {noun.strip()}".strip()
    marks = [m for m in techniques_in_row(piece) if m.degree > Degree.SLIGHT and m.name != besides]
    trains = f", with {technique_in(piece, marks[0].name)}" if marks else ""
    return f"{'an' if words[0] in 'aeéiou' else 'a'} {words}{trains}"


def technique_in(piece: Piece, name: str) -> str:
    return in_a_sentence(name) + in_hand(piece.technique_marks[name]["hand"])


def printed_in(piece: Piece, book: Book | None, page: int | None) -> str:
    """A sentence, unless the piece's name says as much."""
    if not book or (book.title == piece.arranged_in and not page):
        return ""
    return f"In {book}{f', page {page}' if page else ''}."


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
