"""Making two pieces one. The duplicate stays, hidden, so that its addresses and its key lead on."""

from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import ForeignObjectRel
from django.forms import model_to_dict

from catalog.pieces.identity import slug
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
    if survivor.is_proposal and not duplicate.is_proposal:
        raise UnusableInput("This entry is in no list. Propose the merge from the other’s page.")


def gaps_filled_by(duplicate: Piece, survivor: Piece) -> dict[str, list[Any]]:
    """And the duplicate's names and numbers, so that a search for them still finds the piece."""
    filled = {
        field: [getattr(survivor, field), getattr(duplicate, field)]
        for field in _FILLED
        if getattr(survivor, field) in (None, "") and getattr(duplicate, field) not in (None, "")
    }
    for field, main, own, theirs in (
        ("nicknames", "title", survivor.nicknames, duplicate.nicknames),
        ("other_numbers", "catalogue", survivor.other_numbers, duplicate.other_numbers),
    ):
        known = {"", *map(slug, [getattr(survivor, main) or getattr(duplicate, main), *own])}
        if new := [
            each[:100] for each in (getattr(duplicate, main), *theirs) if slug(each) not in known
        ]:
            filled[field] = [own, own + new]
    return filled


def merge(duplicate: Piece, survivor: Piece) -> None:
    """Every row that points at the duplicate moves, but for one that the survivor has already."""
    check_mergeable(duplicate, survivor)
    raised = _raise_entries(duplicate, survivor)
    moved = {name: _move(relation, duplicate, survivor) for name, relation in _relations().items()}
    Merge.objects.create(duplicate=duplicate, moved=moved, raised=raised)
    Piece.objects.filter(pk=duplicate.pk).update(merged_into=survivor)
    settle([duplicate.pk, survivor.pk])


def unmerge(duplicate: Piece, survivor: Piece) -> None:
    record = Merge.objects.get(duplicate=duplicate)
    for name, relation in _relations().items():
        _move(relation, survivor, duplicate, pk__in=record.moved.get(name, []))
    for entry in record.raised:  # unless the student has changed it since
        RepertoireEntry.objects.filter(**entry["after"]).update(**entry["before"])
    record.delete()
    Piece.objects.filter(pk=duplicate.pk).update(merged_into=None)
    settle([duplicate.pk, survivor.pk])


def _raise_entries(duplicate: Piece, survivor: Piece) -> list[dict[str, Any]]:
    """A student who has both keeps the one that they got further with."""
    fields, raised = ("status", "feel", "since"), []
    for entry in RepertoireEntry.objects.filter(piece=duplicate):
        lesser = _FURTHEST_LAST[: _FURTHEST_LAST.index(entry.status)]
        same = RepertoireEntry.objects.filter(student=entry.student_id, piece=survivor)
        for other in same.filter(status__in=lesser):
            before, after = (model_to_dict(each, fields) for each in (other, entry))
            same.update(**after)
            raised.append({"before": before, "after": after | {"pk": other.pk}})
    return raised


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
