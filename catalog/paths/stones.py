"""Gathering, once, the pieces from which a path's steps are chosen."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from itertools import starmap
from operator import add
from typing import Any, NamedTuple

from django.db.models import Case, Expression, F, Q, QuerySet, Value, When, Window
from django.db.models.functions import Least, RowNumber

from catalog.naming.styles import Style
from catalog.paths.demands import GROWS_FROM, Demand, Fit
from catalog.paths.readiness import Readiness
from catalog.pieces.models import LISTED, LevelSource, Piece
from catalog.pieces.queries import families_of
from catalog.recommendations.anchors import anchors_of
from catalog.recommendations.choosing import HARDEST_STEP, MOST_TAUGHT
from catalog.recommendations.for_student import MOST_SECONDS_BY_LEVEL, fits_a_lesson
from catalog.recommendations.kinship import kin_of
from catalog.recommendations.traits import Traits
from catalog.recommendations.worlds import BY_PERIOD, era_nearness, style_nearness
from catalog.students.repertoire import Feel, Status
from inference.eras import Era

EACH_LEVEL = 24  # pieces that are shortlisted, and
EACH_TECHNIQUE = 5  # those at each level for each of the goal's techniques
# A likeness runs from 0 to 1. These add as much of it, or take as much away:
IN_HAND, IN_THEIR_BOOK, TAUGHT = 0.3, 0.1, 0.1
OWN_STYLE, ESTIMATED, ARRANGED = 0.15, 0.05, 0.1
UNDERGRADED = 0.2  # for each level, past the first, by which its notes look harder than its grade


class _Row(NamedTuple):
    pk: int
    level: int
    seconds: float | None
    technique_marks: dict[str, Any]
    skills: list[str]
    estimate: float | None  # the level that its notes alone suggest


@dataclass(frozen=True)
class Stone:
    """A piece that could be a step."""

    piece: Traits
    fits: dict[Demand, Fit]
    is_kindred: bool  # it keeps to the goal's world
    worth: float  # whatever the other steps are

    def has_ratio_of(self, demand: Demand) -> bool:
        mark = self.piece.technique_marks.get(demand.name)
        return bool(mark and demand.ratio and mark["ratio"] == demand.ratio)


def gather_stones(ready: Readiness, lowest: int) -> list[Stone]:
    """Finds pieces easier than the goal, from a level up, and weighs each by itself.

    Those that have one of its techniques come from any level. A piece that the student wants or
    is learning is welcome, though it is not new to them.
    """
    standing = ready.standing
    marks = standing.entries.filter(status__in=(Status.WANT, Status.LEARNING))
    in_hand = marks.exclude(feel=Feel.HARD).order_by().values("piece")
    allowed = standing.allowed | Q(pk__in=in_hand) if standing.student.pk else standing.allowed
    rows = _shortlist(ready, _easier_than_the_goal(ready).filter(allowed), lowest)
    theirs = set(in_hand.filter(piece__in=rows).values_list("piece", flat=True))
    books = {book.pk for book in standing.books}
    stones = []
    for kin in kin_of(anchors_of([ready.goal]), Q(pk__in=rows), limit=len(rows)):
        piece, row = kin.piece, rows[kin.piece.pk]
        if not piece.titles & kin.anchor.traits.titles:  # or it is the goal's tune, unlinked
            fits = {each: fit for each in ready.demands if (fit := each.fit_of(row))}
            at_hand = IN_HAND * (piece.pk in theirs) + IN_THEIR_BOOK * bool(books & {*piece.books})
            worth = kin.likeness + at_hand + _as_a_lesson(piece, row, ready.goal)
            stones.append(Stone(piece, fits, kin.is_kindred, worth))
    return stones


def _as_a_lesson(piece: Traits, row: _Row, goal: Piece) -> float:
    """Favours a piece that is much taught, of the goal's very style, and surely graded."""
    return (
        TAUGHT * math.log(1 + min(piece.prominence, MOST_TAUGHT))
        + OWN_STYLE * (piece.style == goal.style and goal.style not in BY_PERIOD)
        - ESTIMATED * (piece.level_source == LevelSource.ESTIMATE)
        - ARRANGED * (piece.is_arrangement and not goal.is_arrangement)
        - UNDERGRADED * max(0, (row.estimate or 0) - piece.level - 1)
    )


