"""A student's next pieces."""

from dataclasses import replace

from django.db.models import Q, TextChoices

from catalog.browsing.browse import Browse
from catalog.pieces.models import Piece
from catalog.pieces.queries import families_of
from catalog.recommendations.anchors import MOST_ANCHORS, anchors_of
from catalog.recommendations.choosing import Suggestion, Wish, suggest
from catalog.recommendations.method_steps import Rungs
from catalog.students.standing import Standing
from inference.levels import HIGHEST_LEVEL

HOW_MANY = 10
# A lesson's piece is one movement, not a whole sonata: the longest in seconds, for each level.
MOST_SECONDS_BY_LEVEL = (120, 150, 180, 240, 300, 360, 420, 480, 600, 900, 1800)


class Aim(TextChoices):
    CONSOLIDATE = "consolidate", "Consolidate"
    STEP_UP = "step-up", "Step up"
    STRETCH = "stretch", "Stretch"


_RISES: dict[str, tuple[int, ...]] = {
    Aim.CONSOLIDATE: (-1, 0),
    Aim.STEP_UP: (1,),
    Aim.STRETCH: (2,),
}


def starting_level(standing: Standing, like: Piece | None) -> int | None:
    """Their own level, or else that of the piece to be matched, unless it was too hard for them."""
    if standing.level is None and like and not standing.found_too_hard(like):
        return like.level
    return standing.level


def next_for_student(
    standing: Standing,
    level: int,
    aim: str = Aim.STEP_UP,
    *,
    like: Piece | None = None,
    different: bool = False,
    only: Browse | None = None,
    limit: int = HOW_MANY,
) -> list[Suggestion]:
    """Suggest a student's next pieces.

    `like` stands in for all that they liked, and `only` narrows the choice.
    """
    levels = tuple({min(max(level + rise, 0), HIGHEST_LEVEL) for rise in _RISES[aim]})
    allowed = Q(standing.allowed, *(only.conditions.values() if only else ()))
    rise = None
    if rungs := _method_books_for(standing, level, aim):
        levels, allowed, rise = rungs.levels, allowed & rungs.condition, max(_RISES[aim])
    allowed &= ~Q(pk__in=families_of([like])) if like else Q()
    is_specific = bool(only and "composer" in only.chosen)
    allowed &= Q() if is_specific else fits_a_lesson(max(levels))
    anchors = anchors_of([like] if like else standing.liked(MOST_ANCHORS))
    with_duets = bool(only and "duets" in only.chosen)
    wish = Wish(
        level, levels, anchors, allowed, different, is_specific, with_duets=with_duets, rise=rise
    )
    if different and not anchors:  # all that it can differ from is the usual list
        usual = suggest(replace(wish, different=False), limit)
        wish = replace(wish, allowed=allowed & ~Q(pk__in=[each.piece.pk for each in usual]))
    return _led_by(rungs, wish, limit) if rungs else suggest(wish, limit)


def _led_by(books: Rungs, wish: Wish, limit: int) -> list[Suggestion]:
    """Begins with the method's own books, which fame would crowd out, for up to half the list."""
    own = suggest(replace(wish, allowed=wish.allowed & books.in_its_books), (limit + 1) // 2)
    taken = [each.piece for each in own]
    others = wish.allowed & ~Q(pk__in=families_of(taken))
    return own + suggest(replace(wish, allowed=others, taken=taken), limit - len(own))


def _method_books_for(standing: Standing, level: int, aim: str) -> Rungs | None:
    """Where the aim leads on their method's ladder, while they are at the level that they gave."""
    stated = standing.student.stated_rung
    if not stated or level != standing.student.stated_level:
        return None
    return Rungs(stated[0], (stated[1],)).moved(_RISES[aim])


def fits_a_lesson(level: int) -> Q:
    """The condition that a piece is short enough for a pianist of this level.

    A work that is known only by its movements has no length, and is left to them.
    """
    movements = Piece.objects.filter(parent__isnull=False, is_arrangement=False)
    unmeasured = Q(seconds=None) & ~Q(pk__in=movements.values("parent"))
    return Q(seconds__lte=MOST_SECONDS_BY_LEVEL[level]) | unmeasured
