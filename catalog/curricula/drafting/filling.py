"""Filling a plan's slots from few books, so that none is bought for the sake of one piece."""

from collections import Counter
from typing import NamedTuple

from catalog.curricula.drafting.chooser import Chooser
from catalog.curricula.drafting.shelf import fill_shelf
from catalog.curricula.models import Item
from catalog.curricula.slots import Purpose, Slot

MOST_ROUNDS = 3
A_TERM = 12  # weeks: so short a plan only begins its books, and the pupil goes on in them


class Step(NamedTuple):
    """A place in the plan: a slot to fill, an item that stays, or an item to be replaced."""

    slot: Slot | None = None
    item: Item | None = None


class Filling(NamedTuple):
    chooser: Chooser  # as it stands after the last step
    found: list[Item | None]  # for each step

    @property
    def items(self) -> list[Item]:
        return list(filter(None, self.found))

    @property
    def merit(self) -> int:
        """How much of the brief it meets. A plain supplement can be done without."""
        return sum(
            (item.slot["purpose"] != Purpose.SUPPLEMENT)
            + (item.slot["purpose"] == Purpose.PREPARING)
            + bool(item.slot["technique"])
            + bool(item.piece and item.piece.style in self.chooser.brief.styles)
            for item in self.items
        )


def fill_steps(chooser: Chooser, steps: list[Step]) -> Filling:
    """Chooses the books and then the pieces. The books on the chooser's shelf stay on it.

    If a piece would need a purchase of its own, it chooses again from the other books alone, and
    keeps that unless less of the brief is met.
    """
    slots = [step.slot for step in steps if step.slot]
    best = _fill(chooser.with_shelf(fill_shelf(chooser.stock, slots, chooser.shelf)), steps)
    for _ in range(MOST_ROUNDS if chooser.brief.weeks > A_TERM else 0):
        again = chooser.with_shelf(chooser.shelf | _worth_buying(best), is_closed=True)
        is_settled = best.chooser.is_closed and again.shelf == best.chooser.shelf
        if is_settled or all(again.is_at_hand(item.piece) for item in best.items if item.piece):
            break
        if (other := _fill(again, steps)).merit < best.merit:
            break
        best = other
    return best


def _fill(chooser: Chooser, steps: list[Step]) -> Filling:
    found = []
    for slot, former in steps:
        fill = chooser.fill_exactly if former else chooser.fill
        found.append(item := fill(slot) if slot else None)
        if present := item or former:
            chooser.note(present)
    return Filling(chooser, found)


def _worth_buying(filling: Filling) -> set[int]:
    """The books that give several pieces, or one that was asked for and could not come again."""
    uses, brief = Counter(item.book_id for item in filling.items), filling.chooser.brief
    styles = brief.styles if brief.keeps_to_its_books else []
    return {
        item.book_id
        for item in filling.items
        if item.book_id
        and item.piece
        and (uses[item.book_id] > 1 or item.slot["technique"] or item.piece.style in styles)
    }
