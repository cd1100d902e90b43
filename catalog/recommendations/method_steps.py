"""Moving along a method's ladder, whose first books all lie within level 0."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from django.db.models import Q

from catalog.pieces.boards import Board, Grade
from catalog.pieces.conversion import is_placed_by_a_method, listed_at, listings_of, read_between
from catalog.pieces.models import Piece


@dataclass(frozen=True)
class Rungs:
    """Some neighbouring levels of one method."""

    method: Board
    grades: tuple[Grade, ...]

    @classmethod
    def of_piece(cls, piece: Piece) -> Self | None:
        """The level of its method book, if nothing else gives it one."""
        if not is_placed_by_a_method(piece):
            return None
        method, grades = listings_of(piece)[0]
        return cls(method, (grades[0],))

    def moved(self, rises: Iterable[int]) -> Self | None:
        """The levels that lie so many steps above the first. None if one is past the last book."""
        steps, place = self.method.steps, self._place(self.grades[0])
        places = sorted({max(place + rise, 0) for rise in rises})
        if places[-1] >= len(steps):
            return None
        return type(self)(self.method, tuple(steps[each] for each in places))

    def rise_to(self, piece: Piece) -> int | None:
        """How many steps the piece lies above the first, if it is in any method's books."""
        listed = dict(listings_of(piece))
        if grades := listed.get(self.method):
            place = max(map(self._place, grades))
        elif levels := [each[-1].level for board, each in listed.items() if board.is_method]:
            apart = [abs(step.level - max(levels)) for step in self.method.steps]
            place = apart.index(min(apart))
        else:
            return None
        return place - self._place(self.grades[0])

    def _place(self, grade: Grade) -> int:
        return max(n for n, step in enumerate(self.method.steps) if step.level <= grade.level)

    @property
    def levels(self) -> tuple[int, ...]:
        return tuple(sorted({level for grade in self.grades for level in grade.levels}))

    @property
    def in_its_books(self) -> Q:
        return listed_at(self.method, *self.grades)

    @property
    def condition(self) -> Q:
        """Holds for the pieces in these books, and for others that are converted to them."""
        return read_between(self.method, self.grades[0], self.grades[-1])
