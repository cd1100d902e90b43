"""Saving and changing a path. A change to a stored path is stored, and one to a draft is not."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from catalog.paths.finding import MOST_EASIER, Finder
from catalog.paths.models import SavedPath
from catalog.paths.readiness import Readiness, readiness
from catalog.paths.steps import Step, gives_up, steps_on
from catalog.pieces.models import Piece
from catalog.students.models import RepertoireEntry, Student
from catalog.students.standing import Standing
from inference.errors import UnusableInput

MOST_STEPS = 40
MOST_PASSED = 10  # a draft keeps them in its address
_TOO_LONG = f"A path holds up to {MOST_STEPS} pieces."


def save_path(student: Student, goal: Piece, steps: list[Piece]) -> SavedPath:
    """Stores the steps, in place of any that the student had for this goal."""
    if len(steps) > MOST_STEPS:
        raise UnusableInput(_TOO_LONG)
    path = {"steps": [step.pk for step in steps], "stand_ins": {}, "passed": []}
    return student.paths.update_or_create(goal=goal, defaults=path | {"saved": timezone.now()})[0]


def swap_step(ready: Readiness, path: SavedPath, piece: Piece) -> None:
    """Puts another piece of its level in a step's place, or an easier one if it was too hard."""
    with _changing(ready, path) as steps:
        step = _step_with(piece, steps)
        if not (new := _instead_of(step, steps, ready, path)):
            raise UnusableInput("The catalogue has no other piece for that step.")
        _put(path, step, [new])


def remove_step(ready: Readiness, path: SavedPath, piece: Piece) -> None:
    with _changing(ready, path) as steps:
        step = _step_with(piece, steps)
        if len(steps) == 1:
            raise UnusableInput("A path needs at least one step.")
        _put(path, step, [])
        while step.replaces:  # or else it would be replaced again
            _put(path, step := step.replaces, [])


def add_step(ready: Readiness, path: SavedPath, piece: Piece) -> None:
    """Adds a piece after the steps of its level, unless the path has it."""
    with _changing(ready, path) as steps:
        if piece in (ready.goal, *(step.piece for step in steps)):
            return
        if len(steps) >= MOST_STEPS:
            raise UnusableInput(_TOO_LONG)
        levels = dict(Piece.objects.filter(pk__in=path.steps).values_list("pk", "level"))
        is_later = [(levels.get(each) or 0) > (piece.level or 0) for each in path.steps]
        path.steps.insert([*is_later, True].index(True), piece.pk)


def replace_given_up(student: Student, piece: Piece) -> None:
    """On each path that has a piece, puts an easier one in its place, or another if it is refused.

    The path keeps the piece too, so that it is back when the mark is undone.
    """
    ids = {piece.pk, *Piece.objects.filter(merged_into=piece).values_list("pk", flat=True)}
    standing = Standing(student)
    for path in student.paths.filter(goal__merged_into=None):
        is_on_it = ids & {*path.steps, *path.stand_ins.values()}
        if is_on_it and (ready := readiness(standing, path.goal)):
            with _changing(ready, path) as steps:
                for step in filter(None, (each.to_be_replaced for each in steps)):
                    if step.piece == piece and (new := _instead_of(step, steps, ready, path)):
                        path.stand_ins[str(step.stored_id)] = new


@receiver(post_save, sender=RepertoireEntry)
def _follow_mark(instance: RepertoireEntry, **_: object) -> None:
    """A step can be marked anywhere. The mark is committed first, so it holds no lock meanwhile."""
    if gives_up(instance):
        transaction.on_commit(lambda: replace_given_up(instance.student, instance.piece))


def _instead_of(step: Step, steps: list[Step], ready: Readiness, path: SavedPath) -> int | None:
    finder = Finder(ready, (step.piece.level or 0) - MOST_EASIER * step.was_too_hard)
    pieces, passed = [each.piece for each in steps], [*path.passed, *path.stand_ins.values()]
    return finder.instead_of(step.piece, pieces, passed, easier=step.was_too_hard)


@contextmanager
def _changing(ready: Readiness, path: SavedPath) -> Iterator[list[Step]]:
    """Gives the steps as they stand. A stored path is locked meanwhile, and then stored."""
    stored = SavedPath.objects.filter(pk=path.pk)
    with transaction.atomic():
        if stored.select_for_update().first():
            path.refresh_from_db()
        yield steps_on(path, ready.standing)
        now = timezone.now()
        stored.update(steps=path.steps, stand_ins=path.stand_ins, passed=path.passed, saved=now)


def _step_with(piece: Piece, steps: list[Step]) -> Step:
    if step := next((each for each in steps if each.piece == piece), None):
        return step
    raise UnusableInput(f"{piece} is not on this path any more.")


def _put(path: SavedPath, step: Step, new: list[int]) -> None:
    """Puts one piece, or none, wherever the path names a step."""
    old = step.stored_id
    path.steps = [pk for each in path.steps for pk in (new if each == old else [each])]
    path.stand_ins = {
        key: pk
        for key, each in path.stand_ins.items()
        for pk in (new if each == old else [each])
        if key != str(old)
    }
    path.passed = [*path.passed, step.piece.pk][-MOST_PASSED:]
