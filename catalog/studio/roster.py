"""Understanding a teacher's list of pupils, and adding those who are new."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from django.db import transaction

from catalog.accounts.models import User
from catalog.books.models import Book
from catalog.naming.identity import words
from catalog.pieces.boards import OWN_LIST, Board, board_in, board_named
from catalog.pieces.methods import grade_value, method_level_in
from catalog.sheets.signs import LONGEST_SIGN
from catalog.studio.exam_dates import read_exam_date, shows_day_first
from catalog.studio.models import LONGEST_NAME, Pupil, grade_in_words
from catalog.studio.pupils import (
    MOST_PUPILS,
    Details,
    add_pupils,
    details_of,
    lock_studio,
    revise_pupil,
)
from catalog.studio.roster_rows import Row, roster_rows
from inference.errors import UnusableInput


@dataclass
class Line:
    number: int
    details: Details
    remarks: list[str] = field(default_factory=list)
    is_left_out: bool = False
    known: Pupil | None = None  # the pupil whom the studio has already

    @property
    def is_new(self) -> bool:
        return not (self.is_left_out or self.known)

    @property
    def grade_name(self) -> str:
        return grade_in_words(self.details.grade)

    @property
    def completed(self) -> Details | None:
        """The known pupil's details, if the row fills a gap in them. A past exam is a gap."""
        if not self.known:
            return None
        had, new = details_of(self.known), self.details
        is_to_come = self.known.days_to_exam is not None
        day = had.exam_date if is_to_come else new.exam_date or had.exam_date
        both = Details(had.name, had.grade or new.grade, had.book or new.book, day)
        return None if both == had else both


def read_roster(
    teacher: User, content: bytes | str, *, board: Board | None = None, is_day_first: bool = True
) -> list[Line]:
    """Says how each row is understood, and changes nothing.

    `board` is for grades that name none, and `is_day_first` for dates where the list cannot tell.
    """
    rows = roster_rows(content)
    if len(rows) > MOST_PUPILS:
        raise UnusableInput(f"The list is too long: the limit is {MOST_PUPILS:,} rows.")
    shown = shows_day_first(row.cells.get("exam", "") for row in rows)
    reader = _Reader(board, is_day_first if shown is None else shown, is_sure=shown is not None)
    lines = [reader.line(row) for row in rows]
    _find_known(teacher, lines)
    return lines


@transaction.atomic
def enrol(teacher: User, listed: list[Details]) -> list[Line]:
    """Adds those whom the studio lacks, and gives the others the details that they lack."""
    lock_studio(teacher)
    lines = [Line(number, details) for number, details in enumerate(listed, 1)]
    _find_known(teacher, lines)
    add_pupils(teacher, [line.details for line in lines if line.is_new])
    for line in lines:
        if line.known and (completed := line.completed):
            revise_pupil(line.known, completed)
    return lines


def namesakes_of(teacher: User, name: str) -> list[Pupil]:
    return [each for each in teacher.pupils.all() if _key(each.name) == _key(name)]


def _key(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())


def _find_known(teacher: User, lines: list[Line]) -> None:
    """Pairs rows with pupils by name. Two rows of one name are two children if they differ."""
    known: dict[str, list[Pupil]] = defaultdict(list)
    for pupil in teacher.pupils.select_related("student", "book").order_by("pk"):
        known[_key(pupil.name)].append(pupil)
    listed: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        if line.is_left_out:
            continue
        namesakes = listed[_key(line.details.name)]
        if same := next((each for each in namesakes if _say_the_same(each, line)), None):
            line.is_left_out = True
            line.remarks = [f"It repeats row {same.number}. For another child, add an initial."]
        else:
            namesakes.append(line)
    for name, namesakes in listed.items():
        pupils = known[name]
        for is_exact in (True, False):
            for line in (each for each in namesakes if not each.known):
                fits = (each for each in pupils if not is_exact or each.grade == line.details.grade)
                if found := next(fits, None):
                    line.known = found
                    pupils.remove(found)


def _say_the_same(one: Line, other: Line) -> bool:
    return vars(one.details) | {"name": ""} == vars(other.details) | {"name": ""}


@dataclass
class _Reader:
    board: Board | None
    is_day_first: bool
    is_sure: bool

    def line(self, row: Row) -> Line:
        name, remarks = row.cells["name"], []
        if row.why_left_out or len(name) > LONGEST_NAME:
            why = row.why_left_out or f"A name has at most {LONGEST_NAME} letters."
            return Line(row.number, Details(name[:LONGEST_NAME]), [why], is_left_out=True)
        board, grade, book, day = self._board(row), "", None, None
        if text := row.cells.get("grade", "")[:LONGEST_SIGN]:
            grade = self._grade(text, board)
            remarks += [] if grade else [f"“{text}” is left out: it is no grade of {board}."]
        for text in filter(None, [row.cells.get("book"), *row.others]):
            text = text[:LONGEST_SIGN]
            level, found = method_level_in(text), self._book(text)
            grade = grade or (level.value if level else self._named_grade(text))
            book = book or found
            if not (found or level or self._named_grade(text)):
                why = ": no one book has that title" if text == row.cells.get("book") else ""
                remarks.append(f"“{text}” is left out{why}.")
        if text := row.cells.get("exam", "")[:LONGEST_SIGN]:
            day, remark = read_exam_date(text, is_day_first=self.is_day_first, is_sure=self.is_sure)
            remarks += [remark] if remark else []
        return Line(row.number, Details(name, grade, book, day), remarks)

    def _board(self, row: Row) -> Board:
        named, grade = (row.cells.get(each, "")[:LONGEST_SIGN] for each in ("board", "grade"))
        return board_in(grade) or board_named(named) or board_in(named) or self.board or OWN_LIST

    def _grade(self, text: str, board: Board) -> str:
        grade = board.grade_named(text)
        return f"{board.key}:{grade.code}" if grade else self._named_grade(text)

    def _named_grade(self, text: str) -> str:
        try:
            return grade_value(text)
        except ValueError:
            return ""

    def _book(self, text: str) -> Book | None:
        """The one book with that title, or with all of those words."""
        said = set(words(text))
        exact = [book for book, title, _ in self._books if title == said]
        holding = [book for book, _, about in self._books if len(said) > 2 and said <= about]
        found = exact or holding
        return found[0] if len(found) == 1 else None

    @cached_property
    def _books(self) -> list[tuple[Book, set[str], set[str]]]:
        return [
            (book, set(words(book.title)), set(words(f"{book} {book.author} {book.ladder or ''}")))
            for book in Book.objects.all()
        ]
