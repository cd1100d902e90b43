"""Gathering, once, the pieces from which a path's steps are chosen."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from typing import Any, NamedTuple

from django.db.models import Case, F, Func, JSONField, Q, QuerySet, Value, When, Window
from django.db.models.expressions import RawSQL
from django.db.models.functions import RowNumber

from catalog.analyses.techniques import VERY_MARKED_FROM, Degree, Source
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

FOREMOST = 80  # pieces at each level, of which
EACH_LEVEL = 24  # are shortlisted, and
EACH_TECHNIQUE = 5  # those at each level for each of the goal's techniques,
ALL_TECHNIQUES = 160  # or fewer, if they would come to more than this
# A likeness runs from 0 to 1. These add as much of it, or take as much away:
IN_HAND, IN_THEIR_BOOK, TAUGHT = 0.3, 0.1, 0.1
OWN_STYLE, ESTIMATED, ARRANGED = 0.15, 0.05, 0.1
UNDERGRADED = 0.2  # for each level, past the first, by which its notes look harder than its grade
DOUBTFUL = 0.4
# In playing, rubato or a misheard note can pass for a technique that shows in one passage only.
_HEARD_ONCE = Func(
    "shown_analysis__explanation",
    Value(
        f"$.techniques[*] ? (@.strength < {VERY_MARKED_FROM}"
        ' && @.places.size() == 1 && @.places[0].bars == "").name'
    ),
    function="jsonb_path_query_array",
    output_field=JSONField(),
)
LATEST = 50  # of the pieces that they want or are learning


class _Row(NamedTuple):
    pk: int
    level: int
    seconds: float | None
    technique_marks: dict[str, Any]
    skills: list[str]
    form: str
    span: int | None
    estimate: float | None  # the level that its notes alone suggest
    heard_once: list[str] | None

    def may_lack(self, demand: Demand) -> bool:
        source = self.technique_marks.get(demand.name, {}).get("source")
        return source == Source.NOTES and demand.name in (self.heard_once or ())


@dataclass(frozen=True)
class Stone:
    """A piece that could be a step."""

    piece: Traits
    fits: dict[Demand, Fit]
    is_kindred: bool  # it keeps to the goal's world
    worth: float  # whatever the other steps are

    def degree_of(self, demand: Demand) -> int:
        return int(self.piece.technique_marks.get(demand.name, {}).get("degree", Degree.SLIGHT))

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
    theirs = set(marks.exclude(feel=Feel.HARD).reverse().values_list("piece", flat=True)[:LATEST])
    allowed = standing.allowed
    rows = _shortlist(ready, allowed | Q(pk__in=theirs) if allowed else allowed, lowest)
    books = {book.pk for book in standing.books}
    stones = []
    for kin in kin_of(anchors_of([ready.goal]), Q(pk__in=rows), limit=len(rows)):
        piece, row = kin.piece, rows[kin.piece.pk]
        if not piece.titles & kin.anchor.traits.titles:  # or it is the goal's tune, unlinked
            sure = [each for each in ready.demands if not row.may_lack(each)]
            fits = {each: fit for each in sure if (fit := each.fit_of(row))}
            at_hand = IN_HAND * (piece.pk in theirs) + IN_THEIR_BOOK * bool(books & {*piece.books})
            worth = kin.likeness + at_hand + _as_a_lesson(piece, row, ready.goal)
            worth -= DOUBTFUL * (sure != ready.demands)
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


def _shortlist(ready: Readiness, allowed: Q, lowest: int) -> dict[int, _Row]:
    """The many are ranked in an index, so that only the foremost need their rows read."""
    hardest = min(ready.hardest.difficulty or ready.goal_level, HARDEST_STEP)
    easier = Q(level__lt=ready.goal_level) | Q(level=ready.goal_level, difficulty__lt=hardest)
    listed = Piece.objects.filter(LISTED, easier, is_duet=False).alias(promise=_promise(ready))
    pieces = listed.filter(allowed, fits_a_lesson(ready.goal_level))
    pieces = pieces.exclude(pk__in=families_of([ready.goal]))
    foremost = _foremost(listed.filter(level__gte=lowest), FOREMOST)
    levels = _foremost(pieces.filter(pk__in=foremost), EACH_LEVEL)
    # A level at which the student's hands or wishes rule out most of those is searched whole.
    sizes, left = Counter(foremost.values()), Counter(levels.values())
    if short := [n for n in sizes if sizes[n] == FOREMOST and left[n] < EACH_LEVEL]:
        levels |= _foremost(pieces.filter(level__in=short), EACH_LEVEL)
    ids = {*levels, *_with_its_techniques(pieces, ready.techniques)}
    columns = (*_Row._fields[:-2], "analysis__level", _HEARD_ONCE)
    rows = Piece.objects.filter(pk__in=ids).values_list(*columns)
    return {
        row.pk: row
        for row in starmap(_Row, rows)
        if (row.seconds or 0) <= MOST_SECONDS_BY_LEVEL[row.level]
    }


def _foremost(pieces: QuerySet[Piece], most: int) -> dict[int, int]:
    """The most promising of each level: their levels, by id."""
    place = Window(RowNumber(), partition_by="level", order_by=("-promise", "pk"))
    rows = pieces.alias(place=place).filter(place__lte=most).values_list("pk", "level")
    return {pk: level or 0 for pk, level in rows}


def _promise(ready: Readiness) -> RawSQL:
    """A rough order for the shortlist, which likeness then judges.

    It is written out, since the ORM takes longer to compile it than PostgreSQL takes to answer.
    """
    goal, names = ready.goal, [each.name for each in ready.techniques]
    forerunners = [GROWS_FROM[name] for name in names if name in GROWS_FROM]
    styles = {each.value: round(30 * style_nearness(goal.style, each)) for each in Style}
    eras = {each.value: round(15 * era_nearness(goal.era, each)) for each in Era}
    terms: list[tuple[str, Sequence[object]]] = [
        _by_label("style", styles),
        _by_label("era", eras),
        ("LEAST(prominence, %s)", [MOST_TAUGHT]),
        ("8 * (composer_id = %s)::int", [goal.composer_id]),
        ("6 * (mood = %s AND mood <> '')::int", [goal.mood]),
        ("4 * (form = %s AND form <> '')::int", [goal.form]),
        ("4 * (is_arrangement = %s)::int", [goal.is_arrangement]),
        ("5 * (techniques && %s::varchar[])::int", [names + forerunners]),
    ]
    return RawSQL(" + ".join(sql for sql, _ in terms), [v for _, values in terms for v in values])


def _by_label(column: str, points: dict[str, int]) -> tuple[str, Sequence[object]]:
    least = min(points.values())
    more = [each for each in points.items() if each[1] > least] or [("", least)]
    return f"CASE {column}{' WHEN %s THEN %s' * len(more)} ELSE %s END", [*chain(*more), least]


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
    most = min(EACH_TECHNIQUE, math.ceil(ALL_TECHNIQUES / max(len(found), 1)))
    return {pk for ids in found.values() for pk in ids[:most]}


def _way(demand: Demand) -> Case:
    """Tells apart the pieces that lack a technique, and those with the goal's hand or ratio."""
    ratio = Q(**{f"technique_marks__{demand.name}__ratio": demand.ratio})
    return Case(
        When(~Q(techniques__contains=[demand.name]), then=0),
        When(ratio if demand.ratio else demand.condition, then=2),
        default=1,
    )
