"""What a piece's listings, analysis and recordings make of it: its level first of all."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from statistics import mean, median

from django.db import transaction
from django.db.models import F, Q, QuerySet

from catalog.analyses.skills import STANDS_OUT, Peers, demands
from catalog.books.queries import titles_of_books
from catalog.editing.choosing import choose_among_recordings, choose_among_renditions
from catalog.editing.playing import settle_playing
from catalog.editing.prominence import prominence_of
from catalog.editing.screening import offered_to, screen_recordings
from catalog.editing.techniques import settle_techniques
from catalog.editing.weighing import estimates_of, is_open, outdated, place_of, weigh
from catalog.naming.audiences import audience_of
from catalog.pieces.boards import BOARDS, SHOPS
from catalog.pieces.conversion import telling_levels
from catalog.pieces.evidence import Weighing
from catalog.pieces.models import LevelSource, Listing, Piece
from catalog.pieces.siblings import Place
from catalog.plumbing.bulk import update_rows
from inference.levels import whole_level

TIRING_SECONDS = 90  # a shorter piece trains no stamina, however long it is for its level
FOLLOWERS_AT_ONCE = 300
_LEVEL_COLUMNS = ("level", "level_source", "difficulty", "weighing", "grades")


@transaction.atomic
def settle(ids: Iterable[int], *, vacated: Iterable[Place] = ()) -> None:
    """Settles the pieces, and then the estimates that lean on them, here or where they were.

    An estimate that is locked, or one too many, is left to `settle_outdated`.
    """
    pieces = _settle(Piece.objects.filter(pk__in=ids).select_for_update())
    places, settled = [*vacated, *map(place_of, pieces)], [piece.pk for piece in pieces]
    _settle_unlocked(outdated(places, besides=settled)[:FOLLOWERS_AT_ONCE])


def settle_outdated() -> None:
    """Settles each piece whose evidence has changed unnoticed, or whose weights an upgrade has."""
    ids = outdated()
    for at in range(0, len(ids), FOLLOWERS_AT_ONCE):
        _settle_unlocked(ids[at : at + FOLLOWERS_AT_ONCE])


def _settle_unlocked(ids: list[int]) -> None:
    """Waits for no lock, since two changes to one collection would wait for each other."""
    if ids:
        with transaction.atomic():
            _settle(Piece.objects.filter(pk__in=ids).select_for_update(skip_locked=True))


def _settle(locked: QuerySet[Piece]) -> Sequence[Piece]:
    """Levels are stored first, since a piece's skills are judged among its level's pieces."""
    ids = list(locked.order_by("pk").values_list("pk", flat=True))
    _choose_analyses(ids)
    pieces = list(
        Piece.objects.filter(pk__in=ids)
        .annotate(
            recording=F("analysis__recording"),
            analysed_seconds=F("shown_analysis__seconds"),
            analysed_repeats=F("shown_analysis__explanation__takes_repeats"),
            measures=F("shown_analysis__explanation__measures"),
        )
        .defer("search_words", "search_terms", "shelf_mark", "nicknames", "other_numbers")
    )
    listings = defaultdict(list)
    for listing in Listing.objects.filter(piece__in=ids).order_by():
        listings[listing.piece_id].append(listing)
    books = titles_of_books(ids)
    estimates = estimates_of(pieces)
    for piece in pieces:
        _settle_level(piece, listings[piece.pk], estimates[piece.pk])
        piece.arranged_in = next(iter(books[piece.pk]), "") if piece.is_arrangement else ""
        piece.prominence = prominence_of(piece, listings[piece.pk], len(books[piece.pk]))
        piece.audience = audience_of(
            piece.title,
            piece.style,
            piece.level,
            is_arrangement=piece.is_arrangement,
            books=books[piece.pk],
        )
        stated, analysed = piece.stated_seconds, piece.analysed_seconds
        piece.seconds = (stated or analysed) if piece.recording else (analysed or stated)
        piece.takes_repeats = piece.analysed_repeats if piece.seconds == analysed else None
    _store_levels(pieces, estimates, "prominence", "seconds")

    peers = cache(Peers.at)
    for piece in pieces:
        is_judged = piece.measures and piece.level is not None
        profile = peers(piece.level).profile(demands(piece.measures)) if is_judged else []
        piece.skills = [skill.key for skill in profile if skill.percentile >= STANDS_OUT]
        if "stamina" in piece.skills and (piece.seconds or 0) < TIRING_SECONDS:
            piece.skills.remove("stamina")
        piece.span = int(piece.measures["span"]) if piece.measures else None
    update_rows(pieces, "skills", "span", "arranged_in", "audience", "takes_repeats")
    settle_playing(ids)
    settle_techniques(ids)
    return pieces


def _store_levels(pieces: Sequence[Piece], estimates: dict[int, list[float]], *more: str) -> None:
    """Stores the facts first, since they are evidence on the rest. `more` names other columns."""
    update_rows((piece for piece in pieces if not is_open(piece)), *_LEVEL_COLUMNS, *more)
    rest = list(filter(is_open, pieces))
    weighings = weigh(rest, estimates)
    for piece in rest:
        if piece.pk in weighings:
            _take_weighing(piece, weighings[piece.pk])
    update_rows(rest, *_LEVEL_COLUMNS, *more)


def screen_unscreened() -> None:
    """Settles each piece that has a graded recording which was never set against it."""
    unscreened = offered_to(Piece.objects.all()).filter(recording__screening=None)
    for piece in set(unscreened.values_list("recording__offered_to", flat=True)):
        settle([piece])


def level_in_fact(piece: Piece, *, shops_alone: bool = False) -> int | None:
    """The level that is decided, published or listed. It reads the listings as they are now.

    A level that only shops give is no fact, and counts only with `shops_alone`.
    """
    listings = list(piece.listings.all())
    ladders = {BOARDS[each.board] for each in listings if not BOARDS[each.board].is_method}
    is_by_shops = bool(ladders) and ladders <= {*SHOPS}
    facts = _facts(piece, [] if is_by_shops and not shops_alone else listings)
    level = next((level for level in facts.values() if level is not None), None)
    return None if level is None else whole_level(level)


def level_of_listings(listings: Iterable[Listing]) -> float | None:
    levels = _listed_levels(listings)
    return median(levels) if levels else None


def _listed_levels(listings: Iterable[Listing]) -> list[float]:
    rungs = {(listing.board, listing.rung) for listing in listings}
    return telling_levels((BOARDS[board], rung) for board, rung in rungs)


def _choose_analyses(ids: list[int]) -> None:
    """A piece's own renditions come first, since its recordings are screened against them."""
    with_their_own = choose_among_renditions(ids)
    has_or_had_any = Q(recordings__isnull=False) | Q(screenings__isnull=False)
    heard = list(Piece.objects.filter(has_or_had_any, pk__in=ids).distinct())
    for piece in heard:
        screen_recordings(piece, level_in_fact(piece, shops_alone=True))
    choose_among_recordings(
        set(ids) - with_their_own, [piece for piece in heard if piece.pk not in with_their_own]
    )


