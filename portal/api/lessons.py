from datetime import date
from typing import Annotated, Any, Literal

from ninja import Field, Query, Router, Schema, Status
from ninja.errors import HttpError

from catalog.lessons import models
from catalog.lessons.home_links import renew_link, revoke_link
from catalog.lessons.models import Hands, Lesson, LessonEntry, Outcome
from catalog.lessons.reading import lessons_of
from catalog.lessons.suggesting import offers_for
from catalog.lessons.writing import Line, SavedAlready, WriteUp, delete_lesson, save_lesson
from catalog.pieces.visibility import is_public
from inference import limits
from portal.api.access import MembersRequest
from portal.api.schemas import Id, Page, PieceOut, Text, described, piece_with_id
from portal.lessons.access import lesson_or_404, link_for_home
from portal.studio.access import pupil_or_404

router = Router()
Tempo = Annotated[int, Field(ge=limits.SLOWEST_TEMPO, le=limits.FASTEST_TEMPO)]


class Directions(Schema):
    outcome: Outcome = Outcome.SET
    bars: Text = Field("", max_length=models.LONGEST_BARS, description="As `9-16`, or in words.")
    hands: Hands | Literal[""] = ""
    tempo: Tempo | None = Field(None, description="Beats a minute.")
    note: Text = Field("", max_length=models.LONGEST_ENTRY_NOTE)
    is_a_book: bool = Field(False, description="The title is a book's, and `bars` are its pages.")


class LessonEntryIn(Directions):
    """A piece of the catalogue, or else a title in your own words."""

    piece_id: Id | None = None
    title: Text = Field("", max_length=models.LONGEST_TITLE)
    work_id: Id | None = Field(None, description="As an earlier answer gave it, if you have it.")

    def line(self) -> Line:
        piece = piece_with_id(self.piece_id) if self.piece_id else None
        return Line(piece, **self.dict(exclude={"piece_id"}))


class LessonEntryOut(Directions):
    work_id: int = Field(description="The same in every lesson that has this piece or title.")
    piece_id: int | None
    piece: PieceOut | None
    title: str


class LessonNotes(Schema):
    day: date = Field(description="Where the teacher is. A pupil has one lesson a day.")
    note: Text = Field("", max_length=models.LONGEST_NOTE, description="It goes home.")
    private_note: Text = Field("", max_length=models.LONGEST_NOTE)


class LessonIn(LessonNotes):
    entries: list[LessonEntryIn] = Field([], max_length=models.MOST_ENTRIES)

    def written(self) -> WriteUp:
        lines = [entry.line() for entry in self.entries]
        return WriteUp(self.day, lines, self.note, self.private_note)


class MendedLesson(LessonIn):
    version: str = Field(description="As you last read it. If it has changed since: 409.")


class LessonOut(LessonNotes):
    id: int
    pupil_id: int
    version: str
    entries: list[LessonEntryOut]


class OfferOut(Schema):
    piece: PieceOut | None
    title: str
    is_a_book: bool
    reason: str


class HomeLinkOut(Schema):
    url: str | None = Field(description="A secret. Null if there is no link, or it is revoked.")


def _in_full(lesson: Lesson) -> dict[str, Any]:
    def entry(each: LessonEntry) -> dict[str, Any]:
        piece = each.work.piece
        shown = described(piece) if piece and is_public(piece) else None
        named = {"piece": shown, "piece_id": shown and shown["id"], "title": each.work.title}
        return vars(each) | named | {"is_a_book": each.work.is_a_book}

    entries = [entry(each) for each in lesson.entries.all()]
    return vars(lesson) | {"version": lesson.version, "entries": entries}


def _read(lesson: Lesson) -> dict[str, Any]:
    return _in_full(lessons_of(lesson.pupil).get(pk=lesson.pk))


@router.get("/pupils/{id}/lessons", response=list[LessonOut], summary="The latest first")
def lessons(request: MembersRequest, id: int, page: Query[Page]) -> list[dict[str, Any]]:
    return [_in_full(each) for each in lessons_of(pupil_or_404(request.user, id))[page.rows]]


@router.post("/pupils/{id}/lessons", response={201: LessonOut}, summary="Write one up")
def write_lesson(request: MembersRequest, id: int, new: LessonIn) -> Status[Any]:
    """Nothing is carried over: a piece of the lesson before that is left out is put aside."""
    try:
        return Status(201, _read(save_lesson(pupil_or_404(request.user, id), new.written())))
    except SavedAlready as error:
        raise HttpError(409, f"That day has a lesson, with the id {error.lesson.pk}.") from None


@router.get("/lessons/{id}", response=LessonOut, summary="One lesson")
def lesson(request: MembersRequest, id: int) -> dict[str, Any]:
    return _read(lesson_or_404(request.user, id))


@router.put("/lessons/{id}", response=LessonOut, summary="Change it")
def mend_lesson(request: MembersRequest, id: int, new: MendedLesson) -> dict[str, Any]:
    pupil = lesson_or_404(request.user, id).pupil
    try:
        return _read(save_lesson(pupil, new.written(), mends=id, seen=new.version))
    except SavedAlready:
        raise HttpError(409, "The lesson has been changed since you read it.") from None


@router.delete("/lessons/{id}", response={204: None}, summary="Delete it")
def remove_lesson(request: MembersRequest, id: int) -> None:
    delete_lesson(lesson_or_404(request.user, id))


@router.get("/pupils/{id}/suggestions", response=list[OfferOut], summary="What to set next")
def suggestions(request: MembersRequest, id: int) -> list[dict[str, Any]]:
    return [
        vars(line)
        | {"piece": line.piece and described(line.piece), "title": line.name, "reason": reason}
        for line, reason in offers_for(pupil_or_404(request.user, id))
    ]


@router.get("/pupils/{id}/link", response=HomeLinkOut, summary="The link for home")
def home_link(request: MembersRequest, id: int) -> dict[str, str | None]:
    return {"url": link_for_home(request, pupil_or_404(request.user, id))}


@router.post("/pupils/{id}/link", response=HomeLinkOut, summary="Make a new link in its place")
def renew_home_link(request: MembersRequest, id: int) -> dict[str, str | None]:
    renew_link(pupil := pupil_or_404(request.user, id))
    return {"url": link_for_home(request, pupil)}


@router.delete("/pupils/{id}/link", response={204: None}, summary="Revoke the link")
def revoke_home_link(request: MembersRequest, id: int) -> None:
    revoke_link(pupil_or_404(request.user, id))
