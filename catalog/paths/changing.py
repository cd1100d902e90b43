"""Saving and changing a path. A change to a stored path is stored, and one to a draft is not."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from catalog.paths.finding import Finder
from catalog.paths.models import SavedPath
from catalog.paths.readiness import Readiness
from catalog.paths.steps import Step, steps_on
from catalog.pieces.models import Piece
from catalog.students.models import Student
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
    """Puts another piece of its level in a step's place."""
    with _changing(ready, path) as steps:
        step = _step_with(piece, steps)
        pieces = [each.piece for each in steps]
        new = Finder(ready, piece.level or 0).instead_of(piece, pieces, path.passed)
        if not new:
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


def replace_given_up(ready: Readiness) -> bool:
    """Gives each saved step that was too hard an easier piece, and each refused one another.

    A piece can be marked in many places, so this is done when the path is next read. Returns
    whether the path has changed.
    """
    given_up = [step.piece for step in ready.saved_steps if step.is_given_up]
    if not ready.saved or not given_up:
        return False
    finder = Finder(ready, min(piece.level or 0 for piece in given_up) - 2)
    has_changed = False
    for piece in given_up:
        with _changing(ready, ready.saved, is_by_student=False) as steps:
            pieces = [each.piece for each in steps]
            step = next((each for each in steps if each.piece == piece), None)
            passed = [*ready.saved.passed, *ready.saved.stand_ins.values()]
            if step and (new := finder.instead_of(piece, pieces, passed, easier=step.was_too_hard)):
                ready.saved.stand_ins[str(step.stored_id)] = new
                has_changed = True
    return has_changed


@contextmanager
def _changing(
    ready: Readiness, path: SavedPath, *, is_by_student: bool = True
) -> Iterator[list[Step]]:
    """Gives the steps as they stand. A stored path is locked meanwhile, and then stored."""
    stored = SavedPath.objects.filter(pk=path.pk)
    with transaction.atomic():
        if stored.select_for_update().first():
            path.refresh_from_db()
        yield steps_on(path, ready.standing)
        saved = timezone.now() if is_by_student else path.saved
        stored.update(steps=path.steps, stand_ins=path.stand_ins, passed=path.passed, saved=saved)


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