def _facts(piece: Piece, listings: Iterable[Listing]) -> dict[LevelSource, float | None]:
    return {
        LevelSource.MODERATOR: piece.decided_level,
        LevelSource.PUBLISHED: piece.published_level,
        LevelSource.LISTINGS: level_of_listings(listings),
    }


def _settle_level(piece: Piece, listings: list[Listing], estimates: list[float]) -> None:
    """A moderator's decision, else what is published or listed, else the estimate."""
    rungs = {(listing.board, listing.rung) for listing in listings}
    is_published = piece.published_level is not None
    listed = _listed_levels(
        each for each in listings if not (is_published and BOARDS[each.board].is_method)
    )
    claims = _facts(piece, listings) | {
        LevelSource.ESTIMATE: median(estimates) if estimates else None
    }
    source = next((source for source, level in claims.items() if level is not None), None)
    source = None if piece.merged_into_id else source
    piece.level, piece.level_source = None, source or ""
    piece.difficulty, piece.weighing = None, None
    if source:
        piece.level = whole_level(claims[source] or 0)
        hints = [mean(each) for each in (listed, estimates) if each] or [piece.level]
        piece.difficulty = _within(piece.level, mean(hints))
    boards = {board for board, _ in rungs}
    piece.grades = sorted(boards | {f"{board}:{rung.code}" for board, rung in rungs})


def _take_weighing(piece: Piece, weighing: Weighing) -> None:
    piece.level, piece.level_source = whole_level(weighing.level), LevelSource.ESTIMATE
    piece.difficulty, piece.weighing = _within(piece.level, weighing.level), weighing.to_json()


def _within(level: int, hint: float) -> float:
    """Places a piece among those of its level."""
    return level + 0.49 * math.tanh((hint - level) / 2)
