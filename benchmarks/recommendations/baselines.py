"""Three simpler ways of choosing. They work in memory, and share no code with Gradus's own."""

import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from catalog.analyses.models import Analysis
from catalog.pieces.models import LevelSource, Piece
from inference.levels import HIGHEST_LEVEL
from inference.notes import Array


class Vectors:
    """The catalogue's vectors. A work that was analysed only in its parts stands at their mean."""

    def __init__(self) -> None:
        analyses = Analysis.objects.filter(piece__isnull=False)
        self._own = dict(analyses.values_list("piece", "vector"))
        self._parts: dict[int, list[Array]] = {}
        for pk, parent in analyses.values_list("piece", "piece__parent"):
            self._parts.setdefault(parent, []).append(self._own[pk])

    def of(self, piece: Piece) -> Array | None:
        found = [self._own[piece.pk]] if piece.pk in self._own else self._parts.get(piece.pk)
        return np.mean(found, axis=0) if found else None

    def nearest(self, vector: Array, pieces: list[Piece], limit: int) -> list[Piece]:
        if not (analysed := [piece for piece in pieces if piece.pk in self._own]):
            return []
        matrix = np.array([self._own[piece.pk] for piece in analysed])
        cosines = matrix @ vector / np.linalg.norm(matrix, axis=1)
        return [analysed[at] for at in np.argsort(-cosines)[:limit]]


class Question(NamedTuple):
    level: int  # the pianist's
    played: list[Piece]  # the latest first
    choice: list[Piece]  # all that may be picked, the best known first
    limit: int
    vectors: Vectors


def best_known(question: Question) -> list[Piece]:
    return question.choice[: question.limit]


def nearest_vectors(question: Question) -> list[Piece]:
    """The nearest to the mean of what was played. It has no picks after pieces with no notes."""
    known = [vector for vector in map(question.vectors.of, question.played) if vector is not None]
    if not known:
        return []
    mean = np.mean([vector / np.linalg.norm(vector) for vector in known], axis=0)
    return question.vectors.nearest(mean, question.choice, question.limit)


_BREADTH, _ANCHORS = 60, 3
_AGAIN = {"composer_id": 0.3, "era": 0.07, "form": 0.06, "collection_slug": 0.2, "level": 0.03}


def released(question: Question) -> list[Piece]:
    """Ranks as version 0.1.0 did, but with today's vectors and catalogue."""
    worth = {
        piece: likeness
        + 0.22 * math.log(1 + min(piece.prominence, 12))
        - 0.12 * (piece.level_source == LevelSource.ESTIMATE)
        - 3 * max(0, (piece.difficulty or 0) - 9.8) * (question.level < HIGHEST_LEVEL)
        for piece, likeness in _released_likenesses(question).items()
    }
    most_each = max(2, math.ceil(question.limit / 4))
    taken: Counter[tuple[str, object]] = Counter()

    def merit(piece: Piece) -> tuple[bool, bool, float, int]:
        is_new_work = not taken["work", piece.parent_id or piece.pk]
        has_room = taken["composer_id", piece.composer_id] < most_each
        sameness = sum(cost * taken[kind, getattr(piece, kind)] for kind, cost in _AGAIN.items())
        return is_new_work, has_room, worth[piece] - sameness, -piece.pk

    picks: list[Piece] = []
    while worth and len(picks) < question.limit:
        picks.append(best := max(worth, key=merit))
        del worth[best]
        taken.update((kind, value) for kind in _AGAIN if (value := getattr(best, kind)) != "")
        taken["work", best.parent_id or best.pk] += 1
    return picks


def _released_likenesses(question: Question) -> dict[Piece, float]:
    anchors = {piece: question.vectors.of(piece) for piece in question.played[:_ANCHORS]}
    by_vector: dict[Piece, float] = {}
    for vector in anchors.values():
        if vector is not None:
            near = question.vectors.nearest(vector, question.choice, _BREADTH)
            for rank, piece in enumerate(near):
                likeness = 1 - 0.6 * math.sqrt(rank / _BREADTH)
                by_vector[piece] = max(likeness, by_vector.get(piece, 0))

    def by_facts(piece: Piece, anchor: Piece) -> float:
        shared = 2 * (piece.era == anchor.era) + (piece.composer_id == anchor.composer_id)
        shared += bool(piece.form) and piece.form == anchor.form
        is_measured = anchors[anchor] is not None and piece.span is not None
        return 0.1 + 0.05 * shared if is_measured else 0.3 + 0.12 * shared

    eras = {anchor.era for anchor in anchors}
    of_their_eras = [piece for piece in question.choice if piece.era in eras]
    famous = question.choice[:_BREADTH] + of_their_eras[:_BREADTH]
    return {piece: max(by_facts(piece, each) for each in anchors) for piece in famous} | by_vector


BASELINES: dict[str, Callable[[Question], list[Piece]]] = {
    "the released chooser": released,
    "the nearest vectors": nearest_vectors,
    "the best known": best_known,
}
