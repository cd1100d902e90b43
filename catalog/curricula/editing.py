"""Changing a curriculum.

A change names only what it touches ("this piece before that one"), never the whole order, and
takes its turn on the curriculum's row. So an out-of-date tab undoes nothing that another did.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from catalog.accounts.models import User
from catalog.curricula.models import Curriculum, Item, Unit
from catalog.curricula.plan import Plan
from catalog.pieces.models import Piece
from inference.errors import UnusableInput

MOST_ITEMS, MOST_UNITS = 1000, 200


class Deleted(UnusableInput):
    """What was to be changed went while the change waited for its turn."""


@contextmanager
def changing(thing: Curriculum | Unit | Item) -> Iterator[None]:
    """Hold the thing's curriculum for one change, which happens whole or not at all.

    Raises `Deleted` if the thing is gone, and `UnusableInput` if the change passes a limit.
    """
    curriculum = curriculum_of(thing)
    with transaction.atomic():
        if not Curriculum.objects.filter(pk=curriculum.pk).update(changed=timezone.now()):
            raise Deleted(f"“{curriculum}” has been deleted, so nothing was changed.")
        if not type(thing).objects.filter(pk=thing.pk).exists():  # type: ignore[misc]
            raise Deleted(f"“{thing}” is no longer in the curriculum, so nothing was changed.")
        items_before, units_before = _size_of(curriculum)
        yield
        items, units = _size_of(curriculum)
        # One that is stored past a limit can still be rearranged and cut down.
        check_size(items if items > items_before else 0, units if units > units_before else 0)


def check_size(items: int, units: int = 0) -> None:
    if items > MOST_ITEMS:
        raise UnusableInput(f"A curriculum can have at most {MOST_ITEMS:,} pieces. Split the list.")
    if units > MOST_UNITS:
        raise UnusableInput(f"A curriculum can have at most {MOST_UNITS} units.")


def curriculum_of(thing: Curriculum | Unit | Item) -> Curriculum:
    if isinstance(thing, Item):
        return thing.unit.curriculum
    return thing.curriculum if isinstance(thing, Unit) else thing


@transaction.atomic
def create_curriculum(
    owner: User, title: str, units: Sequence[tuple[Unit, list[Item]]] = (), **fields: Any
) -> Curriculum:
    check_size(sum(len(items) for _, items in units), len(units))
    curriculum = Curriculum.objects.create(owner=owner, title=title[:200], **fields)
    made = [
        (Unit(curriculum=curriculum, title=unit.title, notes=unit.notes, position=position), items)
        for position, (unit, items) in enumerate(units or [(Unit(title="Pieces"), [])], 1)
    ]
    Unit.objects.bulk_create(unit for unit, _ in made)
    for unit, items in made:
        for position, item in enumerate(items, 1):
            item.unit, item.position = unit, position
    Item.objects.bulk_create(item for _, items in made for item in items)
    return curriculum


def copy_curriculum(curriculum: Curriculum, owner: User) -> Curriculum:
    units = list(Plan.as_read_by(owner, curriculum).units.items())
    for _, items in units:
        for item in items:
            item.pk, item._state.adding = None, True
    title = f"{curriculum.title[:190]} (copy)" if owner == curriculum.owner else curriculum.title
    kept = {name: getattr(curriculum, name) for name in ("notes", "programme", "minutes")}
    brief = {name: value for name, value in curriculum.brief.items() if name != "owned"}
    return create_curriculum(owner, title, units, brief=brief, **kept)


@transaction.atomic
def delete_curricula(curricula: QuerySet[Curriculum]) -> None:
    """Delete them after any change that is under way. Django would start with their items."""
    held = list(curricula.select_for_update().order_by("pk").values_list("pk", flat=True))
    Curriculum.objects.filter(pk__in=held).delete()


def add_unit(curriculum: Curriculum, title: str, notes: str = "") -> Unit:
    with changing(curriculum):
        last = curriculum.units.aggregate(last=Max("position"))["last"] or 0
        return curriculum.units.create(title=title, notes=notes, position=last + 1)


def add_items(unit: Unit, items: list[Item], before: int | None = None) -> list[Item]:
    with changing(unit):
        Unit.objects.filter(pk=unit.pk).update(removed=None)  # another tab may have removed it
        others = list(unit.items.all())
        for item in items:
            item.unit = unit
        Item.objects.bulk_create(items)
        _arrange(others, items, before)
    return items


def move_item(item: Item, unit: Unit, before: int | None) -> None:
    """Move an item before another, or to the unit's end if `before` is not in it."""
    with changing(item):
        Unit.objects.filter(pk=unit.pk).update(removed=None)
        Item.objects.filter(pk=item.pk).update(unit=unit)
        item.refresh_from_db(fields=["position"])
        _arrange(list(unit.items.exclude(pk=item.pk)), [item], before)


