"""What a piece's listings, analysis and recordings make of it: its level first of all."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from statistics import mean, median

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from pgvector.django import CosineDistance

from catalog.analyses.models import Analysis
from catalog.analyses.skills import STANDS_OUT, Peers, demands
from catalog.links.models import Health
from catalog.pieces.models import LevelSource, Piece
from inference.levels import whole_level

PUBLISHED_PROMINENCE = 2
TIRING_SECONDS = 90  # a shorter piece trains no stamina, however long it is for its level
ANOTHER_PIECE = 0.4  # a cosine distance: renditions lie within it, and 96% of other pieces beyond


@transaction.atomic
def settle(ids: Iterable[int]) -> None:
    """Levels are stored first, since a piece's skills are judged among its level's pieces."""
    pieces = list(
        Piece.objects.filter(pk__in=ids)
        .select_for_update(of=["self"])
        .order_by("pk")
        .annotate(
            estimate=F("analysis__level"),
            is_combined=F("analysis__is_combined"),
            analysed_seconds=F("analysis__seconds"),
            measures=F("analysis__explanation__measures"),
        )
        .prefetch_related("listings")
    )
    heard = defaultdict(list)
    for piece_id, level in renditions(pieces).values_list("recording__piece", "level"):
        heard[piece_id].append(level)
    for piece in pieces:
        own = [] if piece.estimate is None or piece.is_combined else [piece.estimate]
        _settle_level(piece, own + heard[piece.pk])
        piece.seconds = piece.analysed_seconds or piece.stated_seconds
    _store(pieces, "level", "level_source", "difficulty", "grades", "prominence", "seconds")

    peers = cache(Peers.at)
    for piece in pieces:
        is_judged = piece.measures and piece.level is not None
        profile = peers(piece.level).profile(demands(piece.measures)) if is_judged else []
        piece.skills = [skill.key for skill in profile if skill.percentile >= STANDS_OUT]
        if "stamina" in piece.skills and (piece.seconds or 0) < TIRING_SECONDS:
            piece.skills.remove("stamina")
        piece.span = piece.measures and piece.measures["span"]
    _store(pieces, "skills", "span")


def renditions(pieces: Iterable[Piece]) -> QuerySet[Analysis]:
    """The graded public recordings of whole pieces, but for those unlike the piece's own notes."""
    whole = Analysis.objects.filter(
        recording__piece__in=pieces, recording__start=0, recording__end=None
    ).exclude(recording__health=Health.GONE)
    unlike = Analysis.objects.filter(
        piece=OuterRef("recording__piece"), encoder=OuterRef("encoder"), is_combined=False
    ).alias(distance=CosineDistance("vector", OuterRef("vector")))
    return whole.exclude(Exists(unlike.filter(distance__gt=ANOTHER_PIECE)))


def _settle_level(piece: Piece, estimates: list[float]) -> None:
    """A moderator's decision, else what is published or listed, else the estimate."""
    rungs = {(listing.board, listing.rung) for listing in piece.listings.all()}
    listed = [rung.level for _, rung in rungs]
    claims = {
        LevelSource.MODERATOR: piece.decided_level,
        LevelSource.PUBLISHED: piece.published_level,
        LevelSource.LISTINGS: median(listed) if listed else None,
        LevelSource.ESTIMATE: median(estimates) if estimates else None,
    }
    source = next((source for source, level in claims.items() if level is not None), None)
    source = None if piece.merged_into_id else source
    piece.level, piece.level_source, piece.difficulty = None, source or "", None
    if source:
        piece.level = whole_level(claims[source] or 0)
        hints = [mean(each) for each in (listed, estimates) if each] or [piece.level]
        piece.difficulty = piece.level + 0.49 * math.tanh((mean(hints) - piece.level) / 2)
    boards = {board for board, _ in rungs}
    piece.grades = sorted(boards | {f"{board}:{rung.code}" for board, rung in rungs})
    is_published = piece.published_level is not None
    piece.prominence = piece.renown + len(boards) + PUBLISHED_PROMINENCE * is_published


def _store(pieces: Iterable[Piece], *fields: str) -> None:
    """As an upsert, which is many times quicker than `bulk_update`. The rows are locked."""
    Piece.objects.bulk_create(
        pieces, batch_size=1000, update_conflicts=True, update_fields=fields, unique_fields=["id"]
    )
