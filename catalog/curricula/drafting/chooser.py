"""Filling a draft's slots with pieces, one after another."""

from copy import copy, deepcopy
from dataclasses import replace
from itertools import islice
from typing import Self

from django.db.models import Q
from django.utils.text import capfirst

from catalog.analyses.skills import SKILLS
from catalog.analyses.techniques import Degree
from catalog.books.models import Book, BookEntry
from catalog.curricula.check import FEW_WOMEN
from catalog.curricula.drafting.reasons import (
    described,
    listed_by,
    printed_in,
    sentences,
    technique_in,
)
from catalog.curricula.drafting.stock import Stock
from catalog.curricula.drafting.techniques import Training
from catalog.curricula.drafting.variety import Variety
from catalog.curricula.models import Item
from catalog.curricula.slots import Purpose, Slot
from catalog.curricula.sources import Collection, collection_of
from catalog.pieces.models import Composer, Piece
from catalog.recommendations.anchors import anchors_of
from catalog.recommendations.kinship import kin_of
from catalog.recommendations.reasons import what_they_share
from inference.levels import LEVELS

SHORTLIST = 300
NEARLY_THROUGH = 0.8  # a level
# What these add to a piece's worth:
OWNED, ON_THE_SHELF, OPENED, FREE, UNTRACED, NAMELESS = 2.4, 2.1, 1.5, 1.2, -0.1, -2.5
A_COMPANION = 0.3  # for each of up to two other pieces that its collection could give
IN_STYLE, LIKENESS = 3.6, 2.5


