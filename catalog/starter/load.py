"""Loading the starter catalogue into a site, the first time and after an upgrade."""

from pathlib import Path

from django.db import transaction

from catalog.analyses.models import Analysis
from catalog.pieces.editing import add_pieces, edit_piece, fields_edited_by_people
from catalog.pieces.levels import settle_levels
from catalog.pieces.models import Composer, Edit, Listing, Piece
from catalog.starter.entries import SHIPPED, Starter, edition
from catalog.starter.models import LoadedEdition

LISTING_SOURCE = "Collected by P. Ramoneda and colleagues (match_modalities)"


def starter_is_loaded(folder: Path = SHIPPED) -> bool:
    return LoadedEdition.objects.filter(digest=edition(folder)).exists()


@transaction.atomic
def load_starter(folder: Path = SHIPPED) -> int:
    """Takes the edition's analyses and details, but keeps what people edited. Returns its size."""
    starter = Starter.read(folder)
    if starter_is_loaded(folder):
        return len(starter.entries)
    LoadedEdition.objects.all().delete()
    LoadedEdition.objects.create(digest=edition(folder))

    Composer.objects.bulk_create(
        [Composer(**facts) for facts in starter.composers], ignore_conflicts=True
    )
    composers = Composer.objects.in_bulk(field_name="key")
    pieces = Piece.objects.select_related("composer").in_bulk(field_name="key")
    _update(starter, pieces)

    # Works before their movements: a movement needs its parent's id.
    waiting = [entry for entry in starter.entries if entry.key not in pieces]
    while ready := [entry for entry in waiting if not entry.parent or entry.parent in pieces]:
        new = [
            Piece(
                key=entry.key,
                composer=composers[entry.composer],
                parent=pieces.get(entry.parent),
                **entry.details,
            )
            for entry in ready
        ]
        pieces |= {piece.key: piece for piece in add_pieces(new, Edit.Source.STARTER)}
        waiting = [entry for entry in waiting if entry.key not in pieces]

    _replace_analyses(starter, pieces)
    _replace_listings(starter, pieces)
    settle_levels(Piece.objects.all())
    return len(starter.entries)


def _update(starter: Starter, pieces: dict[str, Piece]) -> None:
    theirs = fields_edited_by_people()
    for entry in starter.entries:
        if piece := pieces.get(entry.key):
            changes = {
                field: value
                for field, value in entry.details.items()
                if field not in theirs[piece.pk] and getattr(piece, field) != value
            }
            if changes:
                edit_piece(piece, changes, Edit.Source.STARTER)


def _replace_analyses(starter: Starter, pieces: dict[str, Piece]) -> None:
    Analysis.objects.filter(piece__key__in=starter.vectors).delete()
    Analysis.objects.bulk_create(
        Analysis(piece=pieces[entry.key], vector=starter.vectors[entry.key], **entry.analysis)
        for entry in starter.entries
        if entry.analysis
    )


def _replace_listings(starter: Starter, pieces: dict[str, Piece]) -> None:
    theirs = fields_edited_by_people()
    ours = [entry for entry in starter.entries if "listings" not in theirs[pieces[entry.key].pk]]
    Listing.objects.filter(
        source=LISTING_SOURCE, piece__key__in=[entry.key for entry in ours]
    ).delete()
    Listing.objects.bulk_create(
        Listing(piece=pieces[entry.key], board=board, grade=grade, source=LISTING_SOURCE)
        for entry in ours
        for board, grades in entry.listings.items()
        for grade in grades
    )
