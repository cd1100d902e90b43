"""Which composers are kin: by their years and country, what they wrote, and where it is found."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from django.db.models import Count

from catalog.books.models import BookEntry
from catalog.pieces.models import LISTED, NOBODY, Composer, Listing, Piece
from inference.notes import Array

GENERATION = 35  # years
SMALL_SCHOOL = 80  # composers of one country
UNDATED = 0.5  # how near in time two composers are taken to be, if a year of birth is unknown


@dataclass(frozen=True)
class Composers:
    """A row for each composer, and a last, empty one for anybody else, such as "Traditional"."""

    ids: Array
    born: Array
    countries: Array  # numbered, and 0 where unknown
    output: Array  # how their pieces divide among styles, forms and exam lists; of unit length
    in_books: Array  # two lines: rows, and the id of a book that each is in

    @classmethod
    def read(cls) -> Self:
        named = Composer.objects.exclude(key__in=NOBODY).order_by("pk")
        people = [*named.values_list("pk", "born", "country"), (np.iinfo(int).max, None, "")]
        ids, born, countries = zip(*people, strict=True)
        rows = {pk: row for row, pk in enumerate(ids)}
        pieces = Piece.objects.filter(LISTED).order_by()
        listings = Listing.objects.exclude(list_name="").order_by()
        tallies = (
            pieces.values_list("composer", "style"),
            pieces.exclude(form="").values_list("composer", "form"),
            listings.values_list("piece__composer", "syllabus", "list_name"),
        )
        output = np.hstack([_shares(each.annotate(Count("pk")), rows) for each in tallies])
        entries = BookEntry.objects.order_by().values_list("piece__composer", "book").distinct()
        pairs = [(rows[pk], book) for pk, book in entries if pk in rows]
        return cls(
            np.array(ids),
            np.array(born, dtype=float),
            np.unique(countries, return_inverse=True)[1],
            _unit_rows(output),
            np.array(pairs, int).reshape(-1, 2).T.copy(),
        )

    def rows_of(self, ids: Any) -> Array:
        rows = np.searchsorted(self.ids, ids)
        return np.where(self.ids[rows] == ids, rows, len(self.ids) - 1)

    def nearness_in_time(self, composer_id: int) -> Array:
        """For each row, from 0 to 1, or not a number where a year is unknown."""
        years = self.born - self.born[self.rows_of(composer_id)]
        return np.asarray(np.exp(-((years / GENERATION) ** 2)))

    def kinship(self, composer_id: int) -> Array:
        """For each row, from 0 to 1."""
        own = self.rows_of(composer_id)
        rows, books = self.in_books
        shelves = np.bincount(rows, minlength=len(self.ids))
        shared = np.bincount(rows[np.isin(books, books[rows == own])], minlength=len(self.ids))
        together = shared / np.sqrt((shelves + 1) * (shelves[own] + 1))
        compatriots = (self.countries == self.countries[own]) & (self.countries > 0)
        in_time = np.nan_to_num(self.nearness_in_time(composer_id), nan=UNDATED)
        # The fewer a country's composers, the more they have in common.
        school = 0.25 + 0.45 * np.exp(-compatriots.sum() / SMALL_SCHOOL)
        alike = 0.5 * (self.output @ self.output[own]) + school * compatriots
        return np.asarray(np.minimum(1, (0.2 + 0.8 * in_time) * alike + 0.5 * together))


def _shares(tally: Iterable[tuple[Any, ...]], rows: dict[int, int]) -> Array:
    """Lays out counts of (composer, *kind, count), with a column for each kind."""
    columns: dict[tuple[Any, ...], int] = {}
    cells = [
        (rows[pk], columns.setdefault(tuple(kind), len(columns)), count)
        for pk, *kind, count in tally
        if pk in rows
    ]
    row, column, count = np.array(cells, int).reshape(-1, 3).T
    table = np.zeros((len(rows), len(columns)), np.float32)
    table[row, column] = np.sqrt(count)
    return _unit_rows(table)


def _unit_rows(table: Array) -> Array:
    return np.asarray(table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-6))
