"""Which slots each unit of a draft has, and when an exam's pieces are begun."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from catalog.curricula.brief import Brief
from catalog.curricula.drafting import pace
from catalog.curricula.drafting.stages import Spell, spells_of
from catalog.curricula.drafting.techniques import with_techniques
from catalog.curricula.drafting.variety import is_advent
from catalog.curricula.models import Item
from catalog.curricula.slots import Purpose, Slot
from catalog.naming.styles import Style
from catalog.pieces.conversion import grade_with_board

FIRST_LESSONS = 0.2  # of a method's first book: until then a pupil can read no other


@dataclass(frozen=True)
class Timetable:
    brief: Brief
    spells: list[Spell]
    exam_level: int | None = None

    @classmethod
    def of(cls, brief: Brief, exam_level: int | None) -> Self:
        if exam_level is None or brief.follows_a_book:
            return cls(brief, spells_of(brief), exam_level)
        climb = replace(brief, level_from=min(brief.level_from, exam_level), level_to=exam_level)
        before = brief.weeks - weeks_for_exam(brief, exam_level)
        return cls(brief, spells_of(climb, climbed_by=max(before, 1)), exam_level)

    @cached_property
    def exam_units(self) -> range:
        """Those in which its pieces are in hand. The first of three or more only prepares."""
        count = len(self.spells)
        if self.exam_level is None:
            return range(count, count)
        begin = self.brief.weeks - weeks_for_exam(self.brief, self.exam_level) + 1
        first = max(n for n, spell in enumerate(self.spells) if n == 0 or spell.first <= begin)
        return range(max(first, int(count > 2)), count)

    @property
    def learning_units(self) -> range:
        """Those in which the exam's pieces are begun. The later half are for finishing them."""
        return self.exam_units[: max(len(self.exam_units) // 2, 1)]

    def unit_for(self, index: int, pieces: int) -> int:
        """Where one of an exam's pieces is begun."""
        return self.learning_units[index * len(self.learning_units) // pieces]

    def to_prepare(self, programme: dict[int, Item]) -> list[int]:
        """The places of the exam that need an easier step: no étude's, and no easy piece's."""
        below = self._below_the_exam
        return [
            place
            for place, item in programme.items()
            if item.role != Item.Role.ETUDE and (item.level != below or not below)
        ]

    def is_advent(self, spell: Spell) -> bool:
        return any(is_advent(self.brief.day_after(spell.first - 1 + week)) for week in (0, 1))

    def slots(self, filled: set[Spell], goals: list[int]) -> list[tuple[int, Slot]]:
        """Each slot with the index of its unit. `filled` spells have their book's own pieces."""
        slots, owed = [], 0.5
        shortest = self._weeks_to_prepare_in(len(goals))
        for unit, spell in enumerate(self.spells):
            weeks = self._weeks_a_piece(unit, spell in filled) * pace.SLOWNESS[self.brief.pace]
            if unit < self.exam_units.start and weeks != math.inf:
                weeks = min(weeks, shortest)
            owed += spell.weeks / weeks
            is_bare = not (spell in filled or unit in self.exam_units or weeks == math.inf)
            count = max(int(owed), is_bare)
            owed = max(owed - count, 0)
            slots += [(unit, self._slot(unit, (n + 0.5) / count)) for n in range(count)]
        slots = self._preparing(slots, goals)
        free = [n for n, (_, slot) in enumerate(slots) if slot.purpose != Purpose.PREPARING]
        trained = with_techniques([slots[n][1] for n in free], self.brief.techniques)
        for turn, (n, slot) in enumerate(zip(free, trained, strict=True)):
            is_in_style = turn % 4 != 2 if self._has_styles else turn % 2 == 0
            slots[n] = slots[n][0], replace(slot, is_in_style=is_in_style or slot.is_advent)
        return slots

    @property
    def _has_styles(self) -> bool:
        return bool(set(self.brief.styles) - {Style.CHRISTMAS})

    @property
    def _below_the_exam(self) -> int:
        return max((self.exam_level or 0) - 1, 0)

    def _weeks_to_prepare_in(self, goals: int) -> float:
        """The weeks that a piece may take, if each goal and technique is to have one in time.

        Only music below the pupil's level can be hurried.
        """
        weeks = sum(spell.weeks for spell in self.spells[: self.exam_units.start])
        if not goals or self._below_the_exam >= self.brief.level_from:
            return math.inf
        quickest = pace.WEEKS_A_PIECE[self._below_the_exam] * pace.QUICK_STUDY
        return max(weeks / (goals + len(self.brief.techniques)), quickest)

    def _weeks_a_piece(self, unit: int, is_filled: bool) -> float:
        spell = self.spells[unit]
        stage, usual = spell.stage, pace.WEEKS_A_PIECE[spell.stage.level]
        if unit in self.exam_units:
            is_busy = unit in self.learning_units
            is_last = unit == len(self.spells) - 1
            return math.inf if is_busy or is_last or stage.name else 1.5 * usual
        if not stage.name:
            return usual
        if stage.is_a_course and (spell.start + spell.end) / 2 < FIRST_LESSONS:
            method, grade = grade_with_board(stage.grade)
            if grade == method.steps[0]:
                return math.inf
        return max(4, 3 * usual) if is_filled else max(pace.WEEKS_A_SUPPLEMENT, 1.5 * usual)

    def _slot(self, unit: int, within: float) -> Slot:
        spell = self.spells[unit]
        stage, progress = spell.stage, round(spell.start + within * (spell.end - spell.start), 2)
        purpose = Purpose.SUPPLEMENT if stage.name else Purpose.BREADTH
        level = max(stage.level - (unit in self.exam_units), 0)  # beside the exam's, a quick one
        progress = 0.5 if unit in self.exam_units else progress
        return Slot(purpose, level, stage.grade, progress, self.is_advent(spell))

    def _preparing(self, slots: list[tuple[int, Slot]], goals: list[int]) -> list[tuple[int, Slot]]:
        """Gives slots before the exam's pieces to an easier step towards each, as early as fits."""
        early = [n for n, (unit, _) in enumerate(slots) if unit < self.exam_units.start]
        below = self._below_the_exam
        too_low = sum(slots[n][1].level < below for n in early)
        chosen = early[max(min(too_low, len(early) - len(goals)), 0) :]
        for n, place in zip(chosen, goals, strict=False):
            unit, slot = slots[n]
            level = slot.level if slot.grade else min(slot.level, below)
            slots[n] = unit, replace(slot, purpose=Purpose.PREPARING, level=level, place=place)
        return slots


def weeks_for_exam(brief: Brief, level: int) -> int:
    return round(pace.WEEKS_FOR_AN_EXAM[level] * pace.SLOWNESS[brief.pace])
