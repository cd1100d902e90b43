"""Telling the teacher where a draft falls short of its brief, or asks too much of a pupil."""

from collections.abc import Iterator

from catalog.curricula.drafting import pace
from catalog.curricula.drafting.chooser import Chooser
from catalog.curricula.drafting.timetable import Timetable, weeks_for_exam
from catalog.naming.styles import Style
from catalog.naming.techniques import in_a_sentence
from catalog.syllabuses.exams import Exam

HURRIED = 0.6  # of the usual time


def caveats(timetable: Timetable, chooser: Chooser, exam: Exam | None) -> Iterator[str]:
    brief, spells = timetable.brief, timetable.spells
    stages = list(dict.fromkeys(spell.stage for spell in spells))
    if stages[0].name and not stages[-1].name:
        week = next(spell.first for spell in spells if not spell.stage.name)
        yield f"Gradus knows no further book of the series, so from week {week} it goes by level."
    usual = _usual_weeks(timetable)
    if brief.level_to is not None and brief.weeks < HURRIED * usual:
        yield f"This is a fast climb: most pupils need about {usual} weeks for it."
    if exam:
        yield from _of_the_exam(timetable, exam)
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
