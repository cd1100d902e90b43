"""Changing a curriculum.

A change names only what it touches ("this piece before that one"), never the whole order, and
takes its turn on the curriculum's row. So an out-of-date tab undoes nothing that another did.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from catalog.accounts.models import User
from catalog.curricula.models import Curriculum, Item, Unit
from catalog.curricula.plan import Plan
from catalog.pieces.models import Piece
from inference.errors import UnusableInput

MOST_ITEMS, MOST_UNITS = 1000, 200


@contextmanager
def changing(curriculum: Curriculum) -> Iterator[None]:
    with transaction.atomic():
        Curriculum.objects.filter(pk=curriculum.pk).update(changed=timezone.now())
        yield


@transaction.atomic
def create_curriculum(
    owner: User, title: str, units: Sequence[tuple[Unit, list[Item]]] = (), **fields: Any
) -> Curriculum:
    curriculum = Curriculum.objects.create(owner=owner, title=title[:200], **fields)
    for unit, items in units or [(Unit(title="Pieces"), [])]:
        add_items(add_unit(curriculum, unit.title, unit.notes), items)
    return curriculum


def copy_curriculum(curriculum: Curriculum, owner: User) -> Curriculum:
    units = list(Plan.of(curriculum).units.items())
    for _, items in units:
        for item in items:
            item.pk, item._state.adding = None, True
    title = f"{curriculum.title[:190]} (copy)" if owner == curriculum.owner else curriculum.title
    kept = {name: getattr(curriculum, name) for name in ("notes", "brief", "programme", "minutes")}
    return create_curriculum(owner, title, units, **kept)


def add_unit(curriculum: Curriculum, title: str, notes: str = "") -> Unit:
    with changing(curriculum):
        if curriculum.units.filter(removed=None).count() >= MOST_UNITS:
            raise UnusableInput(f"A curriculum can have at most {MOST_UNITS} units.")
        last = curriculum.units.aggregate(last=Max("position"))["last"] or 0
        return curriculum.units.create(title=title, notes=notes, position=last + 1)


def add_items(unit: Unit, items: list[Item], before: int | None = None) -> list[Item]:
    with changing(unit.curriculum):
        present = Item.objects.filter(
            unit__curriculum=unit.curriculum, removed=None, unit__removed=None
        )
        check_size(present.count() + len(items))
        Unit.objects.filter(pk=unit.pk).update(removed=None)  # another tab may have removed it
        others = list(unit.items.all())
        for item in items:
            item.unit = unit
        Item.objects.bulk_create(items)
        _arrange(others, items, before)
    return items


def check_size(items: int) -> None:
    if items > MOST_ITEMS:
        raise UnusableInput(f"A curriculum can have at most {MOST_ITEMS:,} pieces. Split the list.")


def move_item(item: Item, unit: Unit, before: int | None) -> None:
    """To the end of the unit, if `before` is not in it."""
    with changing(unit.curriculum):
        Unit.objects.filter(pk=unit.pk).update(removed=None)
        Item.objects.filter(pk=item.pk).update(unit=unit)
        _arrange(list(unit.items.exclude(pk=item.pk)), [item], before)


def nudge(thing: Item | Unit, up: bool) -> None:
    """By one place. A piece at the edge of its unit crosses into the next."""
    curriculum = thing.curriculum if isinstance(thing, Unit) else thing.unit.curriculum
    with changing(curriculum):
        plan = Plan.of(curriculum)
        if isinstance(thing, Unit):
            units = list(plan.units)
            if thing in units and 0 <= (place := units.index(thing) + (-1 if up else 1)) < len(
                units
            ):
                units.remove(thing)
                _arrange(units, [thing], units[place].pk if place < len(units) else None)
            return
        places = [(unit, item) for unit, items in plan.units.items() for item in (*items, None)]
        here = next((n for n, (_, item) in enumerate(places) if item == thing), None)
        if here is not None and 0 <= (there := here - 1 if up else here + 2) < len(places):
            unit, before = places[there]
            move_item(thing, unit, before.pk if before else None)


def set_removed(thing: Item | Unit, removed: bool) -> None:
    """What is removed keeps its place and its notes, for when it is brought back."""
    type(thing).objects.filter(pk=thing.pk).update(removed=timezone.now() if removed else None)
    if isinstance(thing, Item) and not removed:
        set_removed(thing.unit, False)


def set_locked(item: Item, is_locked: bool) -> None:
    Item.objects.filter(pk=item.pk).update(is_locked=is_locked)


def confirm_match(item: Item, piece: Piece | None) -> None:
    """With no piece, it stays in the teacher's own words."""
    Item.objects.filter(pk=item.pk).update(piece=piece, candidates=[])


def revise(thing: Curriculum | Unit | Item, changes: Mapping[str, tuple[Any, Any]]) -> bool:
    """`changes` has what each field was when the form was opened, and what it is to be.

    Where another tab changed the same field meanwhile, its words are kept in the notes.
    Returns whether that happened.
    """
    with transaction.atomic():
        thing.refresh_from_db(from_queryset=type(thing).objects.select_for_update())  # type: ignore[arg-type]
        theirs = []
        for field, (was, wanted) in changes.items():
            current = getattr(thing, field)
            if current and _plain(current) not in (_plain(was), _plain(wanted)):
                theirs.append(f"From another tab: {current}")
            setattr(thing, field, wanted)
        thing.notes = "\n\n".join(filter(None, [thing.notes, *theirs]))
        thing.save(update_fields=[*changes, "notes"])
    return bool(theirs)


def _plain(value: object) -> list[str]:
    return str(value).split()


def _arrange(
    others: Sequence[Item | Unit], moved: Sequence[Item | Unit], before: int | None
) -> None:
    place = next((n for n, each in enumerate(others) if each.pk == before), len(others))
    ordered: list[Any] = [*others[:place], *moved, *others[place:]]
    for position, each in enumerate(ordered, 1):
        each.position = position
    if ordered:
        type(ordered[0]).objects.bulk_update(ordered, ["position"])
