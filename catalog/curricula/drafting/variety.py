"""Keeping a draft from repeating itself, and carols to their season."""

from collections import Counter
from datetime import date

from catalog.naming.identity import slug
from catalog.naming.styles import Style
from catalog.pieces.models import Piece
from catalog.recommendations.titles import CHRISTMAS, read_title

RECENT = 6  # pieces


def is_a_carol(piece: Piece) -> bool:
    return piece.style == Style.CHRISTMAS or CHRISTMAS in read_title(piece.title).subjects


def is_advent(day: date | None) -> bool:
    """Whether a carol that is begun on this day is in time for Christmas, and not long before."""
    return bool(day and (11, 8) <= (day.month, day.day) <= (12, 18))


class Variety:
    """What a draft holds so far, and how much another piece would be more of the same."""

    def __init__(self) -> None:
        self.in_order: list[Piece] = []
        self.counts: Counter[tuple[str, object]] = Counter()
        self._tunes: set[int | str] = set()
        self._wholes: set[int | None] = set()

    def reserve(self, piece: Piece) -> None:
        """The piece stands somewhere in the draft, so its music is taken."""
        self._tunes |= _tunes_of(piece)
        self._wholes.add(piece.work_id)

    def add(self, piece: Piece) -> None:
        """The piece comes next."""
        self.reserve(piece)
        self.in_order.append(piece)
        self.counts.update(_traits_of(piece))

    def has_the_music_of(self, piece: Piece) -> bool:
        """As itself, as another arrangement of its tune, or as its whole work or a part of it."""
        is_within = piece.work_id in self._tunes or piece.pk in self._wholes
        return is_within or not self._tunes.isdisjoint(_tunes_of(piece))

    def would_be_a_third(self, piece: Piece) -> bool:
        """Whether the last two pieces have its form."""
        return bool(piece.form) and [each.form for each in self.in_order[-2:]] == [piece.form] * 2

    def sameness(self, piece: Piece) -> float:
        """In the units of a piece's worth."""
        cost = 0.25 * min(self.counts["composer", piece.composer_id], 3)
        cost += 0.5 * self.counts["title", piece.title]
        for back, other in enumerate(self.in_order[: -RECENT - 1 : -1], 1):
            shared = (
                0.7 * (bool(piece.form) and piece.form == other.form)
                + 0.4 * (piece.composer_id == other.composer_id)
                + 0.2 * (bool(piece.mood) and piece.mood == other.mood)
                + 0.15 * (piece.style == other.style)
            )
            cost += shared / back**0.5
        return cost


def _tunes_of(piece: Piece) -> set[int | str]:
    """One tune may stand under several composers. A title that names a form is no tune's."""
    named = {slug(piece.title)} if not piece.form or piece.is_arrangement else set()
    return {piece.tune_id or piece.pk, *named}


def _traits_of(piece: Piece) -> list[tuple[str, object]]:
    return [
        ("composer", piece.composer_id),
        ("gender", piece.composer.gender),
        ("era", piece.era),
        ("title", piece.title),
        ("carol", is_a_carol(piece)),
    ]
