"""Where a curriculum's music is to be had: what to buy, what is free, and what is not known."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from django.db.models import prefetch_related_objects
from scipy.optimize import Bounds, LinearConstraint, milp

from catalog.books.lesson_books import lesson_book_in_words
from catalog.books.models import Book, BookEntry
from catalog.curricula.brief import Brief
from catalog.curricula.models import Item
from catalog.curricula.plan import Plan
from catalog.curricula.slots import Purpose, Slot
from catalog.pieces.conversion import grade_with_board
from catalog.pieces.copyright import is_public_domain
from catalog.pieces.models import Piece
from catalog.pieces.scores import imslp_page, imslp_search

MOST_SECONDS = 1  # for finding the fewest books


class Collection(NamedTuple):
    """A composer's own set or album. A shop may know it where Gradus knows no book."""

    composer_id: int
    title: str


class Volume(NamedTuple):
    key: str  # the book's, or the level of a lesson book that the catalogue lacks, as `faber:3a`
    book: Book | None
    pieces: list[Piece]
    is_followed: bool = False

    @property
    def title(self) -> str:
        return self.book.title if self.book else lesson_book_in_words(*grade_with_board(self.key))

    @property
    def details(self) -> str:
        """What a shop needs besides the title, as far as it is known."""
        if not (book := self.book):
            return ""
        return " · ".join(
            filter(None, (book.author, book.publisher, book.isbn and f"ISBN {book.isbn}"))
        )


class FreeScore(NamedTuple):
    piece: Piece
    imslp: str  # empty if the site's own library has it
    is_a_search: bool = False


@dataclass
class Sources:
    to_buy: list[Volume] = field(default_factory=list)
    owned: list[Volume] = field(default_factory=list)
    free: list[FreeScore] = field(default_factory=list)
    optional: list[Volume] = field(default_factory=list)  # a draft's, whose pieces are all free
    unknown: list[Item] = field(default_factory=list)

    @classmethod
    def of(cls, plan: Plan, *, for_the_pupil: bool = True) -> Self:
        """Each piece is named once: in a book that is had or needed, as free, or as neither.

        The books at the pupil's home count only `for_the_pupil`.
        """
        pieces, sources = list(dict.fromkeys(plan.pieces)), cls()
        prefetch_related_objects(pieces, "parent")  # for its page at IMSLP
        holders, books = _holders(pieces)
        followed = [item for item in plan.items if _is_followed(item)]
        books |= Book.objects.in_bulk({item.book_id for item in followed} - {None, *books})
        owned_keys = Brief.of(plan.curriculum).owned if for_the_pupil else []
        owned = {pk for pk, book in books.items() if book.key in owned_keys}
        course = {item.book_id for item in followed if item.book_id}
        drafted = {item.book_id for item in plan.items if item.book_id}
        unmet = [
            holders[p.pk] for p in pieces if not is_free(p) and not holders[p.pk] & (owned | course)
        ]
        needed = course | fewest_books(list(filter(None, unmet)), books, drafted)

        held: dict[int, list[Piece]] = {}
        for piece in pieces:
            if at_hand := holders[piece.pk] & (owned | needed):
                pk = max(at_hand, key=lambda pk: (pk in course, pk in owned, pk in drafted, -pk))
                held.setdefault(pk, []).append(piece)
            elif is_free(piece):
                sources.free.append(_free_score(piece))
        volumes = [_volume_followed(item, books, held) for item in followed]
        volumes += [Volume(books[pk].key, books[pk], held[pk]) for pk in held if pk not in course]
        for volume in {each.key: each for each in volumes if each.key}.values():
            (sources.owned if volume.key in owned_keys else sources.to_buy).append(volume)
        for pk in sorted((drafted & books.keys()) - held.keys()):
            its_own = [each.piece for each in sources.free if pk in holders[each.piece.pk]]
            if len(its_own) > 1:
                sources.optional.append(Volume(books[pk].key, books[pk], its_own))
        sources.unknown = _untraced(plan, holders)
        return sources

    @property
    def to_ask_for(self) -> list[tuple[str, list[Item]]]:
        """The items with no known source, those of one collection together under its title."""
        groups: dict[Collection | Item, list[Item]] = defaultdict(list)
        for item in self.unknown:
            groups[(item.piece and collection_of(item.piece)) or item].append(item)
        return [
            (key.title if isinstance(key, Collection) else "", items)
            for key, items in groups.items()
        ]


def collection_of(piece: Piece) -> Collection | None:
    """An arrangement has none: its collection is the film or the game that its tune comes from."""
    has_one = piece.collection and not piece.is_arrangement
    return Collection(piece.composer_id, piece.collection) if has_one else None


def is_free(piece: Piece) -> bool:
    return piece.has_score or is_public_domain(piece)


def fewest_books(needs: list[set[int]], books: dict[int, Book], liked: set[int]) -> set[int]:
    """The smallest set that has one of the books of each need.

    Among equals it takes those that are `liked`, and then those that have an ISBN.
    """
    chosen = {pk for need in needs if len(need) == 1 for pk in need}
    if not (needs := [need for need in needs if not need & chosen]):
        return chosen
    ids = sorted(set().union(*needs))
    costs = [1 - (2 * (pk in liked) + bool(books[pk].isbn)) / (4 * len(ids)) for pk in ids]
    covering = LinearConstraint([[pk in need for pk in ids] for need in needs], lb=1)
    options = {"time_limit": MOST_SECONDS}
    found = milp(costs, constraints=covering, integrality=1, bounds=Bounds(0, 1), options=options)
    if found.x is None:
        return chosen | {min(need) for need in needs}
    return chosen | {pk for pk, share in zip(ids, found.x, strict=True) if share > 0.5}


def _holders(pieces: list[Piece]) -> tuple[dict[int, set[int]], dict[int, Book]]:
    """The ids of each piece's books, and the books. One that has a whole work has its movements."""
    wholes = {piece.work_id for piece in pieces if piece.work_id}
    entries = BookEntry.objects.filter(piece__in={piece.pk for piece in pieces} | wholes)
    own, books = defaultdict(set), {}
    for entry in entries.select_related("book"):
        own[entry.piece_id].add(entry.book_id)
        books[entry.book_id] = entry.book
    return {piece.pk: own[piece.pk] | own[piece.work_id or 0] for piece in pieces}, books


def _is_followed(item: Item) -> bool:
    return bool((slot := Slot.of(item)) and slot.purpose == Purpose.BOOK)


def _volume_followed(item: Item, books: dict[int, Book], held: dict[int, list[Piece]]) -> Volume:
    if book := books.get(item.book_id or 0):
        return Volume(book.key, book, held.get(book.pk, []), is_followed=True)
    return Volume(item.slot["grade"], None, [], is_followed=True)


def _untraced(plan: Plan, holders: dict[int, set[int]]) -> list[Item]:
    firsts: dict[Piece | str, Item] = {}
    for item in plan.items:
        piece = item.piece
        if not (holders[piece.pk] or is_free(piece) if piece else _is_followed(item)):
            firsts.setdefault(piece or item.own_words, item)
    return list(firsts.values())


def _free_score(piece: Piece) -> FreeScore:
    if piece.has_score:
        return FreeScore(piece, "")
    page = imslp_page(piece)
    return FreeScore(piece, page or imslp_search(piece), not page)
