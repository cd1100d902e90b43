"""Choosing other pieces for some of a curriculum's items, by the brief that it was drafted to."""

from catalog.curricula.brief import Brief
from catalog.curricula.drafting.chooser import Chooser
from catalog.curricula.drafting.exam import Programme
from catalog.curricula.drafting.filling import Step, fill_steps
from catalog.curricula.drafting.stock import Stock
from catalog.curricula.models import Item
from catalog.curricula.plan import Plan
from catalog.curricula.slots import Purpose, Slot
from catalog.curricula.sources import is_free
from catalog.pieces.conversion import is_placed_by_a_method, listings_of
from catalog.students.models import Student
from catalog.syllabuses.exams import exam_with_key


def is_replaceable(item: Item) -> bool:
    purpose = item.slot.get("purpose")
    is_graded = item.level is not None or purpose == Purpose.EXAM
    return bool(item.piece) and is_graded and purpose != Purpose.BOOK


def redraft(plan: Plan, items: list[Item], student: Student | None) -> dict[Item, Item]:
    """Finds a new item for each of these that can have one.

    It may change books. But an item that stays keeps its book, so then it keeps to those in use.
    """
    had = [each for each in (*plan.items, *plan.removed) if isinstance(each, Item)]
    stock = Stock(Brief.of(plan.curriculum), student, {each.piece_id or 0 for each in had})
    stock.followed = {i.book_id or 0 for i in plan.items if i.slot.get("purpose") == Purpose.BOOK}
    staying = [each for each in plan.items if each not in items]
    while True:
        swaps = _swaps(plan, items, stock, books := _books_of(staying))
        staying = list({*staying, *(each for each in items if each not in swaps)})
        if _books_of(staying) == books:
            return swaps


def _swaps(plan: Plan, items: list[Item], stock: Stock, books: set[int]) -> dict[Item, Item]:
    chooser, slots = Chooser(stock), {item: _slot_of(item, stock.brief) for item in items}
    chooser.shelf |= books
    for piece in plan.pieces:
        chooser.variety.reserve(piece)
    swaps = _exam_swaps(plan, slots, chooser)
    others = {item: slot for item, slot in slots.items() if slot.purpose != Purpose.EXAM}
    steps = [Step(others.get(item), swaps.get(item, item)) for item in plan.items]
    found = zip(plan.items, fill_steps(chooser, steps).found, strict=True)
    return swaps | {item: newcomer for item, newcomer in found if newcomer}


def _exam_swaps(plan: Plan, slots: dict[Item, Slot], chooser: Chooser) -> dict[Item, Item]:
    present = {
        item.slot["place"]: item for item in plan.items if item.slot.get("purpose") == Purpose.EXAM
    }
    chooser.programme = {place: item.piece for place, item in present.items() if item.piece}
    exam = exam_with_key(plan.curriculum.programme)
    if not exam or exam.key != chooser.brief.exam:
        return {}
    programme = Programme(exam, chooser)
    places = [
        n
        for n, item in sorted(present.items())
        if item in slots and item.role and n < len(programme.lists)
    ]
    former = {place: chooser.programme.pop(place) for place in places}
    chosen = programme.choose(places, strictly=True)
    chooser.programme = former | chooser.programme
    return {present[place]: item for place, item in chosen.items()}


def _books_of(items: list[Item]) -> set[int]:
    """Those that a draft has the pupil buy for these items, apart from the followed ones."""
    return {
        item.book_id
        for item in items
        if item.book_id and item.piece and is_replaceable(item) and not is_free(item.piece)
    }


def _slot_of(item: Item, brief: Brief) -> Slot:
    """An item that no draft chose, or that an older one did, is replaced at its own level."""
    if slot := Slot.of(item):
        return slot
    piece, grade = item.piece, ""
    if piece and is_placed_by_a_method(piece):
        method, grades = listings_of(piece)[0]
        grade = f"{method.key}:{grades[0].code}"
    is_in_style = bool(piece and piece.style in brief.styles)
    return Slot(Purpose.BREADTH, item.level or 0, grade, is_in_style=is_in_style)
