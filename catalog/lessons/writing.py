"""Saving and deleting a lesson."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Self

from django.db import transaction
from django.utils import timezone

from catalog.curricula.models import Item
from catalog.lessons.home_links import give_first_link
from catalog.lessons.marks import marks_following
from catalog.lessons.models import (
    LONGEST_BARS,
    LONGEST_TITLE,
    MOST_ENTRIES,
    Lesson,
    LessonEntry,
    Outcome,
    Work,
)
from catalog.pieces.models import Piece
from catalog.studio.models import Pupil
from inference.errors import UnusableInput

EARLIEST_DAY = date(2000, 1, 1)
FURTHEST_AHEAD = timedelta(hours=14)  # of all time zones


@dataclass(frozen=True)
class Line:
    """What is written of one work, which is a piece or else a title."""

    piece: Piece | None = None
    title: str = ""
    item: Item | None = None
    work_id: int | None = None  # the work that it was read from
    outcome: str = Outcome.SET
    bars: str = ""
    hands: str = ""
    tempo: int | None = None
    note: str = ""
    is_a_book: bool = False  # then `bars` holds pages

    @classmethod
    def of(cls, entry: LessonEntry) -> Self:
        work = entry.work
        said = (entry.outcome, entry.bars, entry.hands, entry.tempo, entry.note)
        return cls(work.piece, work.title, work.item, work.pk, *said, work.is_a_book)

    @property
    def name(self) -> str:
        """What its work is called if it has no piece, or loses it."""
        name = f"{self.piece.composer.surname}, {self.piece}" if self.piece else self.title
        return " ".join(name.split())[:LONGEST_TITLE]


@dataclass(frozen=True)
class WriteUp:
    day: date
    lines: list[Line] = field(default_factory=list)
    note: str = ""
    private_note: str = ""


class SavedAlready(UnusableInput):
    """Saving would overwrite what the writer has not seen."""

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(f"The lesson of {lesson} was saved from somewhere else.")
        self.lesson = lesson


def save_lesson(
    pupil: Pupil, written: WriteUp, *, mends: int | None = None, seen: str = ""
) -> Lesson:
    """Keeps a lesson, marks the pupil's repertoire, and gives them their first link for home.

    It takes the place of the lesson with the id `mends`, or else of the one on its day, but only
    if `seen` is that lesson's version. If there is no such lesson, or no longer, it is a new one.
    """
    _check(written)
    with _changing_lessons(pupil):
        on_that_day = pupil.lessons.filter(day=written.day).first()
        lesson = pupil.lessons.filter(pk=mends or 0).first() or on_that_day
        if on_that_day and lesson != on_that_day:
            raise UnusableInput(f"There is another lesson on {on_that_day}. Choose another day.")
        if lesson and lesson.version != seen:
            raise SavedAlready(lesson)
        lesson = lesson or Lesson(pupil=pupil)
        lesson.day, lesson.note = written.day, written.note
        lesson.private_note = written.private_note
        lesson.revision += 1
        lesson.save()
        lesson.entries.all().delete()
        LessonEntry.objects.bulk_create(_entries(lesson, written.lines))
        give_first_link(pupil)
    return lesson


def delete_lesson(lesson: Lesson) -> None:
    """Deletes it, and takes back the marks that only it gave."""
    with _changing_lessons(lesson.pupil):
        Lesson.objects.filter(pk=lesson.pk).delete()


def check_day(day: date) -> None:
    if day > (timezone.now() + FURTHEST_AHEAD).date():
        raise UnusableInput("That day has not come yet.")
    if day < EARLIEST_DAY:
        raise UnusableInput(f"A lesson’s day is in {EARLIEST_DAY.year} or later.")


def _check(written: WriteUp) -> None:
    check_day(written.day)
    if len(written.lines) > MOST_ENTRIES:
        raise UnusableInput(f"A lesson holds at most {MOST_ENTRIES} pieces and exercises.")
    if not all(line.name for line in written.lines):
        raise UnusableInput("Each thing to practise needs a piece or a title.")
    if not (written.lines or written.note or written.private_note):
        raise UnusableInput("There is nothing in this lesson yet. Set a piece, or write a note.")


@contextmanager
def _changing_lessons(pupil: Pupil) -> Iterator[None]:
    """Lets one change to a pupil's lessons happen at a time, with all that follows from it."""
    with transaction.atomic():
        if not Pupil.objects.select_for_update(no_key=True).filter(pk=pupil.pk):
            raise UnusableInput("This pupil has been deleted.")
        with marks_following(pupil):
            yield
        pupil.works.filter(entries=None).delete()


def _entries(lesson: Lesson, lines: list[Line]) -> list[LessonEntry]:
    entries: dict[Work, LessonEntry] = {}
    for line in lines:
        if (work := _work_for(lesson.pupil, line)) in entries:
            raise UnusableInput(f"“{work}” is in this lesson twice. Take one out.")
        entries[work] = LessonEntry(
            lesson=lesson,
            work=work,
            outcome=line.outcome,
            bars=_tidy_bars(line.bars, of_a_book=work.is_a_book),
            hands=line.hands,
            tempo=line.tempo,
            note=line.note,
        )
    return list(entries.values())


def _work_for(pupil: Pupil, line: Line) -> Work:
    """Finds or makes a line's work. New words make a new one, so earlier lessons stay true."""
    works = pupil.works.order_by("pk")
    named = works.filter(pk=line.work_id or 0).first()
    if line.piece:
        alike = works.filter(piece=line.piece)
    else:
        alike = works.filter(piece=None, title__iexact=line.name)
    if named and (named.title == line.title or named in alike):
        work = named
    elif found := alike.first():
        work = found
    elif named and not (line.piece or named.piece_id or named.entries.exists()):
        work = named  # no other lesson has it, so these words only mend it
    else:
        work = Work(pupil=pupil, piece=line.piece)
    work.title, work.item = line.name, line.item or work.item
    work.is_a_book = work.is_a_book or (line.is_a_book and not line.piece)
    work.save()
    return work


def _tidy_bars(typed: str, *, of_a_book: bool) -> str:
    """Writes `bars 9 - 16` and `9 to 16` as `9–16`, and leaves other words alone."""
    units = "pages?|pp?|pgs?" if of_a_book else "bars?|measures?|bb?|mm?"
    bare = re.sub(rf"^({units})\.?\s*(?=\d)", "", typed.strip(), flags=re.I)
    return re.sub(r"(\d[a-z]?)\s*(?:[-–—]|to)\s*(?:the )?(?=\d|end)", r"\1–", bare)[:LONGEST_BARS]