class Chooser:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.brief = stock, stock.brief
        self.variety, self.training = Variety(), Training(stock.brief.techniques)
        self.shelf = set(stock.owned)  # the ids of the books that the pupil will have
        self.programme: dict[int, Piece] = {}  # of the exam, by place
        self.is_closed = False  # nothing more is to be bought, but for a style that is wanted
        self._opened: set[int | Collection] = set()  # what else a piece has been taken from

    def with_shelf(self, shelf: set[int], *, is_closed: bool = False) -> Self:
        """A copy, which can fill slots and leave this one as it is."""
        other = copy(self)
        other.variety, other.training = deepcopy((self.variety, self.training))
        other.shelf, other.is_closed, other._opened = shelf, is_closed, set(self._opened)
        return other

    def note(self, item: Item) -> None:
        """The item comes next, whoever chose it."""
        if item.piece:
            self.variety.add(item.piece)
        if slot := Slot.of(item):
            self.training.note(slot.technique, item.piece)
        if item.book_id:
            self._opened.add(item.book_id)
        elif item.piece and (collection := collection_of(item.piece)):
            self._opened.add(collection)

    def fill(self, slot: Slot) -> Item | None:
        """Finds a piece for the slot's own end, or failing that, any piece of its level."""
        plain = Purpose.SUPPLEMENT if self.brief.follows_a_book else Purpose.BREADTH
        item = self.fill_exactly(slot)
        self.training.note(slot.technique, None)
        if not item and (slot.technique or slot.purpose == Purpose.PREPARING):
            item = self.fill_exactly(replace(slot, technique="", purpose=plain))
        return item

    def fill_exactly(self, slot: Slot) -> Item | None:
        goal = self.programme.get(slot.place) if slot.purpose == Purpose.PREPARING else None
        ranked = sorted(self._within_reach(slot), key=lambda piece: -self._appeal(piece, slot))
        shortlist = list(islice((p for p in ranked if self._fits(p, slot, goal)), SHORTLIST))
        likeness = _likeness_to(goal, shortlist) if goal else {}
        if slot.purpose == Purpose.PREPARING:
            shortlist = [piece for piece in shortlist if piece.pk in likeness]
        if not shortlist:
            return None
        piece = max(
            shortlist, key=lambda p: self._merit(p, slot) + LIKENESS * likeness.get(p.pk, 0)
        )
        return self.item_for(slot, piece, self._why(piece, slot, goal))

    def item_for(self, slot: Slot, piece: Piece, why: str, **fields: str) -> Item:
        entry = self.entry_of(piece)
        book = self.stock.books[entry.book_id] if entry else None
        where = printed_in(piece, book, entry.page if entry else None)
        return slot.item(piece, sentences(why, where), book, **fields)

    def entry_of(self, piece: Piece) -> BookEntry | None:
        """Its place in the handiest book. A free piece is taken from no book but one in use."""
        entries = self.stock.entries[piece.pk]
        best = max(entries, key=lambda entry: self._handiness(entry.book_id), default=None)
        return (
            best
            if best and (self._handiness(best.book_id) or piece.pk not in self.stock.free)
            else None
        )

    def convenience(self, piece: Piece) -> float:
        """How little trouble it is to get the score."""
        books = [self._handiness(entry.book_id) for entry in self.stock.entries[piece.pk]]
        if piece.pk in self.stock.free:
            return max([FREE + 0.2 * piece.has_score, *books])
        if books:
            return max(books)
        if not (collection := collection_of(piece)):
            return NAMELESS if piece.is_arrangement and not piece.arranger else UNTRACED
        if collection in self._opened:
            return OPENED
        return UNTRACED + A_COMPANION * min(len(self.stock.collections[collection]) - 1, 2)

    def is_at_hand(self, piece: Piece) -> bool:
        return piece.pk in self.stock.free or self._is_on_the_shelf(piece)

    def _can_get(self, piece: Piece) -> bool:
        """Whether it keeps within what may be bought."""
        if self.brief.keeps_to_its_books:
            return self.is_at_hand(piece)
        return not self.is_closed or piece.style in self.brief.styles or self.is_at_hand(piece)

    def _is_on_the_shelf(self, piece: Piece) -> bool:
        return any(entry.book_id in self.shelf for entry in self.stock.entries[piece.pk])

    def _handiness(self, book: int) -> float:
        if book in self.shelf:
            return OWNED if book in self.stock.owned else ON_THE_SHELF
        return OPENED if book in self._opened else 0

    def _within_reach(self, slot: Slot) -> list[Piece]:
        """Beside a book, what is on the shelf comes before what is free."""
        pieces = self.stock.at(slot)
        if slot.is_in_style and self.brief.styles and not slot.grade:  # some styles are scarce
            level = slot.level + (1 if slot.progress > NEARLY_THROUGH else -1)
            near = self.stock.at(replace(slot, level=level)) if level in LEVELS else []
            pieces = pieces + [each for each in near if each.style in self.brief.styles]
        shelved = [piece for piece in pieces if self._is_on_the_shelf(piece)]
        if shelved and slot.purpose == Purpose.SUPPLEMENT and not slot.technique:
            return shelved
        return list(filter(self._can_get, pieces))

    def _fits(self, piece: Piece, slot: Slot, goal: Piece | None) -> bool:
        return (
            self.training.admits(piece, slot.technique)
            and self.stock.is_in_season(piece, slot)
            and not (goal and (piece.difficulty or 0) >= (goal.difficulty or slot.level + 1))
            and not self.variety.would_be_a_third(piece)
            and not self.variety.has_the_music_of(piece)
        )

    def _appeal(self, piece: Piece, slot: Slot) -> float:
        is_wanted = slot.is_in_style and self.stock.is_to_their_taste(piece)
        in_style = IN_STYLE * is_wanted * (1 if piece.style in self.brief.styles else 0.7)
        return self.stock.worth[piece.pk] + self.convenience(piece) + in_style

    def _merit(self, piece: Piece, slot: Slot) -> float:
        counts, chosen = self.variety.counts, len(self.variety.in_order)
        merit = self._appeal(piece, slot) - self.variety.sameness(piece)
        merit += 1.5 * (piece.pk in self.stock.carols) * (not counts["carol", True])
        if slot.technique:
            merit += 1.2 * (piece.technique_marks[slot.technique]["degree"] > Degree.SLIGHT)
            merit -= 1.5 * len(self.training.awaited.intersection(piece.techniques))
        merit -= 4 * self._pages_off(piece, slot)
        if slot.purpose == Purpose.SUPPLEMENT:
            return merit
        is_a_first = slot.technique and slot.technique not in self.training.reached
        aim = slot.level - 0.5 + (0 if is_a_first else slot.progress)
        merit -= (2 if slot.technique else 0.6) * abs((piece.difficulty or 0) - aim)
        if not slot.is_in_style and slot.purpose == Purpose.BREADTH:
            due = (chosen + 1) * self.brief.eras.get(piece.era, 0) / sum(self.brief.eras.values())
            merit += 0.5 * max(-2, min(due - counts["era", piece.era], 2))
        woman = Composer.Gender.WOMAN
        are_few = counts["gender", woman] < FEW_WOMEN * chosen
        return merit + 0.4 * (are_few and piece.composer.gender == woman)

    def _pages_off(self, piece: Piece, slot: Slot) -> float:
        """A method's book grows harder page by page, so the pupil should be about that far."""
        entry = self.entry_of(piece)
        if not (entry and entry.page and self.stock.books[entry.book_id].kind == Book.Kind.METHOD):
            return 0.15
        return abs(entry.page / self.stock.last_pages[entry.book_id] - slot.progress)

    def _why(self, piece: Piece, slot: Slot, goal: Piece | None) -> str:
        what = described(piece, slot.technique)
        if goal:
            shared = what_they_share(goal, piece) or what
            return f"An easier step towards {goal.composer.surname}’s {goal.title}: {shared}."
        if slot.technique:
            trains = technique_in(piece, slot.technique)
            is_a_first = slot.technique not in self.training.reached
            return f"{'To introduce' if is_a_first else 'To go further with'} {trains}: {what}."
        if piece.pk in self.stock.carols:
            return "For Christmas."
        if skills := [SKILLS[each].lower() for each in self.brief.skills if each in piece.skills]:
            return f"For {skills[0]}: {what}."
        if self.stock.is_to_their_taste(piece):
            is_near = self.brief.styles and piece.style not in self.brief.styles
            return f"{'Near to' if is_near else 'To'} the pupil’s taste: {what}."
        if slot.purpose == Purpose.SUPPLEMENT:
            return f"Beside the book: {what}."
        why = f"For a change: {what}." if self.brief.styles else f"{capfirst(what)}."
        return sentences(why, listed_by(piece, self.brief.board))


def _likeness_to(goal: Piece, pieces: list[Piece]) -> dict[int, float]:
    """Of those that keep to its world, or where none does, of those that have its mood."""
    kin = kin_of(anchors_of([goal]), Q(pk__in=[piece.pk for piece in pieces]), len(pieces) or 1)
    near = [each for each in kin if each.is_kindred]
    near = near or [each for each in kin if goal.mood and each.piece.mood == goal.mood]
    return {each.piece.pk: each.likeness for each in near}
