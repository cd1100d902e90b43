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
from catalog.students.repertoire import Status
from catalog.studio.marking import forget_for_pupil, mark_for_pupil, tick_for_pupil
from catalog.studio.models import Pupil


class Stage(NamedTuple):
    work: int  # of several with one piece, the first
    status: str
    since: date


@contextmanager
def marks_following(pupil: Pupil) -> Iterator[None]:
    """Marks whatever the block changes in the pupil's lessons."""
    before = _stages(pupil)
    yield
    after = _stages(pupil)
    changes = [(before.get(key), after.get(key)) for key in sorted(before | after)]
    for was, now in changes:
        if was == now or not (stage := was or now):
            continue
        work = Work.objects.select_related("piece", "item").get(pk=stage.work)
        if work.piece:
            _move_mark(pupil, work, work.piece, was, now)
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
    pupil: Pupil, work: Work, piece: Piece, was: Stage | None, now: Stage | None
) -> None:
    """Never takes back a *Learned* that no lesson gave. With no lesson left, puts the mark back."""
    entry = pupil.student.repertoire.filter(piece=piece).first()
    if entry and not was:
        work.former_marks = {"status": entry.status, "feel": entry.feel, "since": str(entry.since)}
        work.save(update_fields=["former_marks"])
    former = work.former_marks
    is_ours = was and entry and entry.status == was.status
    is_learned = entry and entry.status == Status.LEARNED
    if is_learned and (not is_ours or former.get("status") == Status.LEARNED):
        return
    if now:
        mark_for_pupil(pupil, piece, now.status, since=now.since)
    elif is_ours and former:
        since = date.fromisoformat(former["since"])
        mark_for_pupil(pupil, piece, former["status"], former["feel"], since)
    elif is_ours:
        forget_for_pupil(pupil, piece)
