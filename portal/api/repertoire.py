from datetime import date
from typing import Annotated, Any

from ninja import Body, Field, Query, Router, Schema

from catalog.browsing.browse import Browse
from catalog.browsing.filters import DuetsWanted, GradeName
from catalog.recommendations.for_student import HOW_MANY, Aim, advice_for_student
from catalog.students.models import RepertoireEntry
from catalog.students.repertoire import (
    forget_piece,
    mark_piece,
    state_grade,
    state_level,
    student_for,
)
from catalog.students.standing import Standing
from inference.errors import UnusableInput
from portal.accounts.ownership import student_of
from portal.api.access import MembersRequest
from portal.api.schemas import (
    Limit,
    Offset,
    Parameters,
    PieceOut,
    Suggested,
    WholeLevel,
    described,
    piece_with_id,
    spelt_out,
    suggested,
)

router = Router()


class Mark(Schema):
    status: Annotated[RepertoireEntry.Status, spelt_out(RepertoireEntry.Status)]
    feel: RepertoireEntry.Feel | None = None


class EntryOut(Mark):
    piece: PieceOut
    since: date


class RepertoireOut(Schema):
    level: int | None
    items: list[EntryOut]


class Part(Parameters):
    limit: Limit | None = Field(None, description="Without it, all my pieces.")
    offset: Offset = 0


class StatedLevel(Schema):
    level: WholeLevel | None = Field(description="Null when none is stated.")


class StatedGrade(Schema):
    grade: GradeName = Field(examples=["Faber 2A", "ABRSM 5", "rcm:8"])


class Wanted(Parameters):
    aim: Aim = Aim.STEP_UP
    level: WholeLevel | None = Field(None, description="In place of my own.")
    limit: int = Field(HOW_MANY, ge=1, le=50)
    duets: DuetsWanted | None = None


def described_entry(entry: RepertoireEntry) -> dict[str, Any]:
    return vars(entry) | {"piece": described(entry.piece), "feel": entry.feel or None}


@router.get("", response=RepertoireOut, summary="My level and my pieces")
def repertoire(request: MembersRequest, part: Query[Part]) -> dict[str, Any]:
    standing = Standing.of(student_of(request))
    entries = standing.entries[part.offset :][: part.limit]
    return {"level": standing.level, "items": [described_entry(each) for each in entries]}


@router.get("/grade", response=StatedLevel, summary="The level that I have stated")
def grade(request: MembersRequest) -> dict[str, Any]:
    return {"level": Standing.of(student_of(request)).student.stated_level}


@router.put(
    "/grade", response=StatedLevel, summary="State my level or grade, or clear it with null"
)
def state(request: MembersRequest, stated: Body[StatedLevel | StatedGrade]) -> dict[str, Any]:
    student = student_for(request.user)
    if isinstance(stated, StatedGrade):
        state_grade(student, stated.grade)
    else:
        state_level(student, stated.level)
    return {"level": student.stated_level}


@router.get("/next", response=Suggested, summary="My next pieces")
def my_next(request: MembersRequest, wanted: Query[Wanted]) -> dict[str, Any]:
    standing = Standing.of(student_of(request))
    if (level := standing.level if wanted.level is None else wanted.level) is None:
        raise UnusableInput("Mark a piece as learned, or give a level.")
    only = Browse(duets=wanted.duets)
    return suggested(advice_for_student(standing, level, wanted.aim, only=only, limit=wanted.limit))


@router.put("/{piece_id}", response=EntryOut, summary="Mark a piece")
def mark(request: MembersRequest, piece_id: int, mark: Mark) -> dict[str, Any]:
    piece = piece_with_id(piece_id, request)
    return described_entry(mark_piece(student_for(request.user), piece, mark.status, mark.feel))


@router.delete("/{piece_id}", response={204: None}, summary="Take a piece off my lists")
def forget(request: MembersRequest, piece_id: int) -> None:
    forget_piece(student_for(request.user), piece_with_id(piece_id, request))
