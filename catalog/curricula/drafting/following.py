"""Following a book: its pieces in its order, and plain words for what is not known of it."""

import math
from dataclasses import dataclass
from functools import cached_property

from catalog.books.models import BookEntry
from catalog.books.queries import contents_of
from catalog.curricula.drafting.reasons import printed_in, sentences
from catalog.curricula.drafting.stages import Spell, Stage
from catalog.curricula.drafting.stock import Stock, is_too_young
from catalog.curricula.drafting.variety import Variety, is_a_carol
from catalog.curricula.models import Item
from catalog.curricula.slots import Purpose, Slot
from catalog.pieces.models import Piece
from catalog.students.repertoire import Status

TAKE_AS_IT_COMES = "Gradus does not know where it stands, so take it when you come to it."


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
    def caveat(self) -> str:
        """What Gradus does not know of the book."""
        name, size, unplaced = self.stage.name, len(self.entries), len(self._unplaced)
        if not size:
            return f"Gradus does not know the contents of {name}, so it only paces the book."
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
            return f"{known}, but not {lacking}. Keep to the book’s own order."
        return f"{known}, but not {lacking}. Those stand here by their levels."

    def items_for(self, spell: Spell, variety: Variety, is_advent: bool) -> tuple[list[Item], str]:
        """Returns the spell's part of the book, and a note of what is left out of it."""
        slot, book = Slot(Purpose.BOOK, self.stage.level, self.stage.grade), self.stage.book
        due = [entry for at, entry in self._spread if spell.start <= at < spell.end]
        items, left_out = [], []
        if not (self._is_complete and due) or (self.stage.is_a_course and self._unplaced):
            why = "Go on in the book’s own order, with whatever it teaches on these pages."
            items.append(slot.item(None, why, book, title=self._stretch(spell)))
        for entry in due:
            if why := self._left_out(entry.piece, variety, is_advent):
                left_out.append(f"{entry.piece.title} ({why})")
            else:
                variety.reserve(entry.piece)
                items.append(slot.item(entry.piece, self._why(entry), book))
        return items, f"Left out of the book: {'; '.join(left_out)}." if left_out else ""

    @property
    def _is_complete(self) -> bool:
        return bool(self.stage.book and self.stage.book.is_complete)

    @cached_property
    def _last_page(self) -> int:
        """0 unless the contents are whole, and every piece that has a place has a page."""
        pages = [entry.page for entry in self.entries if _has_a_place(entry)]
        return max(filter(None, pages), default=0) if all(pages) and self._is_complete else 0

    @cached_property
    def _unplaced(self) -> list[BookEntry]:
        unplaced = [entry for entry in self.entries if not _has_a_place(entry)]
        return sorted(unplaced, key=lambda entry: entry.piece.difficulty or self.stage.level)

    @cached_property
    def _spread(self) -> list[tuple[float, BookEntry]]:
        """Each piece with its share of the way through the book.

        Those whose place is unknown go where the others leave room.
        """
        size, placed = len(self.entries), list(filter(_has_a_place, self.entries))
        if self._last_page and self._unplaced:
            spread = [(((each.page or 0) - 0.5) / self._last_page, each) for each in placed]
        else:
            spread = [((index + 0.5) / size, each) for index, each in enumerate(placed)]
        room = sorted(set(range(size)) - {int(at * size) for at, _ in spread})
        spread += [((room[index] + 0.5) / size, each) for index, each in enumerate(self._unplaced)]
        return sorted(spread, key=lambda each: each[0])

    @cached_property
    def _finished(self) -> set[int]:
        done = self.stock.standing.entries.filter(status__in=(Status.LEARNED, Status.REFUSED))
        return set(done.values_list("piece", flat=True))

    def _stretch(self, spell: Spell) -> str:
        if last := self._last_page if self._unplaced else 0:
            first, end = (math.floor(share * last + 0.5) for share in (spell.start, spell.end))
            return f"{self.stage.name}: pages {first + 1}–{max(end, first + 1)}"
        first, end = (round(100 * share) for share in (spell.start, spell.end))
        to = "to the end" if end == 100 else f"to about {5 * round(end / 5) or end}% of the way"
        return f"{self.stage.name}: {'on' if first else 'from the start'} {to}"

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
        where = printed_in(entry.piece, self.stage.book, entry.page)
        if _has_a_place(entry):
            return sentences("In the book’s order.", where)
        return sentences(
            where or "In the book that is followed.", TAKE_AS_IT_COMES * self.stage.is_a_course
        )


def _has_a_place(entry: BookEntry) -> bool:
    return entry.position is not None or entry.page is not None
