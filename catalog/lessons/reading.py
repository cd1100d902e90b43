"""Reading lessons: a pupil's history, what they work on now, and where a write-up starts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from django.db.models import Max, Prefetch, QuerySet

from catalog.lessons.models import Lesson, LessonEntry, Outcome, Work
from catalog.lessons.writing import Line, WriteUp
from catalog.pieces.models import Piece
from catalog.students.repertoire import Status
from catalog.studio.models import Pupil


class Current(NamedTuple):
    """A work that the latest lesson set."""

    work: Work
    since: date  # it was set in every lesson from then on, and a book at the same pages
    entry: LessonEntry


def lessons_of(pupil: Pupil) -> QuerySet[Lesson]:
    """The latest first, with their entries."""
    return pupil.lessons.prefetch_related(Prefetch("entries", _entries()))


def last_lesson_days(pupils: Iterable[Pupil]) -> dict[int, date]:
    """By the id of each pupil who has had one."""
    lessons = Lesson.objects.filter(pupil__in=pupils).order_by()
    return dict(lessons.values_list("pupil").annotate(Max("day")))


def current_work(pupils: Iterable[Pupil]) -> dict[int, list[Current]]:
    """By the id of each pupil who has any, in three queries."""
    lessons = Lesson.objects.filter(pupil__in=pupils)
    days = defaultdict(list)
    for pupil, day in lessons.values_list("pupil", "day"):
        days[pupil].append(day)
    latest = lessons.order_by("pupil_id", "-day").distinct("pupil_id")
    entries = list(_entries().filter(lesson__in=latest, outcome=Outcome.SET))
    earlier = LessonEntry.objects.filter(work__in=[each.work_id for each in entries])
    rows = earlier.filter(outcome=Outcome.SET).values_list("work", "lesson__day", "bars")
    bars_set = {(work, day): bars for work, day, bars in rows}
    current = defaultdict(list)
    for entry in entries:
        work, since = entry.work, date.max
        for day in days[work.pupil_id]:
            bars = bars_set.get((work.pk, day))
            if bars is None or (work.is_a_book and bars != entry.bars):
                break
            since = day
        current[work.pupil_id].append(Current(work, since, entry))
    return dict(current)


def as_written(lesson: Lesson) -> WriteUp:
    lines = [Line.of(entry) for entry in lesson.entries.all()]
    return WriteUp(lesson.day, lines, lesson.note, lesson.private_note)


def carried_over(before: Lesson | None, day: date) -> WriteUp:
    """A new lesson, which sets again all that the one before it set.

    A piece that the teacher has since marked as learned, on another page, is ticked already.
    """
    if not before:
        return WriteUp(day)
    marked = before.pupil.student.repertoire.filter(
        status=Status.LEARNED, marked__gt=before.created, since__range=(before.day, day)
    )
    learned = set(marked.values_list("piece", flat=True))
    lines: dict[Piece | int, Line] = {}  # by piece, since two may have been merged
    for entry in before.entries.all():
        if entry.outcome == Outcome.SET:
            outcome = Outcome.LEARNED if entry.work.piece_id in learned else Outcome.SET
            lines.setdefault(entry.work.piece or entry.pk, replace(Line.of(entry), outcome=outcome))
    return WriteUp(day, list(lines.values()))


def _entries() -> QuerySet[LessonEntry]:
    entries = LessonEntry.objects.select_related("work__piece__composer", "work__item")
    return entries.defer("work__piece__search_words", "work__piece__search_terms")
