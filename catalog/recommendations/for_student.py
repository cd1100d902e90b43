"""A student's next pieces."""

from dataclasses import replace

from django.db.models import Q, TextChoices

from catalog.browsing.browse import Browse
from catalog.naming.styles import Style
from catalog.pieces.models import Piece
from catalog.pieces.queries import families_of
from catalog.recommendations.anchors import Anchor, anchors_of
from catalog.recommendations.choosing import Advice, Suggestion, Wish, advise, suggest
from catalog.recommendations.likings import anchors_for
from catalog.recommendations.method_steps import Rungs
from catalog.students.standing import Standing
from inference.levels import HIGHEST_LEVEL

HOW_MANY, CHANGES = 10, 3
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
# These filters narrow a world. Any other says what to play, wherever it lies.
_WITHIN_A_WORLD = {"minutes", "women", "mood", "key", "span", "has", "source", "version", "exclude"}


def starting_level(standing: Standing, like: Piece | None) -> int | None:
    """Their own level, or else that of the piece to be matched, unless it was too hard for them."""
    if standing.level is None and like and not standing.found_too_hard(like):
        return like.level
    return standing.level


def advice_for_student(
    standing: Standing,
    level: int,
    aim: str = Aim.STEP_UP,
    *,
    like: Piece | None = None,
    different: bool = False,
    only: Browse | None = None,
    limit: int = HOW_MANY,
    changes: int = CHANGES,
) -> Advice:
    """A student's next pieces, and some for a change. With `different`, all are for a change.

    `like` stands in for all that they liked, and `only` narrows the choice.
    """
    wish = _wish(standing, level, aim, like, only or Browse())
    return Advice(_unlike(wish, limit)) if different else _advice(wish, aim, limit, changes)


def _unlike(wish: Wish, limit: int) -> list[Suggestion]:
    if wish.anchors:
        return advise(wish, 0, changes=limit).changes
    usual = [each.piece.pk for each in suggest(wish, limit)]  # is all that it can differ from
    return suggest(replace(wish, allowed=wish.allowed & ~Q(pk__in=usual)), limit)


def _advice(wish: Wish, aim: str, limit: int, changes: int) -> Advice:
    if wish.any_world:
        return advise(wish, limit, changes=0)
    if not (books := wish.rung and wish.names_anchors and wish.rung.moved(_RISES[aim])):
        return advise(wish, limit, changes)
    # The method's own books begin the list, and make up to half of it.
    in_books = replace(wish, allowed=wish.allowed & books.in_its_books, any_world=True)
    own = suggest(in_books, (limit + 1) // 2)
    rest = advise(replace(wish, taken=[each.piece for each in own]), limit - len(own), changes)
    return Advice(own + rest.picks, rest.changes)


def _wish(standing: Standing, level: int, aim: str, like: Piece | None, only: Browse) -> Wish:
    student, asked = standing.student, only.chosen
    anchors = anchors_of([like]) if like else anchors_for(standing)
    levels = tuple({min(max(level + rise, 0), HIGHEST_LEVEL) for rise in _RISES[aim]})
    allowed = Q(standing.allowed, *only.conditions.values())
    rung = _rung_of(standing, level, anchors)
    if books := rung and rung.moved(_RISES[aim]):
        levels, allowed = books.levels, allowed & books.condition
    allowed &= ~Q(pk__in=families_of([like])) if like else Q()
    allowed &= Q() if "composer" in asked else fits_a_lesson(max(levels))
    return Wish(
        level,
        levels,
        anchors,
        allowed,
        any_world=bool(only.conditions.keys() - _WITHIN_A_WORLD),
        with_duets="duets" in asked,
        with_carols=asked.get("style") == Style.CHRISTMAS,
        names_anchors=not like,
        rung=rung if books else None,
        styles=() if like else tuple(student.styles),
        moods=tuple(student.moods),
        audience=student.audience,
        books=tuple(book.pk for book in standing.books),
    )


def _rung_of(standing: Standing, level: int, anchors: list[Anchor]) -> Rungs | None:
    """Their place on a method's ladder, while they are at the level that they gave.

    If they gave none and have played only from the first books, it is the furthest of those.
    """
    student = standing.student
    if stated := student.stated_rung:
        return Rungs(stated[0], (stated[1],)) if level == student.stated_level else None
    played = [Rungs.of_piece(anchor.piece) for anchor in anchors if anchor.piece]
    if level or not all(played):
        return None
    early = (each for each in played if each and 0 in each.levels)
    return max(early, key=lambda each: each.grades[0].level, default=None)


def fits_a_lesson(level: int) -> Q:
    """The condition that a piece is short enough for a pianist of this level.

    A work that is known only by its movements has no length, and is left to them.
    """
    movements = Piece.objects.filter(parent__isnull=False, is_arrangement=False)
    unmeasured = Q(seconds=None) & ~Q(pk__in=movements.values("parent"))
    return Q(seconds__lte=MOST_SECONDS_BY_LEVEL[level]) | unmeasured
