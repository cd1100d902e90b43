"""Stepping stones to a goal: a piece for each level between, with something that it demands."""

from collections.abc import Iterable

from django.db.models import Q
from django.utils import timezone

from catalog.analyses.skills import SKILLS
from catalog.paths.models import SavedPath
from catalog.paths.readiness import Readiness
from catalog.pieces.models import Piece
from catalog.pieces.queries import families_of, pieces_with_ids
from catalog.recommendations.choosing import HARDEST_STEP, Suggestion, Wish, first_that_fits
from catalog.recommendations.for_student import fits_a_lesson
from catalog.students.models import Student
from catalog.students.standing import Standing
from inference.levels import HIGHEST_LEVEL

MOST_STEPS = 12


def find_path(standing: Standing, ready: Readiness) -> list[Piece]:
    levels = list(range(ready.level + 1, ready.goal_level))
    if ready.gaps and len(levels) < 2 and ready.rise >= 0:
        levels.insert(0, ready.level)  # a new skill is best met in music that is otherwise easy
    if ready.is_a_summit and ready.rise > 0:
        levels.append(HIGHEST_LEVEL)  # the top level is as wide as several others
    steps: list[Piece] = []
    for level in levels:
        steps += filter(None, [_step(standing, ready, level, steps)])
    return steps


def swap_step(
    standing: Standing, ready: Readiness, steps: list[Piece], step: Piece, passed: Iterable[Piece]
) -> list[Piece]:
    """Swap one step of a path for a piece that was not `passed` over, if there is one."""
    others = [each for each in steps if each != step]
    new = _step(standing, ready, step.level or 0, others, [step, *passed])
    return [(new or step) if each == step else each for each in steps]


def explain_path(ready: Readiness, steps: list[Piece]) -> list[Suggestion]:
    explained = []
    for index, step in enumerate(steps):
        brought = [skill for skill in _least_trained(ready, steps[:index]) if skill in step.skills]
        if brought:
            names = " and ".join(SKILLS[skill].lower() for skill in brought[:2])
            reason = f"Brings in {names}, which your goal demands."
        elif step.composer_id == ready.goal.composer_id:
            reason = f"Brings in {step.composer.surname}’s way of writing."
        else:
            reason = (
                f"Brings in the {step.era} style."
                if step.era == ready.goal.era
                else "Bridges this level."
            )
        explained.append(Suggestion(step, reason))
    return explained


def save_path(student: Student, goal: Piece, steps: list[Piece]) -> None:
    path = {"steps": [step.pk for step in steps], "saved": timezone.now()}
    student.paths.update_or_create(goal=goal, defaults=path)


def steps_of(path: SavedPath) -> list[Piece]:
    return pieces_with_ids(path.steps)


def _step(
    standing: Standing,
    ready: Readiness,
    level: int,
    others: list[Piece],
    passed: Iterable[Piece] = (),
) -> Piece | None:
    taken = families_of([ready.goal, *others]) | {piece.pk for piece in passed}
    allowed = standing.allowed & ~Q(pk__in=taken) & fits_a_lesson(level)
    if ready.goal.difficulty is not None and ready.rise:
        allowed &= ~Q(difficulty__gte=ready.goal.difficulty)
    allowed &= Q(difficulty__lte=HARDEST_STEP)
    wish = Wish(level, (level,), ready.anchors, allowed, taken=others)
    with_skill = [Q(skills__contains=[skill]) for skill in _least_trained(ready, others)]
    same_style = Q(era=ready.goal.era)
    return first_that_fits(
        wish, [*(each & same_style for each in with_skill[:2]), *with_skill, same_style]
    )


def _least_trained(ready: Readiness, steps: list[Piece]) -> list[str]:
    return sorted(ready.demanded, key=lambda skill: sum(skill in step.skills for step in steps))
