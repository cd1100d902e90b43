"""The pieces that a draft may draw on, what each is worth to the pupil, and where it is printed."""

import math
from collections import defaultdict
from copy import copy
from functools import cached_property

from django.db.models import Q, QuerySet

from catalog.books.models import Book, BookEntry
from catalog.curricula.brief import Brief
from catalog.curricula.drafting.variety import is_a_carol
from catalog.curricula.slots import Slot
from catalog.curricula.sources import Collection, collection_of, is_free
from catalog.naming.audiences import Audience, audience_of
from catalog.naming.styles import Style
from catalog.pieces.conversion import grade_with_board, read_between
from catalog.pieces.models import LISTED, LevelSource, Piece
from catalog.pieces.queries import listed_pieces
from catalog.recommendations.anchors import Anchor
from catalog.recommendations.choosing import HARDEST_STEP
from catalog.recommendations.for_student import fits_a_lesson
from catalog.recommendations.kinship import kin_of
from catalog.recommendations.likings import anchors_for
from catalog.students.models import Student
from catalog.students.standing import Standing
from inference.eras import Era

MOST_WEIGHED, MOST_KIN = 4000, 80  # at one level
MOST_TAUGHT = 12  # in prominence: beyond it, fame would bring the same few pieces every time
_UNREAD = ("weighing", "other_numbers", "nicknames", "shelf_mark")


def standing_for(brief: Brief, student: Student | None) -> Standing:
    """The pupil, if there is one, with the hands, the age and the tastes that the brief gives."""
    student = copy(student) if student else Student()
    student.span, student.audience = brief.span, brief.audience
    student.styles, student.moods = brief.styles, brief.moods
    return Standing(student)


def allowed_by(brief: Brief, standing: Standing) -> Q:
    eras = [era for era in Era if brief.eras.get(era)]
    allowed = standing.allowed & Q(is_duet=False)
    return allowed if len(eras) == len(Era) else allowed & Q(era__in=eras)


def is_too_young(piece: Piece, brief: Brief) -> bool:
    """A nursery title is, for an adult, even if a book for adults prints it."""
    return (
        brief.audience == Audience.ADULT
        and audience_of(
            piece.title, piece.style, piece.level, is_arrangement=piece.is_arrangement, books=()
        )
        == Audience.CHILD
    )


class Stock:
    def __init__(self, brief: Brief, student: Student | None, passed: set[int]) -> None:
        """`passed` are the ids of pieces that the teacher has seen and not kept."""
        self.brief, self.standing, self.passed = brief, standing_for(brief, student), passed
        self.entries: dict[int, list[BookEntry]] = {}  # by piece
        self.worth: dict[int, float] = {}
        self.kindred: set[int] = set()  # of what the pupil likes
        self.followed: set[int] = set()  # books, whose pieces come in their turn and no other way
        self.carols: set[int] = set()
        self.free: set[int] = set()
        self.collections: dict[Collection, set[int]] = defaultdict(set)  # the ids of their pieces
        self.last_pages: dict[int, int] = defaultdict(int)  # by book
        self._levels: dict[tuple[int, str], list[Piece]] = {}

    @cached_property
    def books(self) -> dict[int, Book]:
        return Book.objects.in_bulk()

    @cached_property
    def owned(self) -> set[int]:
        return {book.pk for book in self.books.values() if book.key in self.brief.owned}

    @cached_property
    def allowed(self) -> Q:
        return allowed_by(self.brief, self.standing)

    def at(self, slot: Slot) -> list[Piece]:
        """The pieces of the slot's level, the worthiest first."""
        if (key := slot.level_and_grade) not in self._levels:
            wanted = self.allowed & _level_of(slot) & fits_a_lesson(slot.level)
            kin = kin_of(self._anchors, wanted, MOST_KIN) if self._anchors else []
            self.kindred |= {each.piece.pk for each in kin if each.is_kindred}
            pieces = self.load(listed_pieces().filter(LISTED, wanted).exclude(_needless(slot)))
            self._levels[key] = [
                piece
                for piece in pieces
                if not any(entry.book_id in self.followed for entry in self.entries[piece.pk])
                and not is_too_young(piece, self.brief)
            ]
        return self._levels[key]

    def load(self, pieces: QuerySet[Piece]) -> list[Piece]:
        """Reads and weighs the pieces, and returns them, the worthiest first."""
        known = pieces.exclude(pk__in=self.passed).defer(*_UNREAD).order_by("-prominence", "pk")
        found = list(known[:MOST_WEIGHED])
        self.entries |= {piece.pk: [] for piece in found}
        for entry in BookEntry.objects.filter(piece__in=[piece.pk for piece in found]):
            self.entries[entry.piece_id].append(entry)
            self.last_pages[entry.book_id] = max(self.last_pages[entry.book_id], entry.page or 0)
        for piece in found:
            if collection := collection_of(piece):
                self.collections[collection].add(piece.pk)
        self.worth |= {piece.pk: self._worth(piece) for piece in found}
        self.free |= {piece.pk for piece in found if is_free(piece)}
        self.carols |= {piece.pk for piece in found if is_a_carol(piece)}
        return sorted(found, key=lambda piece: -self.worth[piece.pk])

    def is_in_season(self, piece: Piece, slot: Slot) -> bool:
        return slot.is_advent or piece.pk not in self.carols

    def is_to_their_taste(self, piece: Piece) -> bool:
        return piece.style in self.brief.styles or piece.pk in self.kindred

    @cached_property
    def _anchors(self) -> list[Anchor]:
        return anchors_for(self.standing)

    def _worth(self, piece: Piece) -> float:
        brief = self.brief
        is_unasked = piece.style not in brief.styles
        return (
            0.25 * math.log(1 + min(piece.prominence, MOST_TAUGHT))
            - 0.2 * (piece.level_source == LevelSource.ESTIMATE)
            + 0.4 * (piece.pk in self.kindred)
            + 0.3 * (piece.mood in brief.moods)
            + 0.2 * (bool(brief.audience) and piece.audience == brief.audience)
            + 1.2 * any(skill in piece.skills for skill in brief.skills)
            - 0.8 * (is_unasked and piece.style == Style.HYMN)  # a family's own choice
            - 3 * max(0, (piece.difficulty or 0) - HARDEST_STEP)
        )


def _needless(slot: Slot) -> Q:
    """An arrangement of a piano piece that the pupil can soon play as it was written."""
    return Q(is_arrangement=True, parent__level__lte=slot.level + 1)


def _level_of(slot: Slot) -> Q:
    if not slot.grade:
        first_books = Q(difficulty__lt=0, level_source=LevelSource.LISTINGS)
        return Q(level=slot.level) & ~first_books
    method, grade = grade_with_board(slot.grade)
    return Q(level__in=grade.levels) & read_between(method, grade, grade)
