"""What a piece asks of a pianist, set against the other pieces of its level."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from catalog.analyses.models import Analysis
from inference.explanation.measures import Measures

FEWEST_PEERS = 5

DEMANDS: dict[str, Callable[[Measures], float]] = {
    "Speed": lambda m: max(m["speed_left"], m["speed_right"]),
    "Leaps": lambda m: max(m["leaps_left"], m["leaps_right"]),
    "Chords and stretch": lambda m: max(m["chords_left"], m["chords_right"]) + m["octaves"],
    "Independence of the hands": lambda m: m["both_hands_busy"],
    "Rhythm": lambda m: m["rhythm_changes"],
    "Reading": lambda m: 3 * m["chromatic"] + m["black_keys"],
    "Stamina": lambda m: m["notes"],
}


@dataclass(frozen=True)
class Skill:
    name: str
    percentile: int  # how many in a hundred of the level's pieces ask less

    @property
    def in_words(self) -> str:
        if self.percentile >= 70:
            return "far more" if self.percentile >= 90 else "more"
        if self.percentile <= 30:
            return "far less" if self.percentile <= 10 else "less"
        return "as usual"


def skill_profile(analysis: Analysis, level: int) -> list[Skill]:
    """Empty where the catalogue has too few pieces of the level to compare with."""
    others = Analysis.objects.filter(piece__level=level).exclude(pk=analysis.pk)
    peers = list(others.values_list("explanation__measures", flat=True))
    if len(peers) < FEWEST_PEERS:
        return []
    profile = []
    for name, demand in DEMANDS.items():
        own, theirs = demand(analysis.findings.measures), np.array([demand(peer) for peer in peers])
        profile.append(Skill(name, round(50 * (np.mean(theirs < own) + np.mean(theirs <= own)))))
    return profile
