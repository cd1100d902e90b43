"""Picking a list from ranked candidates: each taste in turn, and not all of one kind."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping

from catalog.recommendations.kinship import Kin
from catalog.recommendations.traits import Traits

# What it costs, in likeness, to have a trait that an earlier pick has.
Costs = Mapping[str, float]
WITHIN_A_WORLD: Costs = {"composer_id": 0.045, "collection_slug": 0.04, "form": 0.01, "level": 0.02}
ACROSS_WORLDS: Costs = {
    "composer_id": 0.3,
    "collection_slug": 0.2,
    "era": 0.07,
    "form": 0.06,
    "level": 0.03,
}
EACH_ANOTHER_WORLD: Costs = {"composer_id": 0.3, "era": 0.15, "style": 0.12, "form": 0.1}
SAME_ANCHOR = 0.03
ONE_COMPOSER = 0.4  # of a list, while there are others


def pick(
    worth: Mapping[Kin, float], limit: int, costs: Costs, taken: Iterable[Traits] = ()
) -> list[Kin]:
    """Picks the worthiest, but never two of one work or tune, nor any of those that are `taken`."""
    had: Counter[tuple[str, object]] = Counter()
    tunes: set[int | str] = set()
    most_each = max(2, math.ceil(ONE_COMPOSER * limit))

    def take(piece: Traits) -> None:
        had.update((trait, value) for trait in costs if (value := getattr(piece, trait)) != "")
        tunes.update(piece.tunes)

    def rank(kin: Kin) -> tuple[bool, float, float, int, Kin]:
        piece, anchor = kin.piece, kin.anchor
        is_crowded = piece.has_composer and had["composer_id", piece.composer_id] >= most_each
        turn = anchor.share / (1 + 2 * had["taste", anchor.taste]) if kin.is_kindred else 0
        sameness = sum(cost * had[trait, getattr(piece, trait)] for trait, cost in costs.items())
        sameness += SAME_ANCHOR * had["anchor", anchor]
        return is_crowded, -turn, sameness - worth[kin], piece.pk, kin

    for piece in taken:
        take(piece)
    picks: list[Kin] = []
    queue = sorted(map(rank, worth))
    while queue and len(picks) < limit:
        *_, best = before = heapq.heappop(queue)
        if (now := rank(best)) != before:  # a pick can only move the others back
            heapq.heappush(queue, now)
        elif tunes.isdisjoint(best.piece.tunes):
            picks.append(best)
            take(best.piece)
            had.update([("taste", best.anchor.taste), ("anchor", best.anchor)])
    return picks
