"""Making a recorded change, forwards or backwards.

A change gives each aspect of a piece as it is before and after: one of its fields, one of its
sets, or `merged`, the duplicate that it absorbs. A correction, a moderator's decision and a
revert are all made here, and each is refused if the piece is no longer as it expects.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.forms import model_to_dict

from catalog.accounts.models import User
from catalog.pieces.editing import save_pieces
from catalog.pieces.merging import gaps_filled_by, merge, unmerge
from catalog.pieces.models import Edit, Piece
from catalog.pieces.settling import settle
from catalog.recordings.combining import combine_recordings
from catalog.recordings.models import Recording
from inference.errors import UnusableInput

Changes = dict[str, list[Any]]


class Stale(UnusableInput):
    def __init__(
        self, message: str = "The piece has changed since, so this no longer fits."
    ) -> None:
        super().__init__(message)


@dataclass(frozen=True)
class _Set:
    """Rows of a piece, each given as a list of these columns. Only what differs is touched."""

    rows: Callable[[Piece], QuerySet[Any]]
    columns: tuple[str, ...]

    def of(self, piece: Piece) -> list[list[Any]]:
        return [[str(each) for each in row] for row in self.rows(piece).values_list(*self.columns)]

    def named(self, row: list[Any]) -> dict[str, Any]:
        return dict(zip(self.columns, row, strict=True))


SETS = {
    "listings": _Set(lambda piece: piece.listings.all(), ("board", "grade", "source")),
    "videos": _Set(lambda piece: piece.videos.all(), ("video_id", "start")),
    "recordings": _Set(lambda piece: piece.recordings.all(), ("id",)),
}


def still_fits(piece: Piece, changes: Changes) -> bool:
    if piece.merged_into_id:
        return False
    for aspect, (before, after) in changes.items():
        if aspect in SETS:
            present, (gone, new) = SETS[aspect].of(piece), difference(before, after)
            fits = all(row in present for row in gone) and not any(row in present for row in new)
        elif aspect == "merged":
            fits = Piece.objects.filter(
                pk=before or after, merged_into=piece if before else None
            ).exists()
        else:
            fits = model_to_dict(piece, [aspect])[aspect] == before
        if not fits:
            return False
    return True


def difference(before: list[Any], after: list[Any]) -> tuple[list[Any], list[Any]]:
    return [row for row in before if row not in after], [row for row in after if row not in before]


@transaction.atomic
def make_change(
    piece: Piece, changes: Changes, source: Edit.Source, author: User | None, reason: str = ""
) -> Edit:
    former, duplicate = changes.get("merged", (0, 0))
    locked = (
        Piece.objects.select_for_update()
        .filter(pk__in=[piece.pk, former or duplicate])
        .order_by("pk")
    )
    pieces = {each.pk: each for each in locked}
    piece = pieces[piece.pk]
    if not still_fits(piece, changes):
        raise Stale
    if duplicate:
        changes = gaps_filled_by(pieces[duplicate], piece) | changes
    for aspect, (before, after) in changes.items():
        if aspect in SETS:
            _change_set(piece, aspect, *difference(before, after))
        elif aspect != "merged":
            setattr(piece, piece._meta.get_field(aspect).attname, after)  # type: ignore[union-attr]
    try:
        piece.clean()
    except ValidationError as error:
        raise Stale(error.messages[0]) from error
    save_pieces([piece])
    if duplicate or former:
        (merge if duplicate else unmerge)(pieces[duplicate or former], piece)
    for each in pieces:
        combine_recordings(each)
    return Edit.objects.create(
        piece=piece, changes=changes, source=source, author=author, reason=reason
    )


def reversed_changes(edit: Edit) -> Changes:
    """A piece that was added is not deleted, since others may hold it, but leaves the lists."""
    if edit.is_creation:
        return {"is_proposal": [False, True]}
    return {aspect: [after, before] for aspect, (before, after) in edit.changes.items()}


@transaction.atomic
def revert(edit: Edit, moderator: User, reason: str = "") -> Edit:
    told = reason or f"Reverts the change of {edit.created:%-d %B %Y}."
    try:
        return make_change(
            edit.piece, reversed_changes(edit), Edit.Source.MODERATOR, moderator, told
        )
    except Stale as error:
        raise Stale(
            "This is undone already, or a later change builds on it. Revert that first."
        ) from error


def _change_set(piece: Piece, aspect: str, gone: list[Any], new: list[Any]) -> None:
    kind = SETS[aspect]
    for row in gone:
        rows = kind.rows(piece).filter(**kind.named(row))
        if aspect == "recordings":
            rows.update(piece=None, unlinked_from=piece)
        else:
            rows.delete()
    for row in new:
        if aspect != "recordings":
            kind.rows(piece).model.objects.bulk_create(
                [kind.rows(piece).model(piece=piece, **kind.named(row))], ignore_conflicts=True
            )
        # Only one that the catalogue put aside: what its owner took back stays private.
        elif not Recording.objects.filter(~Q(unlinked_from=None), pk=row[0]).update(
            piece=piece, unlinked_from=None
        ):
            raise Stale("Its owner has deleted the recording, or taken it back.")


@contextmanager
def recording_sets(
    piece: Piece, source: Edit.Source, author: User | None, reason: str = ""
) -> Iterator[None]:
    """Records as one edit whatever the block does to the piece's sets."""
    with transaction.atomic():
        before = {aspect: kind.of(piece) for aspect, kind in SETS.items()}
        yield
        changes = {
            aspect: difference(rows, SETS[aspect].of(piece)) for aspect, rows in before.items()
        }
        if changes := {aspect: rows for aspect, rows in changes.items() if any(rows)}:
            Edit.objects.create(
                piece=piece, changes=changes, source=source, author=author, reason=reason
            )
            settle([piece.pk])
