"""Draft one for me: from a teacher's brief to a curriculum."""

from dataclasses import asdict

from catalog.accounts.models import User
from catalog.curricula.brief import Brief
from catalog.curricula.drafting.caveats import caveats
from catalog.curricula.drafting.chooser import Chooser
from catalog.curricula.drafting.exam import Programme
from catalog.curricula.drafting.filling import Filling, Step, fill_steps
from catalog.curricula.drafting.following import Following, gaps_in
from catalog.curricula.drafting.reasons import sentences
from catalog.curricula.drafting.stock import Stock
from catalog.curricula.drafting.timetable import Timetable
from catalog.curricula.editing import create_curriculum
from catalog.curricula.models import LONGEST_NOTES, Curriculum, Item, Unit
from catalog.curricula.slots import Slot
from catalog.students.models import Student
from catalog.syllabuses.exams import exam_with_key

MUCH_OF_A_BOOK = 0.4
FINISHING = (
    "Bring the exam’s pieces up to speed, a section at a time.",
    "Work on the phrasing, dynamics and character of the exam’s pieces.",
    "Record each of the exam’s pieces without stopping, and mend what the recording shows.",
)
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
    goals = timetable.to_prepare(exam_items)
    filling = _fill_units(chooser, timetable.slots(filled, goals), units)

    for index, unit in sorted(apart.items(), reverse=True):
        units.insert(index + 1, unit)
    notes = sentences(*gaps_in(books), *caveats(timetable, filling, exam, goals))
    facts = {"brief": asdict(brief), "programme": exam.key if exam else ""}
    return create_curriculum(owner, title, units, notes=notes[:LONGEST_NOTES], **facts)


def _fill_units(chooser: Chooser, slots: list[tuple[int, Slot]], units: Units) -> Filling:
    steps = [(n, Step(item=item)) for n, (_, items) in enumerate(units) for item in items]
    steps = sorted([*steps, *((n, Step(slot)) for n, slot in slots)], key=lambda each: each[0])
    filling = fill_steps(chooser, [step for _, step in steps])
    for (unit, _), item in zip(steps, filling.found, strict=True):
        if item:
            units[unit][1].append(item)
    return filling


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
        units[index][0].notes = sentences(_advice(timetable, index), units[index][0].notes)


def _advice(timetable: Timetable, unit: int) -> str:
    """What is to be done with the exam's pieces in one of its units."""
    finishing = timetable.exam_units[len(timetable.learning_units) : -1]
    if unit == timetable.exam_units[-1]:
        return "Play the whole programme to others. The exam is in the last week."
    if unit == timetable.exam_units.start:
        return "Work on the exam’s programme begins, and on any other tests that it has."
    if unit not in finishing:
        return "Go on learning the notes of the exam’s pieces."
    return FINISHING[finishing.index(unit) * len(FINISHING) // len(finishing)]
