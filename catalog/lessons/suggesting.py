"""What a teacher might set next: first what is planned for the pupil, then what would suit them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

from catalog.books.lesson_books import is_a_lesson_book, lesson_book_at, lesson_book_in_words
from catalog.books.queries import contents_of
from catalog.curricula.models import Item
from catalog.curricula.plan import NOT_PUBLIC
from catalog.curricula.slots import Purpose, Slot
from catalog.lessons.exams import coming_exam
from catalog.lessons.models import LONGEST_ENTRY_NOTE, LessonEntry, Outcome
from catalog.lessons.writing import Line
from catalog.paths.steps import pieces_ahead
from catalog.pieces.conversion import grade_with_board
from catalog.pieces.models import Piece
from catalog.pieces.queries import listed_pieces
from catalog.pieces.visibility import is_public
from catalog.recommendations.for_student import Aim, advice_for_student, starting_level
from catalog.students.repertoire import PLAYED, Status
from catalog.students.standing import Standing
from catalog.studio.models import Pupil
from catalog.studio.progress import Progress, progress_in

HOW_MANY, FEWEST_SUITED, MOST_BEGUN = 4, 2, 6


class Offer(NamedTuple):
    line: Line
    reason: str


def offers_for(pupil: Pupil) -> list[Offer]:
    """Offers all that is planned, and fills the list with next pieces.

    Nothing that a lesson has set is offered again, so a piece that was put aside stays there.
    """
    sources = _Sources(pupil)
    offers: dict[Piece | str, Offer] = {}
    for offer in chain(
        sources.begun(),
        sources.lesson_book(),
        sources.in_curricula(),
        sources.for_the_exam(),
        sources.in_book(),
        sources.on_paths(),
    ):
        offers.setdefault(offer.line.piece or offer.line.title, offer)
    wanted = max(HOW_MANY, len(offers) + FEWEST_SUITED)
    for offer in sources.suited():
        if len(offers) < wanted:
            offers.setdefault(offer.line.piece or offer.line.title, offer)
    return list(offers.values())


@dataclass
class _Sources:
    pupil: Pupil

    @cached_property
    def standing(self) -> Standing:
        return Standing(self.pupil.student)

    @cached_property
    def progress(self) -> list[Progress]:
        return progress_in(self.pupil)

    @cached_property
    def once_set(self) -> set[int]:
        return set(filter(None, self.pupil.works.values_list("piece", flat=True)))

    @cached_property
    def items_once_set(self) -> set[int]:
        return set(filter(None, self.pupil.works.values_list("item", flat=True)))

    @cached_property
    def in_hand_or_learned(self) -> set[int]:
        return set(self.standing.entries.filter(status__in=PLAYED).values_list("piece", flat=True))

    @cached_property
    def played(self) -> set[int]:
        return self.once_set | self.in_hand_or_learned

    @cached_property
    def passed(self) -> set[int]:
        refused = self.standing.entries.filter(status=Status.REFUSED)
        return self.played | set(refused.values_list("piece", flat=True))

    def begun(self) -> Iterator[Offer]:
        """What their repertoire says that they are learning, though no lesson has set it."""
        begun = self.standing.shelved(Status.LEARNING).exclude(piece__in=self.once_set)
        for entry in begun[:MOST_BEGUN]:
            if is_public(entry.piece):
                yield Offer(Line(entry.piece), "Already being learned.")

    def lesson_book(self) -> Iterator[Offer]:
        """The book to set pages of, unless the latest lesson set one."""
        entries = LessonEntry.objects.filter(work__pupil=self.pupil, work__is_a_book=True)
        if entries.filter(lesson__in=self.pupil.lessons.all()[:1], outcome=Outcome.SET).exists():
            return
        had = set(entries.values_list("work__title", flat=True))
        books = (Line(title=title, is_a_book=True) for title in self._books_to_follow())
        if line := next((each for each in books if each.name not in had), None):
            yield Offer(line, "Their book. It is carried over, and you set its pages each week.")

    def in_curricula(self) -> Iterator[Offer]:
        for progress in self.progress:
            for item, entry in progress.states.items():
                if (not entry or entry.status == Status.WANT) and self._is_new(item):
                    place = f"Next in “{progress.assignment.curriculum}”."
                    yield Offer(_line_of(item), f"{place} {item.reason}".strip())
                    break

    def for_the_exam(self) -> Iterator[Offer]:
        """The best-known piece of each list that they lack, unless a curriculum has a programme."""
        is_planned = any(item.role for each in self.progress for item in each.states)
        if is_planned or not (exam := coming_exam(self.pupil)):
            return
        doubt = "" if exam.is_sure else " Check that this edition holds on the day."
        fitting = listed_pieces().filter(self.standing.suitable, is_duet=False)
        fitting = fitting.exclude(pk__in=self.passed).order_by("-prominence", "pk")
        for name, ids in exam.lists_lacking(self.in_hand_or_learned):
            if piece := fitting.filter(pk__in=ids).first():
                yield Offer(Line(piece), f"For their exam: {name}.{doubt}")

    def in_book(self) -> Iterator[Offer]:
        """The piece after the furthest that they have played, where the book's order is known."""
        if not (book := self.pupil.book):
            return
        entries = list(contents_of(book))
        placed = [each for each in entries if (each.position, each.page) != (None, None)]
        reached = [n for n, each in enumerate(placed, 1) if each.piece_id in self.played]
        ahead = placed[max(reached, default=0) :] + [each for each in entries if each not in placed]
        if entry := next((each for each in ahead if each.piece_id not in self.passed), None):
            page = f", on page {entry.page}" if entry.page else ""
            yield Offer(
                Line(entry.piece), f"{'Next in' if entry in placed else 'In'} {book}{page}."
            )

    def on_paths(self) -> Iterator[Offer]:
        """The first step that is not begun, or the goal itself after the last."""
        paths = self.pupil.student.paths.exclude(goal__in=self.passed).select_related("goal")
        for path in paths.order_by("pk"):
            if step := next(
                (each for each in pieces_ahead(path) if each.pk not in self.passed), None
            ):
                yield Offer(Line(step), f"The next step towards {path.goal}.")
            elif is_public(path.goal):
                yield Offer(Line(path.goal), "The goal of their path.")

    def suited(self) -> Iterator[Offer]:
        """At their level and a step above it in turn, since most weeks are no step up.

        There is no step up before an exam, or in a method, whose book sets the pace.
        """
        level = starting_level(self.standing, next(iter(self.standing.liked(1)), None))
        if level is None:
            return
        rung = self.pupil.student.stated_rung
        is_paced = self.pupil.days_to_exam is not None or (rung and rung[0].is_method)
        aims = [Aim.CONSOLIDATE] if is_paced else [Aim.CONSOLIDATE, Aim.STEP_UP]
        lists = [
            advice_for_student(self.standing, level, aim, limit=HOW_MANY, changes=0).picks
            for aim in aims
        ]
        for each in filter(None, chain.from_iterable(zip_longest(*lists))):
            if each.piece.pk not in self.passed:
                yield Offer(Line(each.piece), each.reason)

    def _books_to_follow(self) -> Iterator[str]:
        """The titles of the books that their curricula pace, and then of their own."""
        for progress in self.progress:
            for item, entry in progress.states.items():
                if _is_a_stretch(item) and not entry:
                    grade = item.slot["grade"]
                    if item.book or grade:
                        yield str(item.book or lesson_book_in_words(*grade_with_board(grade)))
        book = self.pupil.book
        if book and (is_a_lesson_book(book) or not book.entries.exists()):
            yield book.title
        elif self.pupil.grade and (rung := grade_with_board(self.pupil.grade))[0].is_method:
            yield str(lesson_book_at(*rung) or lesson_book_in_words(*rung))

    def _is_new(self, item: Item) -> bool:
        if item.piece:
            return item.piece.pk not in self.passed
        is_to_set = item.title != NOT_PUBLIC and not _is_a_stretch(item)
        return is_to_set and item.pk not in self.items_once_set


def _is_a_stretch(item: Item) -> bool:
    """Whether it says how far to get in a book, which is a pace and not a thing to practise."""
    slot = Slot.of(item)
    return bool(slot and slot.purpose == Purpose.BOOK and not item.piece)


def _line_of(item: Item) -> Line:
    note = item.notes if len(item.notes) <= LONGEST_ENTRY_NOTE else ""
    if item.piece:
        return Line(item.piece, note=note)
    return Line(title=", ".join(filter(None, (item.composer, item.title))), item=item, note=note)
