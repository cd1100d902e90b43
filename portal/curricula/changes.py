"""Changing a curriculum. Each view ends by showing it as it now stands."""

from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from catalog.accounts.models import User
from catalog.curricula import editing, sharing
from catalog.curricula.models import Curriculum, Item, Unit
from catalog.curricula.replacing import replace_unlocked, undo_replacement
from inference.errors import UnusableInput
from portal.accounts.signed_in import for_members
from portal.curricula.access import own_curriculum, own_item, own_unit
from portal.curricula.forms import CurriculumForm, ItemForm, PlaceForm, RevisionForm, UnitForm
from portal.pieces.ticks import chosen_pieces, untick

Actions = dict[str, Callable[[], object]]
MOST_NAMED = 5


@require_POST
@for_members
def change_curriculum(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    curriculum = own_curriculum(user, id)
    title = request.POST.get("title", "").replace("\0", "").strip()[:200]
    book = request.POST.get("book", "").replace("\0", "")[:200]
    actions: Actions = {
        "own": lambda: editing.set_owned(curriculum, book, True),
        "disown": lambda: editing.set_owned(curriculum, book, False),
        "add-unit": lambda: editing.add_unit(curriculum, title or "New unit"),
        "replace": lambda: _replace(request, curriculum),
        "undo-replace": lambda: _undo_replacement(request, curriculum),
        "share": lambda: sharing.share_by_link(curriculum),
        "revoke": lambda: sharing.revoke_link(curriculum),
        "publish": lambda: sharing.set_published(curriculum, True),
        "unpublish": lambda: sharing.set_published(curriculum, False),
    }
    return _act(request, curriculum, actions)


@require_POST
@for_members
def change_unit(request: HttpRequest, user: User, id: int) -> HttpResponse:
    unit = own_unit(user, id)
    return _act(request, unit.curriculum, _arranging(unit))


@require_POST
@for_members
def change_item(request: HttpRequest, user: User, id: int) -> HttpResponse:
    item, place = own_item(user, id), _place(request)
    curriculum = item.unit.curriculum
    actions: Actions = {
        "move": lambda: editing.move_item(
            item, _unit_in(curriculum, place), place.cleaned_data["before"]
        ),
        "lock": lambda: editing.set_locked(item, True),
        "unlock": lambda: editing.set_locked(item, False),
    }
    return _act(request, curriculum, actions | _arranging(item))


@require_POST
@for_members
def add(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    curriculum, place = own_curriculum(user, id), _place(request)
    items = [Item(piece=piece) for piece in chosen_pieces(request)]
    items += [Item(title=text) for text in [place.cleaned_data["text"]] if text]

    def add_them() -> None:
        if not items:
            raise UnusableInput("Nothing was added. The piece may have left the catalogue.")
        editing.add_items(unit := _unit_in(curriculum, place), items, place.cleaned_data["before"])
        named = "; ".join(map(str, items)) if len(items) <= MOST_NAMED else f"{len(items)} pieces"
        messages.info(request, f"Added to “{unit}”: {named}.")

    shown = _shown_after(request, curriculum, add_them)
    return untick(request, shown, [item.piece for item in items if item.pk and item.piece])


@for_members
def add_ticked(request: HttpRequest, user: User) -> HttpResponse:
    """Add the ticked pieces to the curriculum that the teacher chooses, or to a new one."""
    pieces = chosen_pieces(request)
    if request.method == "POST":
        units = [(Unit(title="Pieces"), [Item(piece=piece) for piece in pieces])]
        made = editing.create_curriculum(user, "New curriculum", units)
        return untick(request, redirect(made), pieces)
    units_of = Unit.objects.filter(curriculum__owner=user, removed=None).select_related(
        "curriculum"
    )
    context = {
        "pieces": pieces,
        "units": units_of.order_by("-curriculum__changed", "curriculum", "position"),
    }
    return render(request, "curricula/add.html", context)


@for_members
def edit_curriculum(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    curriculum = own_curriculum(user, id)
    return _edit(request, curriculum, CurriculumForm(request.POST or None, instance=curriculum))


@for_members
def edit_unit(request: HttpRequest, user: User, id: int) -> HttpResponse:
    unit = own_unit(user, id)
    return _edit(request, unit.curriculum, UnitForm(request.POST or None, instance=unit))


@for_members
def edit_item(request: HttpRequest, user: User, id: int) -> HttpResponse:
    item = own_item(user, id)
    return _edit(request, item.unit.curriculum, ItemForm(request.POST or None, instance=item))


@require_POST
@for_members
def delete(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    curriculum = own_curriculum(user, id)
    editing.delete_curricula(user.curricula.filter(pk=id))
    messages.info(request, f"“{curriculum}” is deleted.")
    return redirect("teach")


def _replace(request: HttpRequest, curriculum: Curriculum) -> None:
    if not replace_unlocked(curriculum):
        messages.info(
            request,
            "Nothing was replaced. Each piece is locked, has your notes, has been begun, "
            "is of the book that is followed, or is the last that fits.",
        )


def _undo_replacement(request: HttpRequest, curriculum: Curriculum) -> None:
    named = request.POST.get("replacement", "")
    staying = undo_replacement(curriculum, int(named[:18]) if named.isdecimal() else None)
    told = "The former pieces are back."
    if staying:
        told += f" These stay too, since they are in use: {'; '.join(map(str, staying))}."
    messages.info(request, told)


def _arranging(thing: Item | Unit) -> Actions:
    return {
        "up": lambda: editing.nudge(thing, up=True),
        "down": lambda: editing.nudge(thing, up=False),
        "remove": lambda: editing.set_removed(thing, True),
        "restore": lambda: editing.set_removed(thing, False),
    }


def _act(request: HttpRequest, curriculum: Curriculum, actions: Actions) -> HttpResponse:
    if request.POST.get("action") not in actions:
        raise BadRequest
    return _shown_after(request, curriculum, actions[request.POST["action"]])


def _shown_after(
    request: HttpRequest, curriculum: Curriculum, change: Callable[[], object]
) -> HttpResponse:
    try:
        change()
    except editing.Deleted:
        raise  # there may be no page to go back to
    except UnusableInput as error:
        messages.error(request, str(error))
    return redirect(curriculum)


def _place(request: HttpRequest) -> PlaceForm:
    if not (place := PlaceForm(request.POST)).is_valid():
        raise BadRequest
    return place


def _unit_in(curriculum: Curriculum, place: PlaceForm) -> Unit:
    """The unit that is named, or else the last."""
    named = curriculum.units.filter(pk=place.cleaned_data["unit"] or 0).first()
    return (
        named
        or curriculum.units.filter(removed=None).last()
        or editing.add_unit(curriculum, "Pieces")
    )


def _edit(request: HttpRequest, curriculum: Curriculum, form: RevisionForm) -> HttpResponse:
    name = str(form.instance)
    if not form.is_valid():
        return render(
            request, "curricula/revise.html", {"form": form, "curriculum": curriculum, "name": name}
        )
    if editing.revise(form.instance, form.changes):
        messages.info(
            request, "Another tab had changed this too. What it wrote is kept in the notes."
        )
    return redirect(curriculum)
