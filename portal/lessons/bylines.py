"""What stands under a piece's title at home: who wrote it, and where the family finds it."""

from catalog.books.models import BookEntry
from catalog.lessons.models import LessonEntry
from catalog.pieces.models import Piece
from catalog.pieces.visibility import hidden_among
from catalog.studio.models import Pupil


def bylines_of(pupil: Pupil, entries: list[LessonEntry]) -> dict[LessonEntry, str]:
    """Empty for an entry that has no public piece."""
    pieces = [each.work.piece for each in entries if each.work.piece]
    in_own_books = BookEntry.objects.filter(piece__in=pieces, book__in=pupil.student.books.all())
    # Of several places the last stays, which is one with a page if there is any.
    places = {e.piece_id: e for e in in_own_books.select_related("book").order_by("-page", "pk")}
    hidden = hidden_among(pieces)
    lines = {p: _byline(p, places.get(p.pk)) for p in pieces if p.pk not in hidden}
    return {each: lines.get(each.work.piece, "") if each.work.piece else "" for each in entries}


def _byline(piece: Piece, place: BookEntry | None) -> str:
    where = piece.version
    if place:
        where = f"in {place.book}, page {place.page}" if place.page else f"in {place.book}"
    return " · ".join(filter(None, (piece.composer.name, where)))
