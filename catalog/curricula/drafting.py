"""Draft one for me: units that climb from one level to another, balanced as the teacher asks."""

import math
from collections import Counter
from dataclasses import asdict, dataclass, field

from django.db.models import Q

from catalog.accounts.models import User
from catalog.curricula.check import BY_A_WOMAN, FEW_WOMEN
from catalog.curricula.editing import create_curriculum
from catalog.curricula.models import Curriculum, Item, Unit
from catalog.pieces.boards import BOARDS
from catalog.pieces.models import Composer, Piece
from catalog.pieces.queries import families_of
from catalog.recommendations.choosing import Wish, first_that_fits
from catalog.recommendations.for_student import fits_a_lesson
from catalog.recommendations.method_steps import Rungs
from catalog.students.hands import within_span
from inference.eras import Era

WEEKS_A_UNIT = 4


@dataclass(frozen=True)
class Brief:
    level_from: int = 0
    level_to: int = 0
    weeks: int = 12
    eras: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Era, 1))  # shares
    skills: list[str] = field(default_factory=list)
    span: int | None = None
    method: str = ""  # if the levels were given as a method's
    rungs: list[str] = field(default_factory=list)  # the codes of its levels, from first to last


def draft_curriculum(owner: User, title: str, brief: Brief) -> Curriculum:
    stages = _stages(brief)
    count = min(brief.weeks, max(math.ceil(brief.weeks / WEEKS_A_UNIT), len(stages)))
    chosen: list[Piece] = []
    units = []
    for index in range(count):
        first, last = index * brief.weeks // count + 1, (index + 1) * brief.weeks // count
        level, books = stages[round((len(stages) - 1) * index / max(count - 1, 1))]
        items = []
        for _ in range(_pieces_in(last - first + 1, level)):
            if piece := choose(brief, level, chosen, books=books):
                chosen.append(piece)
                items.append(Item(piece=piece))
        units.append(
            (Unit(title=f"Weeks {first}–{last}" if last > first else f"Week {first}"), items)
        )
    return create_curriculum(owner, title, units, brief=asdict(brief))


def choose(
    brief: Brief,
    level: int,
    chosen: list[Piece],
    passed: list[Piece] | None = None,
    *,
    books: Rungs | None = None,
) -> Piece | None:
    """Choose a piece of the era that is furthest behind, for the least trained skill."""
    had = Counter(piece.era for piece in chosen)
    eras = sorted(
        filter(brief.eras.get, brief.eras), key=lambda era: (had[era] + 0.5) / brief.eras[era]
    )
    skills = sorted(brief.skills, key=lambda skill: sum(skill in piece.skills for piece in chosen))
    in_era = [Q(era=era) for era in eras]
    with_skill = [each & Q(skills__contains=skills[:1]) for each in in_era[:2] if skills]
    by_women = sum(piece.composer.gender == Composer.Gender.WOMAN for piece in chosen)
    by_a_woman = [in_era[0] & BY_A_WOMAN] if by_women < FEW_WOMEN * len(chosen) else []
    taken = families_of(chosen) | {piece.pk for piece in passed or ()}
    allowed = Q(era__in=eras) & ~Q(pk__in=taken) & within_span(brief.span) & fits_a_lesson(level)
    levels, allowed = (books.levels, allowed & books.condition) if books else ((level,), allowed)
    return first_that_fits(
        Wish(level, levels, allowed=allowed, taken=chosen[-12:]), by_a_woman + with_skill + in_era
    )


def _stages(brief: Brief) -> list[tuple[int, Rungs | None]]:
    """The levels to climb, in order, each with its place in the method if the brief has one."""
    if method := BOARDS.get(brief.method):
        grades = [method.by_code[code] for code in brief.rungs]
        return [(grade.pianists_level, Rungs(method, (grade,))) for grade in grades]
    step = 1 if brief.level_to >= brief.level_from else -1
    return [(level, None) for level in range(brief.level_from, brief.level_to + step, step)]


def _pieces_in(weeks: int, level: int) -> int:
    """How many pieces of a level fill so many weeks.

    A beginner's piece takes a week or two, and an advanced one a month or more.
    """
    return max(1, round(weeks / (1.3 if level <= 2 else 2 if level <= 6 else 3)))
