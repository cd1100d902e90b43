"""How likely a piece's level is to be two or more out, and why."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mean

from django.db.models import QuerySet

from catalog.pieces.conversion import grade_with_board
from catalog.pieces.models import LISTED, LevelSource, Piece
from catalog.pieces.settling import renditions

WORTH_A_LOOK = 0.12
FAR, BOARDS_APART, RECORDINGS_APART = 1.25, 3, 2  # levels


@dataclass(frozen=True)
class Doubt:
    piece: int
    risk: float
    prominence: int
    reason: str


def doubtful_levels(pieces: QuerySet[Piece], least: float = WORTH_A_LOOK) -> Iterator[Doubt]:
    """A level that a person has decided is never in doubt."""
    pieces = pieces.filter(LISTED, decided_level=None)
    heard = defaultdict(list)
    for piece, level in renditions(pieces).values_list("recording__piece", "level"):
        heard[piece].append(level)
    columns = ("level", "low", "high", "chances")
    for pk, level, source, grades, prominence, estimate, low, high, chances in pieces.values_list(
        "pk",
        "level",
        "level_source",
        "grades",
        "prominence",
        *(f"analysis__{each}" for each in columns),
    ).iterator():
        risks: dict[str, float] = {}
        listed = [grade_with_board(grade)[1].level for grade in grades if ":" in grade]
        if source == LevelSource.ESTIMATE and chances:
            far_off = sum(chance for other, chance in enumerate(chances) if abs(other - level) >= 2)
            risks[f"The estimate is unreviewed, and its range is wide: {low} to {high}."] = far_off
        elif estimate is not None:
            claim = mean(listed) if source == LevelSource.LISTINGS else level
            if (gap := abs(estimate - claim)) >= (
                FAR if source == LevelSource.LISTINGS else 2 * FAR
            ):
                whose = "boards’" if source == LevelSource.LISTINGS else "published"
                risks[f"The model hears level {estimate:.0f}, far from the {whose} {level}."] = (
                    _risk_of(gap)
                )
        if listed and (gap := max(listed) - min(listed)) >= BOARDS_APART:
            risks[
                f"The boards disagree: from about level {min(listed):.0f} to {max(listed):.0f}."
            ] = _risk_of(gap - 2)
        if (levels := heard[pk] + [estimate] * bool(heard[pk] and estimate)) and (
            gap := max(levels) - min(levels)
        ) >= RECORDINGS_APART:
            risks[
                f"Its recordings disagree: from level {min(levels):.0f} to {max(levels):.0f}."
            ] = _risk_of(gap)
        if (risk := min(1, sum(risks.values()))) >= least:
            yield Doubt(pk, risk, prominence, " ".join(risks))


def _risk_of(gap: float) -> float:
    return min(0.9, 0.15 * gap)
