"""Draft one for me: from a teacher's brief to a curriculum."""

from dataclasses import asdict

from catalog.accounts.models import User
from catalog.curricula.brief import Brief
from catalog.curricula.drafting.caveats import caveats
from catalog.curricula.drafting.chooser import Chooser
from catalog.curricula.drafting.exam import Programme
from catalog.curricula.drafting.following import Following
from catalog.curricula.drafting.reasons import sentences
from catalog.curricula.drafting.shelf import fill_shelf
from catalog.curricula.drafting.stock import Stock
from catalog.curricula.drafting.timetable import Timetable
from catalog.curricula.editing import create_curriculum
from catalog.curricula.models import LONGEST_NOTES, Curriculum, Item, Unit
from catalog.students.models import Student
from catalog.syllabuses.exams import exam_with_key

MUCH_OF_A_BOOK = 0.4
Units = list[tuple[Unit, list[Item]]]


def draft_curriculum(
    owner: User, title: str, brief: Brief, student: Student | None = None
) -> Curriculum:
    """Makes a curriculum, without what the student has played. Its notes say where it falls short.

    The exam's pieces and the followed book's come first, since they leave least choice. Then a
    few books are chosen for the other slots, and those are filled in order.
    """
    chooser, exam = Chooser(Stock(brief, student, set())), exam_with_key(brief.exam)
    timetable = Timetable.of(brief, exam.grade.pianists_level if exam else None)
    units: Units = [(Unit(title=spell.title), []) for spell in timetable.spells]
    chooser.stock.followed = {spell.stage.book.pk for spell in timetable.spells if spell.stage.book}
    programme = Programme(exam, chooser) if exam else None
    exam_items = programme.choose(list(range(len(programme.lists)))) if programme else {}
    books = _follow_books(timetable, chooser, units)
    apart = _units_apart(timetable, chooser, books)
    _begin_exam_pieces(timetable, list(exam_items.values()), units)

    filled = {spell for spell in timetable.spells for book in books if book.fills(spell)}
    slots = timetable.slots(filled, chooser.programme)
    chooser.shelf = fill_shelf(chooser.stock, [slot for _, slot in slots], chooser.shelf)
    for index, (_, items) in enumerate(units):
        for fixed in items:
            chooser.note(fixed)
        for slot in (slot for unit, slot in slots if unit == index):
            if item := chooser.fill(slot):
                chooser.note(item)
                items.append(item)

    for index, unit in sorted(apart.items(), reverse=True):
        units.insert(index + 1, unit)
    notes = sentences(*(book.caveat for book in books), *caveats(timetable, chooser, exam))
    facts = {"brief": asdict(brief), "programme": exam.key if exam else ""}
    return create_curriculum(owner, title, units, notes=notes[:LONGEST_NOTES], **facts)


def _follow_books(timetable: Timetable, chooser: Chooser, units: Units) -> list[Following]:
    stages = dict.fromkeys(spell.stage for spell in timetable.spells if spell.stage.name)
    books = {stage: Following(stage, chooser.stock) for stage in stages}
    for spell, (unit, items) in zip(timetable.spells, units, strict=True):
        if book := books.get(spell.stage):
            found, unit.notes = book.items_for(spell, chooser.variety, timetable.is_advent(spell))
            items += found
    return list(books.values())


def _units_apart(
    timetable: Timetable, chooser: Chooser, books: list[Following]
) -> dict[int, tuple[Unit, list[Item]]]:
    """By the index of a book's last unit. A book that is only dipped into has none."""
    apart = {}
    for book in books:
        own = [spell for spell in timetable.spells if spell.stage == book.stage]
        is_advent = any(map(timetable.is_advent, own))
        if own[-1].end - own[0].start >= MUCH_OF_A_BOOK and (
            unit := book.unit_apart(chooser.variety, is_advent)
        ):
            apart[timetable.spells.index(own[-1])] = unit
    return apart


def _begin_exam_pieces(timetable: Timetable, exam_items: list[Item], units: Units) -> None:
    """The hardest and longest are begun first."""
    in_order = sorted(exam_items, key=lambda item: (-(item.level or 0), -(item.seconds or 0)))
    for index, item in enumerate(in_order):
        units[timetable.unit_for(index, len(in_order))][1].append(item)
    for index in timetable.exam_units if exam_items else ():
        if index == len(units) - 1:
            advice = "Play the whole programme to others. The exam is in the last week."
        elif index == timetable.exam_units.start:
            advice = "Work on the exam’s programme begins, and on any other tests that it has."
        else:
            advice = "Keep up the exam’s pieces that have been begun."
        units[index][0].notes = sentences(advice, units[index][0].notes)
