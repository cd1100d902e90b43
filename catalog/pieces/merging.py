"""Making two pieces one. The duplicate stays, hidden, so that its addresses and its key lead on."""

from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import ForeignObjectRel

from catalog.pieces.models import Edit, FormerSlug, Merge, Piece
from catalog.pieces.settling import settle
from catalog.students.models import RepertoireEntry
from inference.errors import UnusableInput

Status = RepertoireEntry.Status
_FURTHEST_LAST = (Status.REFUSED, Status.WANT, Status.LEARNING, Status.LEARNED)
_FILLED = (
    "catalogue",
    "era",
    "tonality",
    "collection",
    "published_level",
    "decided_level",
    "stated_seconds",
)


def check_mergeable(duplicate: Piece, survivor: Piece) -> None:
    if (
        duplicate == survivor
        or duplicate in survivor.ancestors()
        or survivor in duplicate.ancestors()
    ):
        raise UnusableInput("A piece is not a duplicate of itself, nor of its own movement.")


def gaps_filled_by(duplicate: Piece, survivor: Piece) -> dict[str, list[Any]]:
    return {
        field: [getattr(survivor, field), getattr(duplicate, field)]
        for field in _FILLED
        if getattr(survivor, field) in (None, "") and getattr(duplicate, field) not in (None, "")
    }


def merge(duplicate: Piece, survivor: Piece) -> None:
    """Every row that points at the duplicate moves, but for one that the survivor has already."""
    check_mergeable(duplicate, survivor)
    for entry in RepertoireEntry.objects.filter(piece=duplicate):
        lesser = _FURTHEST_LAST[: _FURTHEST_LAST.index(entry.status)]
        same = RepertoireEntry.objects.filter(student=entry.student_id, piece=survivor)
        same.filter(status__in=lesser).update(
            status=entry.status, feel=entry.feel, since=entry.since
        )
    moved = {name: _move(relation, duplicate, survivor) for name, relation in _relations().items()}
    Merge.objects.create(duplicate=duplicate, moved=moved)
    Piece.objects.filter(pk=duplicate.pk).update(merged_into=survivor)
    settle([duplicate.pk, survivor.pk])


def unmerge(duplicate: Piece, survivor: Piece) -> None:
    record = Merge.objects.get(duplicate=duplicate)
    for name, relation in _relations().items():
        _move(relation, survivor, duplicate, pk__in=record.moved.get(name, []))
    record.delete()
    Piece.objects.filter(pk=duplicate.pk).update(merged_into=None)
    settle([duplicate.pk, survivor.pk])


def _relations() -> dict[str, Any]:
    """Found by looking, so that a model added later cannot be forgotten."""
    return {
        f"{each.related_model._meta.label}.{each.field.name}": each
        for each in Piece._meta.get_fields(include_hidden=True)
        if isinstance(each, ForeignObjectRel)
        and each.related_model not in (Edit, FormerSlug, Merge)
        and each.related_name not in ("corrections", "review_items")  # they are about that very row
    }


def _move(relation: Any, old: Piece, new: Piece, **only: Any) -> list[str]:
    rows, moved = relation.related_model.objects.filter(**{relation.field.name: old}, **only), []
    for pk in rows.values_list("pk", flat=True):
        try:
            with transaction.atomic():
                rows.filter(pk=pk).update(**{relation.field.name: new})
        except IntegrityError:
            continue
        moved.append(str(pk))
    return moved
