"""Saying why a piece is suggested, from facts that we hold, and not twice in the same words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Self

from catalog.books.models import Book
from catalog.naming.identity import slug
from catalog.naming.styles import Style
from catalog.pieces.boards import SHOPS
from catalog.pieces.conversion import grade_with_board, listings_of
from catalog.pieces.list_names import list_label
from catalog.pieces.models import Piece
from catalog.recommendations import phrases
from catalog.recommendations.anchors import Anchor
from catalog.recommendations.columns import series_of
from catalog.recommendations.kinship import Kin
from catalog.recommendations.method_steps import Rungs
from catalog.recommendations.traits import Traits, traits_of
from catalog.syllabuses.models import Syllabus

# The places that a phrase drops among the true ones each time that a list uses it, or the whole.
WORN, REPEATED = 0.6, 3
_LIKED = {style.value: style.label.lower() for style in Style} | {
    Style.CLASSICAL: "classical music",
    Style.STUDY: "studies",
    Style.TEACHING: "modern teaching pieces",
    Style.MINIMALIST: "minimalist music",
    Style.LATIN: "Latin music",
    Style.FILM: "film music",
    Style.GAMES: "game music",
    Style.FOLK: "folk music",
    Style.CHRISTMAS: "Christmas music",
}


def step_in_words(piece: Piece, level: int, rung: Rungs | None) -> str:
    """How far it lies from the pianist. A method's first books all lie within level 0."""
    rise = rung.rise_to(piece) if rung else None
    rise = (piece.level or 0) - level if rise is None else rise
    return "A little easier" if rise < 0 else ("Same level", "A step up", "A stretch")[min(rise, 2)]


def what_they_share(known: Piece, piece: Piece) -> str:
    """Words for `piece`, such as "more Chopin", with no capital or stop. Perhaps none."""
    traits = traits_of([known.pk, piece.pk])
    one, other = traits[known.pk], traits[piece.pk]
    kinship = next(phrases.kinships(one, other, known.composer, piece), "")
    likeness = next(phrases.likenesses(one, other), "")
    return _joined(kinship or phrases.kind_of(other) * bool(likeness), likeness)


