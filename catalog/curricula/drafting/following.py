"""Following a book: its pieces in its order, and plain words for what is not known of it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from catalog.books.models import BookEntry
from catalog.books.queries import contents_of
from catalog.curricula.drafting.reasons import sentences
from catalog.curricula.drafting.stages import Spell, Stage
from catalog.curricula.drafting.stock import Stock, is_too_young
from catalog.curricula.drafting.variety import Variety, is_a_carol
from catalog.curricula.models import Item, Unit
from catalog.curricula.slots import Purpose, Slot
from catalog.pieces.models import Piece
from catalog.students.repertoire import Status

AS_THEY_COME = "These have no week of their own. Take each when you come to it in the book."
LANDMARKS = {  # by the share of a book, for one whose pages are not known
    1: "finish the book",
    0.75: "into its last quarter",
    0.5: "reach the middle",
    0.25: "through its first quarter",
}


@dataclass(frozen=True)
class Following:
    stage: Stage
    stock: Stock

    @cached_property
    def entries(self) -> list[BookEntry]:
        return list(contents_of(self.stage.book)) if self.stage.book else []

    def fills(self, spell: Spell) -> bool:
        """Whether the spell is in this book, and enough of its pieces are known to fill it."""
        return spell.stage == self.stage and len(self.entries) >= self.stage.weeks / 4

    @property
    def is_only_paced(self) -> bool:
        """Whether none of its pieces can be given a week."""
        return not self._spread

    @property
    def caveat(self) -> str:
        """What Gradus does not know of a book that it knows in part."""
        name, size, unplaced = self.stage.name, len(self.entries), len(self._unplaced)
        if self._is_complete:
            if not unplaced:
                return ""
            known = f"Gradus knows the pieces of {name}"
        else:
            known = f"Gradus knows {size} of the pieces of {name}"
            if not unplaced:
                return f"{known}, and the book may hold more."
        lacking = "their order" if unplaced == size else f"the places of {unplaced} of them"
        if self.stage.is_a_course:
            return f"{known}, but not {lacking}."
        return f"{known}, but not {lacking}. Those come by their levels."

    def items_for(self, spell: Spell, variety: Variety, is_advent: bool) -> tuple[list[Item], str]:
        """Returns the spell's part of the book, and a note of what is left out of it."""
        due = [entry for at, entry in self._spread if spell.start <= at < spell.end]
        items, note = self._items(due, variety, is_advent)
        if not (self._is_complete and due) or (self.stage.is_a_course and self._unplaced):
            why = "A little each week, in the book’s own order."
            items.insert(0, self._slot.item(None, why, self.stage.book, title=self._stretch(spell)))
        return items, note

    def unit_apart(self, variety: Variety, is_advent: bool) -> tuple[Unit, list[Item]] | None:
        """A lesson book's pieces whose place is unknown. To give them a week would invent one."""
        if not (self.stage.is_a_course and self._unplaced):
            return None
        items, note = self._items(self._unplaced, variety, is_advent)
        title = f"Along the way in {self.stage.name}"[:200]
        return Unit(title=title, notes=sentences(AS_THEY_COME, note)), items

    def _items(
        self, entries: list[BookEntry], variety: Variety, is_advent: bool
    ) -> tuple[list[Item], str]:
        items, left_out = [], []
        for entry in entries:
            if why := self._left_out(entry.piece, variety, is_advent):
                left_out.append(f"{entry.piece.title} ({why})")
            else:
                variety.reserve(entry.piece)
                items.append(self._slot.item(entry.piece, self._why(entry), self.stage.book))
        return items, f"Left out of the book: {'; '.join(left_out)}." if left_out else ""

    @property
    def _slot(self) -> Slot:
        return Slot(Purpose.BOOK, self.stage.level, self.stage.grade)

    @property
    def _is_complete(self) -> bool:
        return bool(self.stage.book and self.stage.book.is_complete)

    @cached_property
    def _last_page(self) -> int:
        """Of a lesson book that is paced by its pages, since some pieces have no place. Else 0."""
        pages = [entry.page for entry in self.entries if entry.has_a_place]
        is_paged = self.stage.is_a_course and self._is_complete and self._unplaced and all(pages)
        return max(filter(None, pages), default=0) if is_paged else 0

    @cached_property
    def _unplaced(self) -> list[BookEntry]:
        unplaced = [entry for entry in self.entries if not entry.has_a_place]
        return sorted(unplaced, key=lambda entry: entry.piece.difficulty or self.stage.level)

    @cached_property
    def _spread(self) -> list[tuple[float, BookEntry]]:
        """The pieces that get a week, each with its share of the way through the book."""
        placed = [entry for entry in self.entries if entry.has_a_place]
        if self._last_page:
            return [(((each.page or 0) - 0.5) / self._last_page, each) for each in placed]
        in_order = placed if self.stage.is_a_course else placed + self._unplaced
        return [((index + 0.5) / len(in_order), each) for index, each in enumerate(in_order)]

    @cached_property
    def _finished(self) -> set[int]:
        done = self.stock.standing.entries.filter(status__in=(Status.LEARNED, Status.REFUSED))
        return set(done.values_list("piece", flat=True))

    def _stretch(self, spell: Spell) -> str:
        if last := self._last_page:
            first, end = (math.floor(share * last + 0.5) for share in (spell.start, spell.end))
            return f"{self.stage.name}: pages {first + 1}–{max(end, first + 1)}"
        begun, reached = round(spell.start, 2), round(spell.end, 2)
        passed = (aim for share, aim in LANDMARKS.items() if begun < share <= reached)
        return f"{self.stage.name}: {next(passed, 'carry on' if begun else 'begin the book')}"

    def _left_out(self, piece: Piece, variety: Variety, is_advent: bool) -> str:
        if piece.pk in self._finished:
            return "done with"
        if is_a_carol(piece) and not (is_advent or self._is_for_christmas):
            return "keep it for December"
        if is_too_young(piece, self.stock.brief):
            return "a children’s song"
        if piece.span and piece.span > (self.stock.brief.span or piece.span):
            return "too wide for the hand"
        return "the plan has this music already" if variety.has_the_music_of(piece) else ""

    @cached_property
    def _is_for_christmas(self) -> bool:
        """A teacher who names a book of carols wants them."""
        return sum(is_a_carol(entry.piece) for entry in self.entries) > len(self.entries) / 2

    def _why(self, entry: BookEntry) -> str:
        page = f", page {entry.page}" if entry.page else ""
        is_named = entry.piece.arranged_in == self.stage.name
        return f"From {'the book that is followed' if is_named else self.stage.name}{page}."


def gaps_in(books: list[Following]) -> Iterator[str]:
    """Sentences on what Gradus does not know of the books."""
    if names := [book.stage.name for book in books if book.is_only_paced]:
        yield (
            f"Gradus does not know the order of the pieces in {' or in '.join(names)}, so the "
            "plan says only how far to get."
        )
    yield from (book.caveat for book in books if not book.is_only_paced)
