"""The levels or books that a draft passes through, and the weeks that each of them gets."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from statistics import median_low

from catalog.books.lesson_books import lesson_book_at, lesson_book_in_words
from catalog.books.models import Book
from catalog.books.queries import contents_of, neighbours_of
from catalog.curricula.brief import Brief
from catalog.curricula.drafting import pace
from catalog.pieces.boards import BOARDS, Board, Grade
from inference.levels import HIGHEST_LEVEL

BEGUN_LEVEL = 0.4  # a pupil who is said to be at a level has some of it behind them


@dataclass(frozen=True)
class Stage:
    level: int
    weeks: float  # that the whole of it takes at the usual pace
    grade: str = ""  # on a method's ladder, as `faber:2a`
    book: Book | None = None
    name: str = ""  # of the book to follow, which the catalogue may lack
    is_a_course: bool = False  # that book is a lesson book, so its order is all-important


@dataclass(frozen=True)
class Spell:
    """The weeks of one unit, and the part of a stage that they cover."""

    first: int
    last: int
    stage: Stage
    start: float
    end: float

    @property
    def weeks(self) -> int:
        return self.last - self.first + 1

    @property
    def title(self) -> str:
        return f"Weeks {self.first}–{self.last}" if self.weeks > 1 else f"Week {self.first}"


def spells_of(brief: Brief, *, climbed_by: int | None = None) -> list[Spell]:
    """Divides the weeks. If the brief names a last level, that is reached by `climbed_by`."""
    length = pace.weeks_a_unit(brief.level_from)
    if brief.level_to is None:
        return list(_at_their_pace(brief, length))
    steps = len(brief.rungs) or abs(brief.level_to - brief.level_from) + 1
    stages = list(islice(_stages(brief), steps))
    units = min(brief.weeks, max(math.ceil(brief.weeks / length), len(stages)))
    climb = max(units * (climbed_by or brief.weeks) // brief.weeks, min(units, len(stages)))
    places = [
        min(unit * len(stages) // climb, len(stages) - 1)
        if climb >= len(stages)
        else round(unit * (len(stages) - 1) / max(units - 1, 1))
        for unit in range(units)
    ]
    spells = []
    for unit, place in enumerate(places):
        begun = brief.begun if place == 0 else 0
        share, before = (1 - begun) / places.count(place), unit - places.index(place)
        first, last = unit * brief.weeks // units + 1, (unit + 1) * brief.weeks // units
        start = begun + before * share
        spells.append(Spell(first, last, stages[place], start, start + share))
    return spells


def _at_their_pace(brief: Brief, length: int) -> Iterator[Spell]:
    week, begun = 0, brief.begun if brief.follows_a_book else BEGUN_LEVEL
    for stage in _stages(brief):
        units = max(1, round(stage.weeks * pace.SLOWNESS[brief.pace] * (1 - begun) / length))
        share = (1 - begun) / units
        for unit in range(units):
            weeks, start = min(length, brief.weeks - week), begun + unit * share
            end = start + share * weeks / length
            if unit == units - 1 and brief.weeks - week < 1.6 * length:
                weeks = brief.weeks - week  # too few would be left to begin another book for
            yield Spell(week + 1, week + weeks, stage, start, end)
            if (week := week + weeks) == brief.weeks:
                return
        begun = 0


def _stages(brief: Brief) -> Iterator[Stage]:
    """They have no end: after the last book come plain levels."""
    level = brief.level_from
    for stage in _books_of(brief):
        yield stage
        level = stage.level + 1
    step = -1 if brief.level_to is not None and brief.level_to < level else 1
    for each in count(level, step):
        yield Stage(min(each, HIGHEST_LEVEL), pace.WEEKS_A_LEVEL)


def _books_of(brief: Brief) -> Iterator[Stage]:
    book = Book.objects.filter(key=brief.book).first() if brief.book else None
    level = brief.level_from
    while book:
        yield (stage := _stage_of_an_album(book, level))
        book, level = neighbours_of(book)[1], stage.level
    if method := BOARDS.get(brief.method):
        grades = [method.by_code[code] for code in brief.rungs]
        if brief.level_to is None:
            grades += [each for each in method.steps if each.level > grades[-1].level]
        yield from (_stage_of_a_method(method, grade) for grade in grades)


def _stage_of_a_method(method: Board, grade: Grade) -> Stage:
    book = lesson_book_at(method, grade)
    name = book.title if book else lesson_book_in_words(method, grade)
    weeks, value = pace.weeks_for_a_lesson_book(method), f"{method.key}:{grade.code}"
    return Stage(grade.pianists_level, weeks, value, book, name, is_a_course=True)


def _stage_of_an_album(book: Book, otherwise: int) -> Stage:
    level = otherwise if (own := level_of_book(book)) is None else own
    size = contents_of(book).count()
    weeks = size * pace.WEEKS_A_PIECE[level]
    is_of_a_method = book.ladder and book.ladder.is_method and book.rung
    grade = f"{book.board}:{book.grade}" if is_of_a_method else ""
    return Stage(level, weeks if book.is_complete else max(weeks, 16), grade, book, book.title)


def level_of_book(book: Book) -> int | None:
    """That of its grade, or else of its middle piece."""
    if book.rung:
        return book.rung.pianists_level
    levels = [each.piece.level for each in contents_of(book) if each.piece.level is not None]
    return median_low(levels) if levels else None
