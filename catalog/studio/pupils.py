"""Adding pupils, and changing what is known of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db import transaction
from django.utils import timezone

from catalog.accounts.models import User
from catalog.books.models import Book
from catalog.pieces.boards import OWN_LIST
from catalog.pieces.conversion import grade_with_board
from catalog.students.models import Student
from catalog.students.repertoire import choose_board, state_grade, state_level
from catalog.studio.exam_dates import YEARS_AHEAD
from catalog.studio.models import Pupil
from inference.errors import UnusableInput

MOST_PUPILS = 1000


@dataclass(frozen=True)
class Details:
    name: str
    grade: str = ""
    book: Book | None = None
    exam_date: date | None = None


def add_pupil(teacher: User, name: str) -> Pupil:
    return add_pupils(teacher, [Details(name)])[0]


@transaction.atomic
def add_pupils(teacher: User, newcomers: Sequence[Details]) -> list[Pupil]:
    """Adds all or none, each with a student's record of their own."""
    lock_studio(teacher)
    if teacher.pupils.count() + len(newcomers) > MOST_PUPILS:
        raise UnusableInput(
            f"A studio holds at most {MOST_PUPILS:,} pupils, former ones included. "
            "Nobody was added."
        )
    pupils = Pupil.objects.bulk_create(Pupil(teacher=teacher, name=each.name) for each in newcomers)
    Student.objects.bulk_create(Student(pupil=each) for each in pupils)
    for pupil, details in zip(pupils, newcomers, strict=True):
        if details != details_of(pupil):
            revise_pupil(pupil, details)
    return pupils


def lock_studio(teacher: User) -> None:
    """Makes two tabs that add pupils take turns, until the transaction ends."""
    User.objects.select_for_update(no_key=True).get(pk=teacher.pk)


def details_of(pupil: Pupil) -> Details:
    return Details(pupil.name, pupil.grade, pupil.book, pupil.exam_date)


@transaction.atomic
def revise_pupil(pupil: Pupil, details: Details) -> None:
    """Gives the pupil these details. A new book brings its own level, unless a grade comes too."""
    check_exam_date(details.exam_date, pupil.exam_date)
    grade, book = details.grade, details.book
    if book and book != pupil.book:
        pupil.student.books.add(book)
        follows_book = not grade or grade == pupil.grade == _grade_of(pupil.book)
        grade = (follows_book and _grade_of(book)) or grade
    if grade != pupil.grade:
        set_grade(pupil, grade)
    pupil.name, pupil.book, pupil.exam_date = details.name, book, details.exam_date
    pupil.save(update_fields=["name", "book", "exam_date"])


def check_exam_date(day: date | None, former: date | None) -> None:
    if day and day != former and abs(day.year - timezone.localdate().year) > YEARS_AHEAD:
        raise UnusableInput(f"The exam’s date is more than {YEARS_AHEAD} years from now.")


@transaction.atomic
def set_grade(pupil: Pupil, grade: str) -> None:
    """States their level, and shows their pages in the grade's board. With none, marks decide."""
    pupil.grade = grade
    pupil.save(update_fields=["grade"])
    if grade:
        state_grade(pupil.student, grade)
        board = grade_with_board(grade)[0]
        choose_board(pupil.student, "" if board == OWN_LIST else board.key)
    else:
        state_level(pupil.student, None)


def set_archived(pupil: Pupil, is_archived: bool) -> None:
    pupil.is_archived = is_archived
    pupil.save(update_fields=["is_archived"])


def delete_pupil(pupil: Pupil) -> None:
    """Deletes the record, with its lessons and takes. A joined account keeps what is its own."""
    Pupil.objects.filter(pk=pupil.pk).delete()


def _grade_of(book: Book | None) -> str:
    return f"{book.board}:{book.grade}" if book and book.rung else ""
