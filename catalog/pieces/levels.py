"""A piece's level: a moderator's decision, else what is published or listed, else the estimate."""

from collections import defaultdict
from statistics import median

from django.db.models import F, QuerySet

from catalog.pieces.models import LevelSource, Piece
from inference.levels import whole_level


def settle_levels(pieces: QuerySet[Piece]) -> None:
    changed = defaultdict(list)
    for piece in pieces.annotate(estimate=F("analysis__level")).prefetch_related("listings"):
        settled = _level(piece, piece.estimate)
        if settled != (piece.level, piece.level_source):
            changed[settled].append(piece.pk)
    for (level, source), ids in changed.items():
        Piece.objects.filter(pk__in=ids).update(level=level, level_source=source)


def _level(piece: Piece, estimate: float | None) -> tuple[int | None, str]:
    if piece.decided_level is not None:
        return piece.decided_level, LevelSource.MODERATOR
    if piece.published_level is not None:
        return piece.published_level, LevelSource.PUBLISHED
    if listed := [listing.level for listing in piece.listings.all()]:
        return whole_level(median(listed)), LevelSource.LISTINGS
    if estimate is not None:
        return whole_level(estimate), LevelSource.ESTIMATE
    return None, ""
