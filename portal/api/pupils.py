from dataclasses import replace
from datetime import date
from typing import Any
from uuid import UUID

from ninja import Field, Query, Router, Schema, Status

from catalog.books.models import Book
from catalog.browsing.filters import GradeName
from catalog.studio.marking import forget_for_pupil, mark_for_pupil, tick_for_pupil
from catalog.studio.models import LONGEST_NAME, Pupil
from catalog.studio.progress import progress_in
from catalog.studio.pupils import (
    Details,
    add_pupils,
    delete_pupil,
    details_of,
    revise_pupil,
    set_archived,
)
from catalog.teaching.overview import Glance, glances_at
from inference.errors import UnusableInput
from portal.accounts.ownership import act_for
from portal.api import repertoire, tastes
from portal.api.access import MembersRequest
from portal.api.schemas import Page, PieceOut, Suggested, Text, Words, described, piece_with_id
from portal.curricula.access import own_curriculum
from portal.studio.access import assigned_item_or_404, pupil_or_404

router = Router()


class Listed(Page):
    archived: bool = Field(False, description="The former pupils, in place of the present ones.")


class PupilIn(Schema):
    name: Words = Field(max_length=LONGEST_NAME)
    grade: GradeName | None = Field(None, examples=["ABRSM 3", "Faber 2A"])
    book: Text | None = Field(None, description="A book's key.")
    exam_date: date | None = None

    def over(self, details: Details) -> Details:
        """The details, with the fields that were given in place of theirs."""
        given = self.dict(exclude_unset=True, exclude={"is_archived"})
        if "grade" in given:
            given["grade"] = self.grade or ""
        if "book" in given:
            given["book"] = Book.objects.filter(key=self.book or "").first()
            if self.book and not given["book"]:
                raise UnusableInput("No book has that key.")
        return replace(details, **given)


class PupilChange(PupilIn):
    """What is left out stays as it is. Null clears a grade, a book or a date."""

    name: Words = Field("", max_length=LONGEST_NAME)
    is_archived: bool = False


class InHandOut(Schema):
    title: str
    piece: PieceOut | None = Field(description="Null if it is in the teacher's own words.")
    since: date


class PupilOut(Schema):
    id: int
    url: str
    name: str
    grade: str | None
    book: str | None
    exam_date: date | None
    is_archived: bool
    has_joined: bool = Field(description="Whether their own account has joined the record.")
    in_hand: list[InHandOut]
    last_lesson: date | None
    new_takes: int
    needs_a_piece: bool


class ProgressOut(Schema):
    id: UUID
    title: str
    items: int
    learned: list[int] = Field(description="The ids of its items that are learned.")


def _described(glance: Glance) -> dict[str, Any]:
    pupil = glance.pupil
    in_hand = [vars(e) | {"piece": e.piece and described(e.piece)} for e in glance.in_hand]
    return {
        **vars(pupil),
        **vars(glance),
        "url": pupil.get_absolute_url(),
        "grade": pupil.grade or None,
        "book": pupil.book and pupil.book.key,
        "has_joined": bool(pupil.account_id),
        "in_hand": in_hand,
        "needs_a_piece": bool(glance.why_a_new_piece),
    }


def _as_now(pupil: Pupil) -> dict[str, Any]:
    return _described(glances_at(Pupil.objects.filter(pk=pupil.pk))[0])


def _acting(request: MembersRequest, id: int) -> Pupil:
    act_for(request, pupil := pupil_or_404(request.user, id))
    return pupil


@router.get("", response=list[PupilOut], summary="My pupils, by name")
def pupils(request: MembersRequest, listed: Query[Listed]) -> list[dict[str, Any]]:
    found = request.user.pupils.filter(is_archived=listed.archived)
    return [_described(each) for each in glances_at(found)[listed.rows]]


@router.post("", response={201: PupilOut}, summary="Add one")
def add(request: MembersRequest, new: PupilIn) -> Status[Any]:
    return Status(201, _as_now(add_pupils(request.user, [new.over(Details(new.name))])[0]))