def nudge(thing: Item | Unit, up: bool) -> None:
    """Move it up or down one place. A piece at the edge of its unit crosses into the next."""
    with changing(thing):
        plan = Plan.of(curriculum_of(thing))
        if isinstance(thing, Unit):
            units = list(plan.units)
            if thing in units and 0 <= (place := units.index(thing) + (-1 if up else 1)) < len(
                units
            ):
                moved = units.pop(units.index(thing))
                _arrange(units, [moved], units[place].pk if place < len(units) else None)
            return
        places = [(unit, item) for unit, items in plan.units.items() for item in (*items, None)]
        here = next((n for n, (_, item) in enumerate(places) if item == thing), None)
        if here is not None and 0 <= (there := here - 1 if up else here + 2) < len(places):
            unit, before = places[there]
            move_item(thing, unit, before.pk if before else None)


def set_removed(thing: Item | Unit, removed: bool) -> None:
    """Remove it or bring it back. Meanwhile it keeps its place and its notes."""
    with changing(thing):
        type(thing).objects.filter(pk=thing.pk).update(removed=timezone.now() if removed else None)
        if isinstance(thing, Item) and not removed:
            Unit.objects.filter(items=thing).update(removed=None)


def set_locked(item: Item, is_locked: bool) -> None:
    with changing(item):
        Item.objects.filter(pk=item.pk).update(is_locked=is_locked)


def confirm_match(item: Item, piece: Piece | None) -> None:
    """Settle which piece an item is. With no piece, it stays in the teacher's own words."""
    with changing(item):
        Item.objects.filter(pk=item.pk).update(piece=piece, candidates=[])
        if piece != item.piece:
            Item.objects.filter(pk=item.pk).update(reason="", book=None, slot={})


def set_owned(curriculum: Curriculum, book_key: str, is_owned: bool) -> None:
    """Note that the pupil has a book, or has not after all."""
    with changing(curriculum):
        curriculum.refresh_from_db()
        others = [key for key in curriculum.brief.get("owned", []) if key != book_key]
        curriculum.brief["owned"] = [*others, book_key] if is_owned else others
        curriculum.save(update_fields=["brief"])


def revise(thing: Curriculum | Unit | Item, changes: Mapping[str, tuple[Any, Any]]) -> bool:
    """Store the edits of one form.

    `changes` has what each field was when the form was opened, and what it is to be.

    Where another tab changed the same field meanwhile, its words are kept in the notes. Returns
    whether that happened.
    """
    with changing(thing):
        thing.refresh_from_db()
        theirs = []
        for field, (was, wanted) in changes.items():
            current = getattr(thing, field)
            if current not in (None, "") and _plain(current) not in (_plain(was), _plain(wanted)):
                theirs.append(f"From another tab: {current}")
            setattr(thing, field, wanted)
        thing.notes = "\n\n".join(filter(None, [thing.notes, *theirs]))
        thing.save(update_fields=[*changes, "notes"])
    return bool(theirs)


def _size_of(curriculum: Curriculum) -> tuple[int, int]:
    units = curriculum.units.filter(removed=None)
    return Item.objects.filter(unit__in=units, removed=None).count(), units.count()


def _plain(value: object) -> list[str]:
    return str(value).split()


def _arrange(
    others: Sequence[Item | Unit], moved: Sequence[Item | Unit], before: int | None
) -> None:
    place = next((n for n, each in enumerate(others) if each.pk == before), len(others))
    shifted: list[Any] = []
    for position, each in enumerate([*others[:place], *moved, *others[place:]], 1):
        if each.position != position:
            each.position = position
            shifted.append(each)
    if shifted:
        type(shifted[0]).objects.bulk_update(shifted, ["position"])
