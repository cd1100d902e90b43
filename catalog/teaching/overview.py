"""A glance at each pupil: what they work on, and what asks for the teacher.

It takes the same number of queries for any number of pupils.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from catalog.lessons.reading import current_work, last_lesson_days
from catalog.naming.identity import words
from catalog.pieces.models import Piece
from catalog.students.models import RepertoireEntry
from catalog.students.repertoire import Status
from catalog.studio.models import Pupil, Tick
from catalog.studio.progress import adds_to, shared_marks
from catalog.takes.queries import new_takes

LONG_ON_A_PIECE = 12  # weeks, or about a term


@dataclass(frozen=True)
class InHand:
    """A piece that a pupil is learning, or something in the teacher's words that is set."""

    title: str
    piece: Piece | None
    since: date
    is_said_learned: bool = False  # by the pupil, from their own account

    @property
    def weeks(self) -> int:
        return max((timezone.localdate() - self.since).days // 7, 0)


@dataclass(frozen=True)
class Glance:
    pupil: Pupil
    in_hand: list[InHand]  # the oldest first
    last_lesson: date | None
    new_takes: int

    @property
    def why_a_new_piece(self) -> str:
        """Empty unless they need one. Before an exam, a long time on a piece is meant."""
        unfinished = [each for each in self.in_hand if not each.is_said_learned]
        if not unfinished:
            return "nothing is left to learn" if self.in_hand else "nothing is in hand"
        weeks = min(each.weeks for each in unfinished)
        is_stale = weeks >= LONG_ON_A_PIECE and self.pupil.days_to_exam is None
        return f"nothing new for {weeks} weeks" if is_stale else ""


class View(NamedTuple):
    """A part of the overview."""

    name: str
    holds: Callable[[Glance], object]
    order: Callable[[Glance], int] = lambda glance: 0

    def of(self, glances: list[Glance]) -> list[Glance]:
        return sorted(filter(self.holds, glances), key=self.order)


VIEWS = {
    "takes": View("New takes", lambda each: each.new_takes),
    "new-piece": View("Need a piece", lambda each: each.why_a_new_piece),
    "exams": View(
        "Exams",
        lambda each: each.pupil.days_to_exam is not None,
        order=lambda each: each.pupil.days_to_exam or 0,
    ),
}


def glances_at(pupils: QuerySet[Pupil]) -> list[Glance]:
    """In the order of their names."""
    listed = sorted(pupils.select_related("student", "book"), key=lambda each: words(each.name))
    lessons, takes = last_lesson_days(listed), new_takes(listed)
    in_hand = _in_hand(listed, lessons)
    return [
        Glance(each, in_hand[each.pk], lessons.get(each.pk), len(takes.get(each.pk, ())))
        for each in listed
    ]


def _in_hand(pupils: list[Pupil], last_lessons: dict[int, date]) -> dict[int, list[InHand]]:
    """What is being learned, and what else the latest lesson set and is not done with since."""
    set_work = current_work(pupils)
    works = [each.work for current in set_work.values() for each in current]
    shared = _by_pupil_and_piece(shared_marks(pupils))
    named = {each.piece_id for each in works} | {piece for _, piece in shared}
    records = RepertoireEntry.objects.filter(student__pupil__in=pupils)
    marks = _by_pupil_and_piece(
        records.filter(Q(status=Status.LEARNING) | Q(piece__in=named)).annotate(
            pupil_id=F("student__pupil")
        )
    )
    ticks = Tick.objects.filter(student__pupil__in=pupils, item__in={e.item_id for e in works})
    ticked = set(ticks.values_list("student__pupil", "item"))

    in_hand: dict[int, list[InHand]] = defaultdict(list)
    for key, entry in (shared | marks).items():
        if entry.status == Status.LEARNING:
            own = shared.get(key)
            is_said = bool(own and own.status == Status.LEARNED and adds_to(own, entry))
            in_hand[key[0]].append(InHand(str(entry.piece), entry.piece, entry.since, is_said))
    for pupil, current in set_work.items():
        for work, since, _ in current:
            mark = marks.get((pupil, work.piece_id or 0))
            is_told = mark and (mark.status == Status.LEARNING or mark.since >= last_lessons[pupil])
            if not (is_told or (pupil, work.item_id) in ticked):
                in_hand[pupil].append(InHand(str(work), work.piece, since))
    for each in in_hand.values():
        each.sort(key=lambda one: (one.since, one.title))
    return in_hand


def _by_pupil_and_piece(
    entries: QuerySet[RepertoireEntry],
) -> dict[tuple[int, int], RepertoireEntry]:
    standing = entries.filter(piece__merged_into=None).select_related("piece__composer")
    light = standing.defer("piece__search_words", "piece__search_terms")
    return {(vars(each)["pupil_id"], each.piece_id): each for each in light}
