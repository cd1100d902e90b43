"""What a curriculum covers, where it jumps, and pieces that would fill each gap."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

from django.db.models import Q

from catalog.analyses.skills import SKILLS
from catalog.curricula.brief import Brief
from catalog.curricula.drafting.stock import allowed_by, standing_for
from catalog.curricula.models import Item
from catalog.curricula.plan import Plan
from catalog.naming.styles import Style
from catalog.pieces.models import Composer, Piece
from catalog.recommendations.choosing import Wish, suggest
from catalog.recommendations.for_student import fits_a_lesson
from inference.eras import Era

JUMP = 2  # levels above anything before it
FEW_WOMEN, BY_A_WOMAN = 0.2, Q(composer__gender=Composer.Gender.WOMAN)
FILLERS, MOST_JUMPS_FILLED = 2, 4


@dataclass(frozen=True)
class Gap:
    problem: str
    fillers: list[Piece]
    before: Item | None = None  # where a filler belongs, if not at the end


@dataclass(frozen=True)
class Check:
    plan: Plan

    @cached_property
    def graded(self) -> dict[Item, int]:
        return {item: item.level for item in self.plan.items if item.level is not None}

    @cached_property
    def jumps(self) -> dict[Item, int]:
        """Each piece that jumps, with the highest level before it."""
        jumps, highest = {}, None
        for item, level in self.graded.items():
            if highest is not None and level - highest >= JUMP:
                jumps[item] = highest
            highest = max(level, highest or 0)
        return jumps

    @property
    def eras(self) -> dict[str, int]:
        had = Counter(piece.era for piece in self.plan.pieces)
        return {era: had[era] for era in Era}

    @property
    def skills(self) -> dict[str, int]:
        """Empty if the notes of most pieces are unknown, since then nothing can be said to lack."""
        pieces = self.plan.pieces
        if 2 * sum(bool(piece.span or piece.skills) for piece in pieces) < len(pieces):
            return {}
        return {skill: sum(skill in piece.skills for piece in pieces) for skill in SKILLS}

    @property
    def share_by_women(self) -> float:
        by_women = [piece.composer.gender == Composer.Gender.WOMAN for piece in self.plan.pieces]
        return sum(by_women) / max(len(by_women), 1)

    @property
    def gaps(self) -> list[Gap]:
        if not self.graded or not self.plan.pieces:
            return []
        usual, asked = median_low(self.graded.values()), self._brief.eras
        gaps = [
            self._gap(f"A jump from level {highest} to {item.level}", highest + 1, Q(), item)
            for item, highest in list(self.jumps.items())[:MOST_JUMPS_FILLED]
        ]
        if self._brief.follows_a_book:  # which has its own idea of balance
            return gaps
        missing = {
            f"No {era} piece": Q(era=era)
            for era, pieces in self.eras.items()
            if not pieces and asked.get(era)
        }
        if self.share_by_women < FEW_WOMEN:
            problem = "Few pieces by women" if self.share_by_women else "No piece by a woman"
            missing[problem] = BY_A_WOMAN
        missing |= {
            f"Nothing for {SKILLS[skill].lower()}": Q(skills__contains=[skill])
            for skill, pieces in self.skills.items()
            if not pieces
        }
        harder = next((item for item, level in self.graded.items() if level > usual), None)
        return gaps + [
            self._gap(problem, usual, wanted, harder) for problem, wanted in missing.items()
        ]

    @cached_property
    def _brief(self) -> Brief:
        return Brief.of(self.plan.curriculum)

    @cached_property
    def _allowed(self) -> Q:
        return allowed_by(self._brief, standing_for(self._brief, None)) & ~Q(style=Style.CHRISTMAS)

    def _gap(self, problem: str, level: int, wanted: Q, before: Item | None) -> Gap:
        allowed = wanted & ~Q(pk__in=[piece.pk for piece in self.plan.pieces])
        allowed &= self._allowed & fits_a_lesson(level)
        found = suggest(Wish(level, (level,), allowed=allowed, breadth=10), FILLERS)
        return Gap(problem, [each.piece for each in found], before)