@router.get("/{id}", response=PupilOut, summary="One of them")
def pupil(request: MembersRequest, id: int) -> dict[str, Any]:
    return _as_now(pupil_or_404(request.user, id))


@router.patch("/{id}", response=PupilOut, summary="Change their details, or archive them")
def revise(request: MembersRequest, id: int, change: PupilChange) -> dict[str, Any]:
    pupil = pupil_or_404(request.user, id)
    revise_pupil(pupil, change.over(details_of(pupil)))
    if "is_archived" in change.model_fields_set:
        set_archived(pupil, change.is_archived)
    return _as_now(pupil)


@router.delete("/{id}", response={204: None}, summary="Delete the record, with lessons and takes")
def delete(request: MembersRequest, id: int) -> None:
    delete_pupil(pupil_or_404(request.user, id))


@router.get("/{id}/repertoire", response=repertoire.RepertoireOut, summary="Their level and pieces")
def pieces(request: MembersRequest, id: int, part: Query[repertoire.Part]) -> dict[str, Any]:
    _acting(request, id)
    return repertoire.repertoire(request, part)


@router.get("/{id}/next", response=Suggested, summary="Their next pieces")
def next_pieces(
    request: MembersRequest, id: int, wanted: Query[repertoire.Wanted]
) -> dict[str, Any]:
    _acting(request, id)
    return repertoire.my_next(request, wanted)


@router.put("/{id}/repertoire/{piece_id}", response=repertoire.EntryOut, summary="Mark a piece")
def mark(request: MembersRequest, id: int, piece_id: int, mark: repertoire.Mark) -> dict[str, Any]:
    pupil, piece = _acting(request, id), piece_with_id(piece_id, request)
    return repertoire.described_entry(mark_for_pupil(pupil, piece, mark.status, mark.feel))


@router.delete("/{id}/repertoire/{piece_id}", response={204: None}, summary="Take a mark back")
def forget(request: MembersRequest, id: int, piece_id: int) -> None:
    forget_for_pupil(_acting(request, id), piece_with_id(piece_id, request))


@router.get("/{id}/tastes", response=tastes.Tastes, summary="Their hands, tastes and books")
def their_tastes(request: MembersRequest, id: int) -> dict[str, Any]:
    _acting(request, id)
    return tastes.tastes(request)


@router.patch("/{id}/tastes", response=tastes.Tastes, summary="Change those that are given")
def change_tastes(request: MembersRequest, id: int, said: tastes.Tastes) -> dict[str, Any]:
    _acting(request, id)
    return tastes.change(request, said)


@router.get("/{id}/curricula", response=list[ProgressOut], summary="What is assigned to them")
def curricula(request: MembersRequest, id: int) -> list[dict[str, Any]]:
    return [
        vars(each.assignment.curriculum)
        | {"items": len(each.states), "learned": [item.pk for item in each.learned]}
        for each in progress_in(pupil_or_404(request.user, id))
    ]


@router.put("/{id}/curricula/{curriculum_id}", response={204: None}, summary="Assign one of mine")
def assign(request: MembersRequest, id: int, curriculum_id: UUID) -> None:
    pupil = pupil_or_404(request.user, id)
    pupil.assignments.get_or_create(curriculum=own_curriculum(request.user, curriculum_id))


@router.delete("/{id}/curricula/{curriculum_id}", response={204: None}, summary="Withdraw it")
def withdraw(request: MembersRequest, id: int, curriculum_id: UUID) -> None:
    pupil_or_404(request.user, id).assignments.filter(curriculum=curriculum_id).delete()


@router.put("/{id}/ticks/{item_id}", response={204: None}, summary="An item in my words is learned")
def tick(request: MembersRequest, id: int, item_id: int) -> None:
    pupil = pupil_or_404(request.user, id)
    tick_for_pupil(pupil, assigned_item_or_404(pupil, item_id), True)


@router.delete("/{id}/ticks/{item_id}", response={204: None}, summary="It is not learned yet")
def untick(request: MembersRequest, id: int, item_id: int) -> None:
    pupil = pupil_or_404(request.user, id)
    tick_for_pupil(pupil, assigned_item_or_404(pupil, item_id), False)
