"""Keeping a pupil's repertoire in step with their lessons.

A mark follows from all the lessons together, so the order in which they were written, mended and
deleted does not matter. Only a mark whose lessons now say something else is touched.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import NamedTuple

from catalog.lessons.models import LessonEntry, Outcome, Work
from catalog.pieces.models import Piece
from catalog.students.models import Student
from catalog.students.repertoire import Status, forget_piece, mark_piece, student_for
from catalog.studio.marking import tick_for_pupil
from catalog.studio.models import Pupil


class Stage(NamedTuple):
    work: int  # of several with one piece, the first
    status: str
    since: date


@contextmanager
def marks_following(pupil: Pupil) -> Iterator[None]:
    """Marks whatever the block changes in the pupil's lessons, in their account too."""
    before = _stages(pupil)
    yield
    after = _stages(pupil)
    changes = [(before.get(key), after.get(key)) for key in sorted(before | after)]
    students = [pupil.student, *([student_for(pupil.account)] if pupil.account else [])]
    for was, now in changes:
        if was == now or not (stage := was or now):
            continue
        work = Work.objects.select_related("piece", "item").get(pk=stage.work)
        if work.piece:
            for student in students:
                _move_mark(student, work, work.piece, was, now)
            work.save(update_fields=["former_marks"])
        elif work.item and _is_learned(was) != _is_learned(now):
            tick_for_pupil(pupil, work.item, _is_learned(now))


def _is_learned(stage: Stage | None) -> bool:
    return stage is not None and stage.status == Status.LEARNED


def _stages(pupil: Pupil) -> dict[tuple[int, int], Stage]:
    """Where the lessons leave each piece. One that was learned stays so when it is set again."""
    last_day = pupil.lessons.values_list("day", flat=True).first()
    entries = LessonEntry.objects.filter(lesson__pupil=pupil).order_by("lesson__day")
    histories = defaultdict(list)
    for work, piece, day, outcome in entries.values_list(
        "work", "work__piece", "lesson__day", "outcome"
    ):
        histories[(piece, 0) if piece else (0, work)].append((work, day, outcome))
    stages = {}
    for key, history in histories.items():
        first = min(work for work, _, _ in history)
        if learned := [day for _, day, outcome in history if outcome == Outcome.LEARNED]:
            stages[key] = Stage(first, Status.LEARNED, learned[0])
        elif any((day, outcome) == (last_day, Outcome.SET) for _, day, outcome in history):
            stages[key] = Stage(first, Status.LEARNING, history[0][1])
        else:
            stages[key] = Stage(first, Status.WANT, history[-1][1])
    return stages


def _move_mark(
    student: Student, work: Work, piece: Piece, was: Stage | None, now: Stage | None
) -> None:
    """Never takes back a *Learned* that no lesson gave. With no lesson left, puts the mark back."""
    entry, key = student.repertoire.filter(piece=piece).first(), str(student.pk)
    if entry and not was:
        work.former_marks[key] = [entry.status, entry.feel, entry.since.isoformat()]
    status, feel, since = work.former_marks.get(key, (None, None, None))
    is_ours = entry and was and entry.status == was.status and status != Status.LEARNED
    if entry and entry.status == Status.LEARNED and not is_ours:
        return
    if now:
        mark_piece(student, piece, now.status, since=now.since)
    elif is_ours and status:
        mark_piece(student, piece, status, feel, date.fromisoformat(since))
    elif is_ours:
        forget_piece(student, piece)
