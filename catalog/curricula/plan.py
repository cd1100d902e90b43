"""A curriculum as it stands, read in two queries."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from django.utils import timezone

from catalog.accounts.models import User
from catalog.curricula.models import Curriculum, Item, Unit
from catalog.pieces.models import Piece
from catalog.pieces.visibility import hidden_among

NOT_PUBLIC = "A piece that is not in the catalogue"
JUST_NOW = timedelta(seconds=5)


@dataclass(frozen=True)
class Plan:
    curriculum: Curriculum
    units: dict[Unit, list[Item]]
    removed: list[Unit | Item]  # the latest first

    @classmethod
    def of(cls, curriculum: Curriculum) -> Self:
        every_unit = {unit.pk: unit for unit in curriculum.units.all()}
        units: dict[Unit, list[Item]] = {
            unit: [] for unit in every_unit.values() if not unit.removed
        }
        removed: list[Unit | Item] = [unit for unit in every_unit.values() if unit.removed]
        items = Item.objects.filter(unit__in=every_unit).select_related("piece__composer")
        for item in items.defer("piece__search_words", "piece__search_terms"):
            item.unit = every_unit[item.unit_id]
            if item.unit in units:
                (removed if item.removed else units[item.unit]).append(item)
        removed.sort(key=lambda each: str(each.removed), reverse=True)
        return cls(curriculum, units, removed)

    @classmethod
    def as_read_by(cls, reader: User | None, curriculum: Curriculum) -> Self:
        """The plan for one reader.

        Only its owner is told the names of hidden pieces, and the words in which a matched piece
        was first listed: those may name a pupil.
        """
        plan = cls.of(curriculum)
        if not reader or reader.pk != curriculum.owner_id:
            hidden = hidden_among(plan.pieces)
            for item in plan.items:
                if item.piece:
                    item.composer = item.title = item.own_grade = ""
                if item.piece_id in hidden:
                    item.piece, item.title, item.reason = None, NOT_PUBLIC, ""
        return plan

    @property
    def just_removed(self) -> Unit | Item | None:
        recent = timezone.now() - JUST_NOW
        found = [each for each in self.removed if each.removed and each.removed > recent]
        return found[0] if found else None

    @property
    def items(self) -> list[Item]:
        return [item for items in self.units.values() for item in items]

    @property
    def leads_to_an_exam(self) -> bool:
        """Whether it is a course of study, of which only some items are an exam's programme."""
        return bool(self.curriculum.brief.get("exam")) and ":" in self.curriculum.programme

    @property
    def programme(self) -> list[Item]:
        return [item for item in self.items if item.role or not self.leads_to_an_exam]

    @property
    def pieces(self) -> list[Piece]:
        return [item.piece for item in self.items if item.piece]

    @property
    def seconds(self) -> float:
        return sum(item.seconds or 0 for item in self.items)

    @property
    def timed_with_repeats(self) -> int:
        return sum(
            bool(i.piece and i.piece.takes_repeats and not i.own_seconds) for i in self.items
        )

    @property
    def untimed(self) -> int:
        """A stretch of a book, which only a draft makes, is no piece to be timed."""
        return sum(not item.seconds for item in self.items if item.piece or not item.slot)
