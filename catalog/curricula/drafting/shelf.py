"""Choosing the few books that a draft takes its pieces from."""

from collections import defaultdict
from collections.abc import Iterable

from catalog.books.lesson_books import is_a_lesson_book
from catalog.books.models import Book
from catalog.curricula.brief import Brief
from catalog.curricula.drafting.stock import Stock
from catalog.curricula.slots import Purpose, Slot
from catalog.pieces.models import Piece

FEW, SUPPLEMENTARY = 3, 2  # books, where the brief names no number: without a book, and beside one
WORTH_BUYING = 4  # a book's gain, which is about 1.5 for each slot that it fills
A_NEW_LEVEL = 1.5  # times the gain, so that no level is left without a book
NEEDS_TWO = 8  # slots, which would be dull from one book

Served = dict[int, float]  # by a slot's index: how well it is filled


def most_to_buy(brief: Brief, slots: list[Slot]) -> int:
    if brief.most_books is not None:
        return brief.most_books
    levels = {slot.level_and_grade for slot in slots}
    return max(SUPPLEMENTARY if brief.follows_a_book else FEW, len(levels))


def fill_shelf(stock: Stock, slots: list[Slot], bought: Iterable[int]) -> set[int]:
    """Returns the ids of the books that are owned, those `bought` already, and the best others.

    Each next book is the one that adds most to how well the slots can be filled.
    """
    has_no_choice = stock.brief.keeps_to_its_books
    least = min(1.5, len(slots) / 2) if has_no_choice else WORTH_BUYING
    slots = [slot for slot in slots if has_no_choice or slot.purpose != Purpose.PREPARING]
    contents = _contents(stock, slots)
    shelf = {*stock.owned, *bought} - stock.followed
    served: Served = dict.fromkeys(range(len(slots)), 0)
    for book in sorted(shelf & contents.keys()):
        served |= _served(stock, slots, contents[book], served)
    while len(shelf - stock.owned) < most_to_buy(stock.brief, slots):
        offers = {
            book: _served(stock, slots, pieces, served)
            for book, pieces in contents.items()
            if book not in shelf and not is_a_lesson_book(stock.books[book])
        }
        covered = {slots[index].level_and_grade for index, value in served.items() if value}
        gains = {
            book: sum(value - served[index] for index, value in offer.items())
            * _appeal(stock.books[book], contents[book], stock.brief)
            * (1 if contents[book].keys() <= covered else A_NEW_LEVEL)
            for book, offer in offers.items()
        }
        best = max(sorted(gains), key=gains.__getitem__, default=None)
        if best and gains[best] >= least:
            shelf.add(best)
            served |= offers[best]
        elif len(shelf & contents.keys()) == 1 and len(slots) >= NEEDS_TWO and any(served.values()):
            served = dict.fromkeys(served, 0)
        else:
            break
    return shelf


Contents = dict[tuple[int, str], list[Piece]]  # of a book, by level and grade


def _contents(stock: Stock, slots: list[Slot]) -> dict[int, Contents]:
    contents: dict[int, Contents] = defaultdict(lambda: defaultdict(list))
    for key, slot in {slot.level_and_grade: slot for slot in slots}.items():
        for piece in stock.at(slot):
            for entry in stock.entries[piece.pk]:
                contents[entry.book_id][key].append(piece)
    return dict(contents)


def _served(stock: Stock, slots: list[Slot], contents: Contents, before: Served) -> Served:
    """The slots that the book would fill better than they are, each with a piece of its own."""
    served, used = {}, set()
    for index in sorted(before, key=lambda index: (before[index], not slots[index].is_in_style)):
        slot = slots[index]
        values = {
            piece.pk: _value(stock, slot, piece)
            for piece in contents.get(slot.level_and_grade, ())
            if piece.pk not in used and stock.is_in_season(piece, slot)
        }
        best = max(values, key=values.__getitem__, default=None)
        if best and values[best] > before[index] + 0.3:
            served[index] = values[best]
            used.add(best)
    return served


def _value(stock: Stock, slot: Slot, piece: Piece) -> float:
    """A book does less for a pupil where its piece can be had for nothing."""
    is_wanted = slot.is_in_style and stock.is_to_their_taste(piece)
    value = 1 + 0.5 * stock.worth[piece.pk] + (slot.technique in piece.techniques)
    value += is_wanted * (2 if piece.style in stock.brief.styles else 1)
    return value * (0.6 if piece.pk in stock.free else 1)


def _appeal(book: Book, contents: Contents, brief: Brief) -> float:
    """A book is better for being of their own method or board, varied, and well known to us."""
    pieces = [piece for each in contents.values() for piece in each]
    kinds = len({(piece.era, piece.style) for piece in pieces})
    is_theirs = book.board and book.board in (brief.method, brief.board)
    is_another_exams = book.kind == Book.Kind.EXAM and not is_theirs
    is_for_adults = book.board.endswith("_adult")
    return (
        (1 + 0.04 * min(kinds, 6))
        * (1.4 if is_theirs else 1)
        * (0.8 if is_another_exams else 1)
        * (1.1 if book.is_complete else 1)
        * (0.5 if is_for_adults and brief.audience != "adult" else 1)
    )
