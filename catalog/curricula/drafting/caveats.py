"""Telling the teacher where a draft falls short of its brief, or asks too much of a pupil."""

from collections.abc import Iterator

from catalog.curricula.drafting import pace
from catalog.curricula.drafting.filling import Filling
from catalog.curricula.drafting.timetable import Timetable, weeks_for_exam
from catalog.curricula.slots import Purpose
from catalog.naming.styles import Style
from catalog.naming.techniques import in_a_sentence
from catalog.syllabuses.exams import Exam

HURRIED = 0.6  # of the usual time


def caveats(
    timetable: Timetable, filling: Filling, exam: Exam | None, goals: list[int]
) -> Iterator[str]:
    brief, spells, chooser = timetable.brief, timetable.spells, filling.chooser
    stages = list(dict.fromkeys(spell.stage for spell in spells))
    if stages[0].name and not stages[-1].name:
        week = next(spell.first for spell in spells if not spell.stage.name)
        yield f"Gradus knows no further book of the series, so from week {week} it goes by level."
    if brief.level_from == 0 and not brief.follows_a_book:
        yield (
            "This plan is for a pupil who can already read both staves. For a first year, draft "
            "from a method’s first book."
        )
    usual = _usual_weeks(timetable)
    if brief.level_to is not None and brief.weeks < HURRIED * usual:
        yield f"This is a fast climb: most pupils need about {usual} weeks for it."
    if exam:
        yield from _of_the_exam(timetable, exam)
        if unprepared := _unprepared(goals, filling):
            yield f"No easier step was found, or had room, towards {'; '.join(unprepared)}."
    within = "at these levels" if brief.most_books is None else "at these levels and in these books"
    for name in brief.techniques:
        if name not in chooser.training.reached:
            yield f"No piece for {in_a_sentence(name)} was found {within}, or had room."
    had = {piece.style for piece in chooser.variety.in_order}
    for style in (Style(each) for each in brief.styles if each not in had):
        if style == Style.CHRISTMAS and not any(map(timetable.is_advent, spells)):
            yield "Carols are left out, since these weeks do not lead up to Christmas."
        else:
            yield f"Nothing in the style “{style.label}” was found {within}, or had room."


def _usual_weeks(timetable: Timetable) -> int:
    """A book is worked through, and a level only has to be reached."""
    stages = list(dict.fromkeys(spell.stage for spell in timetable.spells))
    if stages[0].name:
        return round(sum(each.weeks for each in stages) - timetable.brief.begun * stages[0].weeks)
    return pace.WEEKS_A_LEVEL * max(stages[-1].level - stages[0].level - 1, 0)


def _unprepared(goals: list[int], filling: Filling) -> list[str]:
    programme, slots = filling.chooser.programme, [item.slot for item in filling.items]
    prepared = {slot["place"] for slot in slots if slot["purpose"] == Purpose.PREPARING}
    lacking = [programme[n] for n in goals if n not in prepared]
    return [f"{piece.composer.surname}’s {piece.title}" for piece in lacking]


def _of_the_exam(timetable: Timetable, exam: Exam) -> Iterator[str]:
    brief, level = timetable.brief, exam.grade.pianists_level
    reached = timetable.spells[-1].stage.level if brief.follows_a_book else brief.level_from
    allowed = 1 if brief.follows_a_book else 1 + brief.weeks // pace.WEEKS_A_LEVEL
    if level - reached > allowed:
        yield f"{exam} lies {level - reached} levels above the pupil, which is far for these weeks."
    if brief.weeks < (needed := weeks_for_exam(brief, level)):
        yield f"Time is short: a programme of this grade usually takes about {needed} weeks."
    last_day, day = exam.syllabus.last_day, brief.day_after(brief.weeks)
    if last_day and day and day > last_day:
        yield f"The lists of {exam.edition} run out before the last week. Check with the board."
