from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from catalog.curricula import editing
from catalog.curricula.models import LONGEST_NOTES, Curriculum, Item, Unit
from catalog.curricula.plan import Plan
from catalog.curricula.programmes import RECITAL, check_programme
from catalog.curricula.sharing import is_own_or_assigned, readable_by
from catalog.curricula.sources import Sources, Volume
from catalog.syllabuses.exams import exam_with_key
from inference.errors import UnusableInput
from portal.api.access import MembersRequest
from portal.api.schemas import Id, Page, PieceOut, Text, WholeLevel, Words, described, piece_with_id
from portal.curricula.access import own_curriculum, own_item, own_unit

router = Router()


class Heading(Schema):
    title: Words = Field(max_length=200)
    notes: Text = Field("", max_length=LONGEST_NOTES)


class ItemIn(Schema):
    """A piece of the catalogue, or else a title in your own words."""

    piece_id: Id | None = None
    composer: Text = Field("", max_length=200)
    title: Text = Field("", max_length=500)
    level: WholeLevel | None = None
    notes: Text = Field("", max_length=LONGEST_NOTES)

    def item(self) -> Item:
        if not (self.piece_id or self.title.strip()):
            raise UnusableInput("An item needs a piece_id or a title.")
        piece = piece_with_id(self.piece_id) if self.piece_id else None
        words = self.dict(include={"composer", "title", "notes"})
        return Item(piece=piece, own_level=self.level, **words)


class UnitIn(Heading):
    items: list[ItemIn] = Field([], max_length=editing.MOST_ITEMS)


class CurriculumIn(Heading):
    programme: Text = Field("", max_length=200, description="`recital`, or the key of an exam.")
    units: list[UnitIn] = Field([], max_length=editing.MOST_UNITS)


class Move(Schema):
    unit_id: Id
    before: Id | None = Field(None, description="An item's id. With none, it goes to the end.")


class ItemOut(Schema):
    id: int
    piece: PieceOut | None
    composer: str
    title: str
    own_words: str = Field(description="As the teacher named it. Of a match, for its owner only.")
    level: int | None
    notes: str
    reason: str = Field(description="Why a draft has it.")


class UnitOut(Schema):
    id: int
    title: str
    notes: str
    items: list[ItemOut]


class CurriculumOut(Schema):
    id: UUID
    title: str
    notes: str
    changed: datetime


class FindingOut(Schema):
    holds: bool | None = Field(description="Null where Gradus cannot tell.")
    text: str


class VolumeOut(Schema):
    title: str
    publisher: str
    isbn: str
    piece_ids: list[int]


class FreeScoreOut(Schema):
    piece_id: int
    imslp_url: str = Field(description="A page or a search. Empty if this site has the score.")


class SourcesOut(Schema):
    to_buy: list[VolumeOut]
    owned: list[VolumeOut]
    free: list[FreeScoreOut]
    unknown: list[int] = Field(description="The ids of the items that have no known source.")


class CurriculumInFull(CurriculumOut):
    sources: SourcesOut
    units: list[UnitOut]
    programme: str
    findings: list[FindingOut] = Field(
        description="Against Gradus's copy of the lists. They never promise that a piece is valid."
    )


def _sources(sources: Sources) -> dict[str, Any]:
    def volume(each: Volume) -> dict[str, Any]:
        facts = {name: getattr(each.book, name, "") for name in ("publisher", "isbn")}
        return facts | {"title": each.title, "piece_ids": [piece.pk for piece in each.pieces]}

    return {
        "to_buy": [volume(each) for each in sources.to_buy],
        "owned": [volume(each) for each in sources.owned],
        "free": [{"piece_id": each.piece.pk, "imslp_url": each.imslp} for each in sources.free],
        "unknown": [item.pk for item in sources.unknown],
    }


def _in_full(request: MembersRequest, curriculum: Curriculum) -> dict[str, Any]:
    def item(each: Item) -> dict[str, Any]:
        piece = described(each.piece) if each.piece else None
        named = {name: piece[name] for name in ("composer", "title")} if piece else {}
        return (
            vars(each) | named | {"piece": piece, "level": each.level, "own_words": each.own_words}
        )

    plan = Plan.as_read_by(request.user, curriculum)
    units, is_theirs = plan.units.items(), is_own_or_assigned(curriculum, request.user)
    return vars(curriculum) | {
        "units": [vars(unit) | {"items": [item(each) for each in items]} for unit, items in units],
        "sources": _sources(Sources.of(plan, for_the_pupil=is_theirs)),
        "findings": check_programme(plan, exam_with_key(curriculum.programme)),
    }


@router.get("", response=list[CurriculumOut], summary="My curricula")
def curricula(request: MembersRequest, page: Query[Page]) -> QuerySet[Curriculum]:
    return request.user.curricula.all()[page.rows]


@router.post("", response={201: CurriculumInFull}, summary="Make one")
def create(request: MembersRequest, new: CurriculumIn) -> Status[Any]:
    editing.check_size(sum(len(unit.items) for unit in new.units))
    exam = exam_with_key(new.programme)
    if not exam and new.programme not in ("", RECITAL):
        raise UnusableInput("No exam has that key. A grade's lists give the keys of its exams.")
    programme = exam.key if exam else new.programme
    units = [
        (Unit(title=unit.title, notes=unit.notes), [each.item() for each in unit.items])
        for unit in new.units
    ]
    made = editing.create_curriculum(
        request.user, new.title, units, notes=new.notes, programme=programme
    )
    return Status(201, _in_full(request, made))


@router.get("/{id}", response=CurriculumInFull, summary="One that is mine, assigned or published")
def curriculum(request: MembersRequest, id: UUID) -> dict[str, Any]:
    return _in_full(request, get_object_or_404(readable_by(request.user), pk=id))


@router.delete("/{id}", response={204: None}, summary="Delete it")
def delete_curriculum(request: MembersRequest, id: UUID) -> None:
    editing.delete_curricula(Curriculum.objects.filter(pk=own_curriculum(request.user, id).pk))


@router.post("/{id}/units", response=CurriculumInFull, summary="Add a unit at the end")
def add_unit(request: MembersRequest, id: UUID, new: Heading) -> dict[str, Any]:
    return _in_full(
        request, editing.add_unit(own_curriculum(request.user, id), **new.dict()).curriculum
    )


@router.post("/units/{id}/items", response=CurriculumInFull, summary="Add a piece to a unit")
def add_item(request: MembersRequest, id: int, new: ItemIn) -> dict[str, Any]:
    editing.add_items(unit := own_unit(request.user, id), [new.item()])
    return _in_full(request, unit.curriculum)


@router.post("/items/{id}/move", response=CurriculumInFull, summary="Move a piece")
def move_item(request: MembersRequest, id: int, to: Move) -> dict[str, Any]:
    item = own_item(request.user, id)
    unit = get_object_or_404(item.unit.curriculum.units, pk=to.unit_id)
    editing.move_item(item, unit, to.before)
    return _in_full(request, unit.curriculum)


@router.delete("/items/{id}", response={204: None}, summary="Remove a piece")
def remove_item(request: MembersRequest, id: int) -> None:
    editing.set_removed(own_item(request.user, id), True)