@dataclass(frozen=True)
class Reasons:
    """Words the reasons of one list."""

    books: dict[int, Book]
    syllabuses: dict[int, Syllabus]
    owned: Sequence[int]
    liked_moods: Sequence[str]
    names_anchors: bool
    _used: Counter[str] = field(default_factory=Counter)

    @classmethod
    def about(
        cls, kin: list[Kin], owned: Sequence[int], liked_moods: Sequence[str], names_anchors: bool
    ) -> Self:
        books = {book for k in kin for book in (*k.piece.books, *k.anchor.traits.books)}
        places = {place for k in kin for place in k.piece.places if place in k.anchor.traits.places}
        syllabuses = Syllabus.objects.in_bulk([int(place.split("|")[0]) for place in places])
        return cls(Book.objects.in_bulk(books), syllabuses, owned, liked_moods, names_anchors)

    def for_a_pick(self, kin: Kin, piece: Piece) -> str:
        anchor, known, own = kin.anchor, kin.anchor.traits, kin.piece
        if anchor.is_a_liking or (self.names_anchors and not kin.is_kindred):
            return self._sentences(self._as_liked(kin, piece), own, Traits())
        if anchor.piece:
            kinships = list(phrases.kinships(known, own, anchor.piece.composer, piece))
            likenesses = list(self._likenesses(known, own))
        else:
            kinships, likenesses = [], list(phrases.likenesses(known, own))
        shared = self._fresh(kinships or [phrases.kind_of(own)], likenesses)
        if not likenesses or self._used[shared] > 1:
            more = [*phrases.near_moods(known, own), *self._where_found(own, piece)]
            shared = _joined(shared, self._fresh(more))
        origin = f"after {_name(anchor)}" if self.names_anchors else anchor.clue
        return self._sentences(f"{origin}: {shared}" if origin else shared, own, known)

    def for_a_change(self, kin: Kin, piece: Piece) -> str:
        known, own = kin.anchor.traits, kin.piece
        true = phrases.likenesses(known, own) if kin.anchor.piece else ()
        likeness = self._fresh(p for p in true if "the same" in p and not self._used[p])
        likeness += f" as {_name(kin.anchor)}" * bool(likeness and self.names_anchors)
        kind = phrases.kind_of(own, with_mood=own.mood not in likeness)
        met = Traits(technique_marks=known.technique_marks)
        return self._sentences(f"for a change, {_joined(kind, likeness)}", own, met)

    def _as_liked(self, kin: Kin, piece: Piece) -> str:
        """For a piece that follows from no other."""
        liked, own = kin.anchor.traits, kin.piece
        kind = phrases.kind_of(own, with_mood=True)
        taught = self._fresh(self._where_found(own, piece))
        if kin.anchor.clue:
            return f"{kin.anchor.clue}: {_joined(kind, taught)}"
        if liked.style and kin.is_kindred:
            is_told = taught and kind == phrases.kind_of(liked)  # by the name of the style
            told = f"this is {taught}" if is_told else _joined(kind, taught)
            return f"you like {_LIKED[liked.style]}: {told}"
        if own.mood in self.liked_moods:
            kind = f"you like {own.mood} music: {phrases.kind_of(own)}"
        return _joined(kind, taught)

    def _likenesses(self, known: Traits, piece: Traits) -> Iterator[str]:
        of_the_music = list(phrases.likenesses(known, piece))
        yield from of_the_music[:1]
        books, theirs = ([self.books[pk] for pk in each.books] for each in (piece, known))
        shared = [book for book in self._other_books(piece) if book in theirs]
        yield from (f"in the same book ({book.title})" for book in shared[:1])
        yield from of_the_music[1:]
        series = set(map(series_of, theirs)) - {""}
        if not any(book in theirs for book in books):
            yield from [f"in the same series ({b.title})" for b in books if b.series in series][:1]
        for place in sorted({*known.places} & {*piece.places})[:1]:
            syllabus, name, _ = place.split("|")
            listed = list_label(name) if len(name) == 1 else f"the {name} list"
            yield f"also on {listed} of {self.syllabuses[int(syllabus)]}"
        for code in [code for code in piece.grades if ":" in code and code in known.grades][:1]:
            board, grade = grade_with_board(code)
            yield f"also {'in' if board.is_method else 'listed at'} {board} {grade.name}"

    def _other_books(self, piece: Traits) -> list[Book]:
        """Those that neither its collection nor "You have it in" names already."""
        books = (self.books[pk] for pk in piece.books if pk not in self.owned)
        return [book for book in books if slug(book.title) != piece.collection_slug]

    def _where_found(self, traits: Traits, piece: Piece) -> Iterator[str]:
        listings = [each for each in listings_of(piece) if each[0] not in SHOPS]
        boards = [board for board, _ in listings if not board.is_method]
        if len(boards) > 1:
            yield f"listed by {len(boards)} boards"
        for board, grades in listings:
            yield f"{'in' if board.is_method else 'listed at'} {board} {grades[-1].name}"
        if not piece.is_arrangement:  # whose row names its book
            yield from (f"printed in {book.title}" for book in self._other_books(traits)[:1])

    def _sentences(self, first: str, piece: Traits, known: Traits) -> str:
        """Adds what is new in the piece, and that they have it already."""
        new = self._fresh(phrases.differences(known, piece))
        books = (self.books[pk] for pk in piece.books if pk in self.owned)
        owned = next((f"You have it in {book.title}." for book in books), "")
        return " ".join(filter(None, [f"{first[0].upper()}{first[1:]}.", new, owned]))

    def _fresh(self, *choices: Iterable[str]) -> str:
        """Joins the most telling phrase of each choice, unless the list has worn it out."""
        used, lists = self._used, [list(enumerate(each)) or [(0, "")] for each in choices]

        def staleness(chosen: tuple[tuple[int, str], ...]) -> float:
            wear = sum(place + WORN * used[phrase] for place, phrase in chosen)
            return wear + REPEATED * used[_joined(*(phrase for _, phrase in chosen))]

        best = [phrase for _, phrase in min(product(*lists), key=staleness)]
        used.update({_joined(*best), *best})
        return _joined(*best)


def _name(anchor: Anchor) -> str:
    piece = anchor.piece
    if not piece:
        return "your recording"
    is_generic = anchor.traits.has_composer and not anchor.traits.titles
    return f"{piece.composer.surname}’s {piece.title}" if is_generic else piece.title


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))