def _shortlist(ready: Readiness, pieces: QuerySet[Piece], lowest: int) -> dict[int, _Row]:
    pieces = pieces.alias(promise=_promise(ready))
    place = Window(RowNumber(), partition_by="level", order_by=("-promise", "pk"))
    first = pieces.filter(level__gte=lowest).alias(place=place).filter(place__lte=EACH_LEVEL)
    ids = {*first.values_list("pk", flat=True), *_with_its_techniques(pieces, ready.techniques)}
    rows = Piece.objects.filter(pk__in=ids).values_list(*_Row._fields[:-1], "analysis__level")
    return {
        row.pk: row
        for row in starmap(_Row, rows)
        if (row.seconds or 0) <= MOST_SECONDS_BY_LEVEL[row.level]
    }


def _easier_than_the_goal(ready: Readiness) -> QuerySet[Piece]:
    hardest = min(ready.hardest.difficulty or ready.goal_level, HARDEST_STEP)
    easier = Q(level__lt=ready.goal_level) | Q(level=ready.goal_level, difficulty__lt=hardest)
    pieces = Piece.objects.filter(LISTED, easier, fits_a_lesson(ready.goal_level), is_duet=False)
    return pieces.exclude(pk__in=families_of([ready.goal]))


def _promise(ready: Readiness) -> Expression:
    """A rough order that an index can give, for the shortlist. Likeness then judges that."""
    goal, names = ready.goal, [each.name for each in ready.techniques]
    forerunners = [GROWS_FROM[name] for name in names if name in GROWS_FROM]
    points = [
        (Q(composer=goal.composer_id), 8),
        (Q(mood=goal.mood) & ~Q(mood=""), 6),
        (Q(form=goal.form) & ~Q(form=""), 4),
        (Q(techniques__overlap=names + forerunners), 5),
        (Q(is_arrangement=goal.is_arrangement), 4),
    ]
    cases = (Case(When(condition, then=worth), default=0) for condition, worth in points)
    style = _by_label("style", {each: 30 * style_nearness(goal.style, each) for each in Style})
    era = _by_label("era", {each: 15 * era_nearness(goal.era, each) for each in Era})
    return reduce(add, cases, style + era + Least(F("prominence"), Value(MOST_TAUGHT)))


def _by_label(field: str, points: dict[str, float]) -> Case:
    least = min(points.values())
    more = (When(**{field: key}, then=round(n)) for key, n in points.items() if n > least)
    return Case(*more, default=Value(round(least)))


def _with_its_techniques(pieces: QuerySet[Piece], techniques: list[Demand]) -> set[int]:
    """The most promising at each level, for each technique and each way of having it."""
    if not techniques:
        return set()
    having = pieces.filter(techniques__overlap=[each.name for each in techniques])
    rows = having.order_by(F("promise").desc(), "pk").values_list(
        "pk", "level", *map(_way, techniques)
    )
    found: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    for pk, level, *ways in rows:
        for number, way in enumerate(ways):
            if way:
                found[level, number, way].append(pk)
    return {pk for ids in found.values() for pk in ids[:EACH_TECHNIQUE]}


def _way(demand: Demand) -> Case:
    """Tells apart the pieces that lack a technique, and those with the goal's hand or ratio."""
    ratio = Q(**{f"technique_marks__{demand.name}__ratio": demand.ratio})
    return Case(
        When(~Q(techniques__contains=[demand.name]), then=0),
        When(ratio if demand.ratio else demand.condition, then=2),
        default=1,
    )
