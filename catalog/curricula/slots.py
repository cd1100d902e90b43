"""The places in a draft that a piece is chosen for."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Self

from catalog.books.models import Book
from catalog.curricula.models import Item
from catalog.pieces.models import Piece


class Purpose(StrEnum):
    BOOK = "book"  # a piece or a stretch of the book that is followed
    EXAM = "exam"
    PREPARING = "preparing"  # for a piece of the exam
    SUPPLEMENT = "supplement"  # beside the book
    BREADTH = "breadth"


@dataclass(frozen=True)
class Slot:
    """It is stored with its item, so that a replacement serves the same end."""

    purpose: str
    level: int
    grade: str = ""  # on a method's ladder, as `faber:2a`
    progress: float = 0.5  # through the level or the book
    is_advent: bool = False
    is_in_style: bool = False  # of those that the brief asks for
    technique: str = ""
    place: int = 0  # in the exam's programme

    @classmethod
    def of(cls, item: Item) -> Self | None:
        return cls(**item.slot) if item.slot else None

    @property
    def level_and_grade(self) -> tuple[int, str]:
        return self.level, self.grade

    def item(self, piece: Piece | None, reason: str, book: Book | None, **fields: str) -> Item:
        return Item(piece=piece, reason=reason, book=book, slot=asdict(self), **fields)
