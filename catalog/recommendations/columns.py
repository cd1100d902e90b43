"""The few facts of every listed piece that an outline goes by, as columns kept in memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from django.db.models import BooleanField, ExpressionWrapper, Q

from catalog.books.models import Book, BookEntry
from catalog.pieces.boards import METHODS
from catalog.pieces.models import LISTED, LevelSource, Piece
from catalog.plumbing.remembering import lately
from catalog.recommendations.composers import Composers
from inference.notes import Array

WORTH_REMEMBERING = 1000  # pieces


@dataclass(frozen=True)
class Labels:
    """A column with few different values, so that a question is asked once of each value."""

    codes: Array
    code_of: dict[Any, int]

    @classmethod
    def of(cls, values: Iterable[Any]) -> Self:
        code_of: dict[Any, int] = {}
        codes = [code_of.setdefault(value, len(code_of)) for value in values]
        return cls(np.array(codes, np.int32), code_of)

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(self.codes[rows].astype(np.intp), self.code_of)

    def map(self, judge: Callable[[Any], float]) -> Array:
        return np.array([judge(value) for value in self.code_of], float)[self.codes]

    def among(self, *values: Any) -> Array:
        is_among = np.zeros(len(self.code_of), bool)
        is_among[[self.code_of[value] for value in values if value in self.code_of]] = True
        return is_among[self.codes]


class Shelf(NamedTuple):
    in_book: Array  # the ids of pieces
    in_series: Array
    is_for_an_exam: bool


def series_of(book: Book) -> str:
    """Its series, if that is a method or one author's. An anthology's holds music of every kind."""
    return book.series if book.author or book.kind == Book.Kind.METHOD else ""


class Shelves:
    """Which pieces stand in which books."""

    def __init__(self) -> None:
        books = list(Book.objects.only("series", "author", "kind"))
        self._series_of = {book.pk: series_of(book) for book in books}
        self._for_exams = {book.pk for book in books if book.kind == Book.Kind.EXAM}
        entries = list(BookEntry.objects.order_by().values_list("piece", "book", "book__series"))
        self._pieces, self._books = np.array([each[:2] for each in entries], int).reshape(-1, 2).T
        self._series = Labels.of(series for *_, series in entries)

    def __getitem__(self, book: int) -> Shelf:
        series = self._series_of.get(book)
        in_series = self._pieces[self._series.among(series)] if series else self._pieces[:0]
        return Shelf(self.in_any_of([book]), in_series, book in self._for_exams)

    def in_any_of(self, books: Iterable[int]) -> Array:
        return np.asarray(self._pieces[np.isin(self._books, list(books), kind="sort")])


class Columns:
    """A row for each listed piece, in the order of their ids."""

    def __init__(self) -> None:
        labels = ("style", "era", "form", "mood", "collection_slug", "audience")
        numbers = ("pk", "composer", "prominence")
        conditions = (
            Q(is_arrangement=True),
            Q(level_source=LevelSource.ESTIMATE),
            Q(span__isnull=False),
            *(Q(grades__contains=[method.key]) for method in METHODS),
        )
        read: list[Any] = [*labels, *numbers]
        read += [ExpressionWrapper(each, BooleanField()) for each in conditions]
        rows = Piece.objects.filter(LISTED).order_by("pk").values_list(*read)
        columns = iter(list(zip(*rows, strict=True)) or [()] * len(read))
        style, era, *others = (next(columns) for _ in labels)
        self.style, self.era = Labels.of(style), Labels.of(era)
        self.world = Labels.of(zip(style, era, strict=True))
        self.form, self.mood, self.collection, self.audience = map(Labels.of, others)
        self.ids, self.composer, self.prominence = (np.array(next(columns), int) for _ in numbers)
        self.is_arrangement, self.is_estimated, self.has_notes, *flags = np.array([*columns], bool)
        self.in_method = {method.key: each for method, each in zip(METHODS, flags, strict=True)}
        self.composers, self.shelves = Composers.read(), Shelves()
        self.composer_rows = self.composers.rows_of(self.composer)

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def lately(cls) -> Self:
        return lately("columns", cls, WORTH_REMEMBERING)
