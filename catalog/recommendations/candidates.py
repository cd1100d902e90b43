"""Gathering candidates: every piece that may be chosen, as columns of a few facts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import BooleanField, ExpressionWrapper, Q, Value
from django.db.models.expressions import RawSQL
from pgvector.django import CosineDistance

from catalog.analyses.models import Analysis
from catalog.books.models import Book, BookEntry
from catalog.pieces.models import LISTED, LevelSource, Piece
from catalog.recommendations.anchors import Anchor
from catalog.recommendations.composers import Composers
from catalog.search.nearest import nearest
from inference.notes import Array

NEAREST = 60


class Shelf(NamedTuple):
    in_book: list[int]  # pieces
    in_series: list[int]
    is_for_an_exam: bool


def series_of(book: Book) -> str:
    """Its series, if that is a method or one author's. An anthology's holds music of every kind."""
    return book.series if book.author or book.kind == Book.Kind.METHOD else ""


class Labels:
    """A column with few different values, so that a question is asked once of each value."""

    def __init__(self, values: Iterable[Any]) -> None:
        codes: dict[Any, int] = defaultdict(lambda: len(codes))
        self.codes = np.fromiter(map(codes.__getitem__, values), int)
        self.values, self._code_of = list(codes), dict(codes)

    def map(self, judge: Callable[[Any], float]) -> Array:
        return np.array([judge(value) for value in self.values], float)[self.codes]

    def among(self, *values: Any) -> Array:
        is_among = np.zeros(len(self.values), bool)
        is_among[[self._code_of[value] for value in values if value in self._code_of]] = True
        return is_among[self.codes]


class Candidates:
    """The listed pieces that meet a condition, with what links them to the anchors."""

    def __init__(self, wanted: Q, anchors: list[Anchor]) -> None:
        self.wanted, self.anchors = wanted, anchors
        methods = [method for anchor in anchors for method in anchor.traits.methods]
        numbers = (
            "pk",
            "composer",
            "prominence",
            "is_arrangement",
            _whether(Q(level_source=LevelSource.ESTIMATE)),
            _whether(Q(span__isnull=False)),
            _whether(Q(grades__overlap=methods)) if methods else Value(False),
        )
        labels = ("style", "era", "form", "mood", "collection_slug", "audience")
        rows = Piece.objects.filter(LISTED, wanted).values_list(*labels, *numbers)
        columns = list(zip(*rows, strict=True)) or [()] * (len(labels) + len(numbers))
        self.style, self.era, self.form, self.mood = map(Labels, columns[:4])
        self.collection, self.audience = map(Labels, columns[4:6])
        self.world = Labels(zip(*columns[:2], strict=True))
        self.ids, self.composer, self.prominence = np.array(columns[6:9], int)
        flags = np.array(columns[9:], bool)
        self.is_arrangement, self.is_estimated, self.has_notes, self.is_in_their_method = flags

    def __len__(self) -> int:
        return len(self.ids)

    def among(self, ids: Iterable[int]) -> Array:
        is_among, row_of = np.zeros(len(self), bool), self.row_of
        is_among[[row_of[pk] for pk in ids if pk in row_of]] = True
        return is_among

    @cached_property
    def row_of(self) -> dict[int, int]:
        return {pk: row for row, pk in enumerate(self.ids.tolist())}

    @cached_property
    def composers(self) -> Composers:
        return Composers.lately()

    @cached_property
    def composer_rows(self) -> Array:
        return self.composers.rows_of(self.composer)

    @cached_property
    def shelves(self) -> dict[int, Shelf]:
        """For each book of the anchors."""
        if not (own := [book for anchor in self.anchors for book in anchor.traits.books]):
            return {}
        books = Book.objects.in_bulk(own)
        series = Book.objects.filter(series__in={series_of(b) for b in books.values()} - {""})
        entries = BookEntry.objects.filter(book__in=(series | Book.objects.filter(pk__in=own)))
        in_book, in_series = defaultdict(list), defaultdict(list)
        for piece, book, name in entries.order_by().values_list("piece", "book", "book__series"):
            in_book[book].append(piece)
            in_series[name].append(piece)
        in_series.pop("", None)
        return {
            pk: Shelf(in_book[pk], in_series[series_of(book)], book.kind == Book.Kind.EXAM)
            for pk, book in books.items()
        }

    @cached_property
    def has_a_key_word(self) -> Array:
        """Whether each may have the genre or the subject of an anchor's title."""
        terms = [term for anchor in self.anchors for term in anchor.traits.named.terms]
        found = Piece.objects.filter(search_terms__overlap=terms).values_list("pk", flat=True)
        return self.among(found if terms else [])

    def nearest(self, anchor: Anchor) -> Array:
        """The rows whose vectors lie nearest to the anchor's."""
        if anchor.vector is None:
            return np.array([], int)
        return np.flatnonzero(
            self.among(nearest(anchor.vector, anchor.encoder, self.wanted, NEAREST))
        )

    def cosines(self, anchor: Anchor, rows: Array) -> Array:
        """How near each vector lies to the anchor's. Not a number outside `rows`, or with none."""
        cosines = np.full(len(self), np.nan)
        if anchor.vector is not None and len(rows):
            ids = self.ids[rows].tolist()
            analyses = Analysis.objects.filter(piece__in=_as_one_value(ids), encoder=anchor.encoder)
            found = dict(analyses.values_list("piece", CosineDistance("vector", anchor.vector)))
            cosines[rows] = [1 - found.get(pk, np.nan) for pk in ids]
        return cosines

    def best(self, scores: Array, most: int) -> Array:
        """The rows with the highest scores, in order. A score of minus infinity rules one out."""
        rows = np.lexsort((self.ids, -scores))[:most]
        return rows[np.isfinite(scores[rows])]


def _as_one_value(ids: list[int]) -> RawSQL:
    """For `__in`, which would otherwise compile each of hundreds of ids."""
    return RawSQL("SELECT unnest(%s::bigint[])", [str(set(ids))])


def _whether(condition: Q) -> ExpressionWrapper[Q]:
    return ExpressionWrapper(condition, BooleanField())
