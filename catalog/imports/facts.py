"""Giving pieces what their rows say. An import fills gaps and mends its own facts, and no more."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from catalog.analyses.models import Analysis, PendingNotes
from catalog.imports.models import SourceRecord
from catalog.imports.rows import Problem, Row, Source
from catalog.links.models import Video
from catalog.links.youtube import Clip
from catalog.pieces.editing import edit_piece, edits_by_people
from catalog.pieces.models import Composer, Edit, Listing, Piece
from catalog.pieces.settling import settle
from inference.errors import UnusableInput


@dataclass(frozen=True)
class Placed:
    piece: Piece
    row: Row
    before: Row | None = None  # what the same source said the last time


def fields_of(row: Row | None) -> dict[str, Any]:
    if not row:
        return {}
    stated = {
        "era": row.era,
        "tonality": row.tonality,
        "published_level": row.published_level,
        "stated_seconds": row.seconds,
    }
    return {field: value for field, value in stated.items() if value not in (None, "")}


def take_facts(placed: list[Placed], source: str) -> None:
    theirs = edits_by_people([each.piece.pk for each in placed])
    listings, videos = [], []
    for each in placed:
        piece, row, before = each.piece, each.row, each.before
        changes = {
            field: value
            for field, value in fields_of(row).items()
            if field not in theirs[piece.pk]
            and getattr(piece, field) != value
            and getattr(piece, field) in (None, "", fields_of(before).get(field))
            and not (field == "tonality" and piece.parent_id)  # a source gives the work's key
        }
        if changes:
            edit_piece(piece, changes, Edit.Source.IMPORT, reason=source)
        if before and "listings" not in theirs[piece.pk]:
            for withdrawn in set(before.listings) - set(row.listings):
                piece.listings.filter(**withdrawn._asdict()).delete()
        listings += [
            Listing(piece=piece, **listed._asdict())
            for listed in row.listings
            if listed[:2] not in theirs[piece.pk]
        ]
        if (clip := Clip.at(row.video)) and not (before and before.video == row.video):
            videos.append(Video(piece=piece, **vars(clip)))
    Listing.objects.bulk_create(listings, ignore_conflicts=True)
    Video.objects.bulk_create(videos, ignore_conflicts=True)
    women = {each.piece.composer_id for each in placed if each.row.by_a_woman}
    Composer.objects.filter(pk__in=women, gender="", is_edited=False).update(
        gender=Composer.Gender.WOMAN
    )
    settle([each.piece.pk for each in placed])


def take_notes(rows: dict[int, Row]) -> list[Problem]:
    """By piece. Only a piece without notes takes them."""
    with_notes = Analysis.objects.filter(piece__in=rows, notes__isnull=False, is_combined=False)
    served = {
        *with_notes.values_list("piece", flat=True),
        *PendingNotes.objects.filter(piece__in=rows, error="").values_list("piece", flat=True),
    }
    problems, pending = [], []
    for piece, row in rows.items():
        if row.midi and piece not in served:
            try:
                pending.append(PendingNotes(piece_id=piece, midi=row.midi()))
            except (UnusableInput, OSError) as error:
                problems.append(Problem(row.where, f"its notes are left out: {error}"))
    failed = dict(
        PendingNotes.objects.filter(piece__in=rows).exclude(error="").values_list("piece", "midi")
    )
    mended = [each for each in pending if failed.get(each.piece_id) != each.midi]
    PendingNotes.objects.filter(piece__in=[each.piece_id for each in mended]).delete()
    PendingNotes.objects.bulk_create(mended)
    return problems


@transaction.atomic
def withdraw_missing(source: Source) -> list[Problem]:
    """Takes back the grades of rows that the source no longer has. Their pieces stay."""
    if source.rejected:  # a row may be missing only for a slip
        return []
    records = SourceRecord.objects.filter(source=source.name).select_related("piece")
    present = {row.reference for row in source.rows}
    missing = [record for record in records.defer("midi") if record.reference not in present]
    pieces = [record.piece_id for record in missing if record.piece_id]
    theirs = edits_by_people(pieces)
    for record in missing:
        if record.piece and "listings" not in theirs[record.piece.pk]:
            for listed in Row.from_json(record.row).listings:
                record.piece.listings.filter(**listed._asdict()).delete()
    records.filter(pk__in=[record.pk for record in missing]).delete()
    records.filter(piece__in=pieces).update(row={})  # other rows of these pieces are taken afresh
    settle(pieces)
    return [Problem(str(record), "this row is gone, and its grades with it") for record in missing]
