"""What a member says of their hands, their tastes and their books."""

from typing import Annotated, Any, Literal

from ninja import Field, Router, Schema

from catalog.books.models import Book
from catalog.browsing.filters import SPANS, MoodName, StyleName
from catalog.naming.audiences import Audience
from catalog.naming.styles import Mood, Style
from catalog.students.models import Student
from catalog.students.standing import Standing
from catalog.students.tastes import state_tastes
from inference.errors import UnusableInput
from portal.accounts.ownership import lasting_student_of, student_of
from portal.api.access import MembersRequest
from portal.api.schemas import Text, spelt_out

MOST_BOOKS = 500
router = Router()


class Tastes(Schema):
    styles: list[StyleName] = Field([], max_length=len(Style))
    moods: list[MoodName] = Field([], max_length=len(Mood))
    audience: Annotated[Audience, spelt_out(Audience)] | Literal[""] = Field(
        "", description="Who the music is for. Empty is for either."
    )
    span: int | None = Field(None, description=f"In semitones: one of {list(SPANS)}, or null.")
    avoids_famous: bool = False
    books: list[Text] = Field([], max_length=MOST_BOOKS, description="The keys of those I own.")


def _tastes(student: Student | None) -> dict[str, Any]:
    standing = Standing.of(student)
    return vars(standing.student) | {"books": [book.key for book in standing.books]}


def _books(keys: list[str]) -> list[Book]:
    books = Book.objects.in_bulk(keys, field_name="key")
    if unknown := [key for key in keys if key not in books]:
        raise UnusableInput(f"No book has the key “{unknown[0][:200]}”. See /api/books.")
    return list(books.values())


@router.get("", response=Tastes, summary="My hands, tastes and books")
def tastes(request: MembersRequest) -> dict[str, Any]:
    return _tastes(student_of(request))


@router.patch("", response=Tastes, summary="Change those that are given")
def change(request: MembersRequest, tastes: Tastes) -> dict[str, Any]:
    said = tastes.model_dump(exclude_unset=True, mode="json")
    if tastes.span is not None and tastes.span not in SPANS:
        raise UnusableInput(f"A span is one of {list(SPANS)} semitones, or null.")
    if "books" in said:
        said["books"] = _books(tastes.books)
    student = lasting_student_of(request)
    state_tastes(student, said)
    return _tastes(student)
