"""Gathering candidates: every piece that may be chosen, as columns of a few facts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Q
from django.db.models.expressions import RawSQL
from pgvector.django import CosineDistance

from catalog.analyses.models import Analysis
from catalog.pieces.models import LISTED, Piece
from catalog.recommendations.anchors import Anchor
from catalog.recommendations.columns import Columns
from catalog.search.nearest import nearest
from inference.notes import Array

NEAREST = 60


class Candidates:
    """The listed pieces that meet a condition now, with the facts that they had lately."""

    def __init__(self, wanted: Q, anchors: list[Anchor]) -> None:
        self.wanted, self.anchors = wanted, anchors
        every = Columns.lately()
        rows = np.flatnonzero(np.isin(every.ids, _ids(LISTED & wanted)))
        self.ids, self.prominence = every.ids[rows], every.prominence[rows]
        self.style, self.era, self.world = every.style[rows], every.era[rows], every.world[rows]
        self.form, self.mood = every.form[rows], every.mood[rows]
        self.collection, self.audience = every.collection[rows], every.audience[rows]
        self.composer, self.composer_rows = every.composer[rows], every.composer_rows[rows]
        self.is_arrangement, self.has_notes = every.is_arrangement[rows], every.has_notes[rows]
        self.is_estimated = every.is_estimated[rows]
        self.in_method = {method: flags[rows] for method, flags in every.in_method.items()}
        self.composers, self.shelves = every.composers, every.shelves

    def __len__(self) -> int:
        return len(self.ids)

    def among(self, ids: Array | Sequence[int]) -> Array:
        return np.isin(self.ids, ids)

    def rows_of(self, ids: Array) -> Array:
        """Of those that are candidates."""
        first, beyond = self.ids.searchsorted(ids), self.ids.searchsorted(ids, side="right")
        return np.asarray(first[first < beyond])

    def row_of(self, pk: int) -> int:
        return int(self.ids.searchsorted(pk))

    @cached_property
    def has_a_key_word(self) -> Array:
        """Whether each may have the genre or the subject of an anchor's title."""
        terms = [term for anchor in self.anchors for term in anchor.traits.named.terms]
        return self.among(_ids(Q(search_terms__overlap=terms)) if terms else [])

    def nearest(self, anchor: Anchor) -> Array:
        """The rows whose vectors lie nearest to the anchor's."""
        if anchor.vector is None:
            return np.array([], int)
        found = nearest(anchor.vector, anchor.encoder, self.wanted, NEAREST)
        return np.flatnonzero(self.among(list(found)))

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
        rows = np.flatnonzero(np.isfinite(scores))
        if len(rows) > most:
            rows = rows[scores[rows] >= np.partition(scores[rows], -most)[-most]]
        return np.asarray(rows[np.argsort(-scores[rows], kind="stable")[:most]])


def _ids(condition: Q) -> Array:
    """As one value, since thousands of rows are slow to fetch."""
    found = Piece.objects.filter(condition).aggregate(ids=ArrayAgg("pk"))
    return np.array(found["ids"] or [], int)


def _as_one_value(ids: list[int]) -> RawSQL:
    """For `__in`, which would otherwise compile each of hundreds of ids."""
    return RawSQL("SELECT unnest(%s::bigint[])", [str(set(ids))])
