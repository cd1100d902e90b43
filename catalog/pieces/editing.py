"""Adding and changing pieces. Every change records its source, and old addresses keep working."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.forms import model_to_dict

from catalog.accounts.models import User
from catalog.pieces.identity import natural_order, slug
from catalog.pieces.levels import settle_levels
from catalog.pieces.models import Composer, Edit, FormerSlug, Piece
from catalog.pieces.search import search_words

SLUG_LENGTH = 200


@transaction.atomic
def add_pieces(pieces: list[Piece], source: Edit.Source, author: User | None = None) -> list[Piece]:
    taken = _slugs_of_others(None)
    for piece in pieces:
        _derive(piece, taken)
        taken.add(piece.slug)
    Piece.objects.bulk_create(pieces)
    Edit.objects.bulk_create(
        Edit(piece=piece, changes=_as_new(piece), source=source, author=author) for piece in pieces
    )
    settle_levels(Piece.objects.filter(pk__in=[piece.pk for piece in pieces]))
    return pieces


@transaction.atomic
def edit_piece(
    piece: Piece, changes: dict[str, Any], source: Edit.Source, author: User | None = None
) -> None:
    stored = Piece.objects.select_for_update().get(pk=piece.pk)
    before = model_to_dict(stored, changes)
    for field, value in changes.items():
        setattr(stored, field, value)
    after = model_to_dict(stored, changes)
    if differences := {
        field: [before[field], after[field]] for field in after if before[field] != after[field]
    }:
        Edit.objects.create(piece=stored, changes=differences, source=source, author=author)
        _save(stored)
    piece.refresh_from_db()


def record_listings_edit(
    piece: Piece, before: Iterable[Model], source: Edit.Source, author: User | None
) -> None:
    changes = {"listings": [list(map(str, before)), list(map(str, piece.listings.all()))]}
    Edit.objects.create(piece=piece, changes=changes, source=source, author=author)
    settle_levels(Piece.objects.filter(pk=piece.pk))


@transaction.atomic
def follow_composer(composer: Composer) -> None:
    """After a composer is renamed, their pieces are found and addressed by the new name."""
    for piece in composer.pieces.select_for_update():
        _save(piece)


def fields_edited_by_people() -> dict[int, set[str]]:
    """By piece. An import leaves these as they are."""
    fields = defaultdict(set)
    for piece, changes in Edit.objects.filter(source=Edit.Source.MODERATOR).values_list(
        "piece", "changes"
    ):
        fields[piece].update(changes)
    return fields


def _save(piece: Piece) -> None:
    former = piece.slug
    _derive(piece, _slugs_of_others(piece))
    piece.save()
    if piece.slug != former:
        piece.former_slugs.filter(slug=piece.slug).delete()
        piece.former_slugs.create(slug=former)
    settle_levels(Piece.objects.filter(pk=piece.pk))


def _derive(piece: Piece, taken: set[str]) -> None:
    piece.search_words = search_words(piece)
    piece.shelf_mark = "\t".join(
        natural_order(text)
        for text in (
            piece.composer.sort_name,
            piece.catalogue or "zz",
            str(piece.position or 0),
            piece.title,
        )
    )
    wanted = _wanted_slug(piece)
    candidates = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    piece.slug = next(candidate for candidate in candidates if candidate not in taken)


def _wanted_slug(piece: Piece) -> str:
    return (
        slug(f"{piece.composer.surname} {piece.title} {piece.catalogue}")[:SLUG_LENGTH] or "piece"
    )


def _slugs_of_others(piece: Piece | None) -> set[str]:
    current, former = Piece.objects.all(), FormerSlug.objects.all()
    if piece:
        current = current.filter(slug__startswith=_wanted_slug(piece)).exclude(pk=piece.pk)
        former = former.filter(slug__startswith=_wanted_slug(piece)).exclude(piece=piece)
    return {*current.values_list("slug", flat=True), *former.values_list("slug", flat=True)}


def _as_new(piece: Piece) -> dict[str, list[Any]]:
    values = model_to_dict(piece, exclude=["id"])
    return {field: [None, value] for field, value in values.items() if value not in (None, "", [])}
