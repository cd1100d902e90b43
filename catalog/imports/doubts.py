"""A moderator's word on a row that an import could not place."""

from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from catalog.accounts.models import User
from catalog.analyses.pending import call_workers
from catalog.imports.facts import Placed, take_facts, take_notes
from catalog.imports.models import SourceRecord
from catalog.imports.placing import CatalogueLibrarian
from catalog.imports.rows import Row
from catalog.pieces.editing import add_pieces
from catalog.pieces.models import Edit, Piece


def doubtful_records() -> QuerySet[SourceRecord]:
    return SourceRecord.objects.filter(piece=None, is_dismissed=False)


@transaction.atomic
def place_record(record_id: int, piece: Piece | None, moderator: User) -> Piece | None:
    """With no piece, the row becomes a new one. None if someone has decided already."""
    record = doubtful_records().select_for_update().filter(pk=record_id).first()
    if not record:
        return None
    row = Row.from_json(record.row)
    if not piece:
        librarian = CatalogueLibrarian()
        draft = librarian.draft(row, librarian.place(row.composer, row.cited))
        (piece,) = add_pieces([draft], Edit.Source.IMPORT, moderator, record.source)
    take_facts([Placed(piece, row)], record.source)
    if midi := record.midi:
        take_notes({piece.pk: replace(row, midi=lambda: bytes(midi))})
        call_workers()
    SourceRecord.objects.filter(pk=record_id).update(piece=piece, candidates=[], midi=None)
    return piece


def dismiss_record(record_id: int) -> bool:
    return bool(doubtful_records().filter(pk=record_id).update(is_dismissed=True))
