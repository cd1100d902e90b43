"""The lists of the exam that a pupil has coming, and from which of them a piece is lacking."""

from collections.abc import Iterator
from dataclasses import dataclass

from catalog.pieces.boards import Grade
from catalog.pieces.conversion import grade_with_board
from catalog.studio.models import Pupil
from catalog.syllabuses.lists import editions_with, lists_at
from catalog.syllabuses.models import Syllabus
from catalog.syllabuses.rules import ANY


@dataclass(frozen=True)
class ComingExam:
    syllabus: Syllabus
    grade: Grade
    is_sure: bool  # that the edition holds on the day

    def __str__(self) -> str:
        return f"{self.syllabus}, {self.grade.name}"

    def lists_lacking(self, played: set[int]) -> Iterator[tuple[str, set[int]]]:
        """Yields the name and the pieces of each list from which too few have been played."""
        lists, rules = lists_at(self.syllabus, self.grade), self.syllabus.rules_at(self.grade.code)
        from_any = sum(slot.list_name == ANY for rule in rules[:1] for slot in rule.slots)
        for each in lists:
            ids = {listing.piece_id for listing in each.listings}
            if len(ids & played) < (each.needed or max(from_any // len(lists), 1)):
                yield f"{each.label} of {self}" if each.name else str(self), ids


def coming_exam(pupil: Pupil) -> ComingExam | None:
    """None unless they have an exam to come, at a grade whose lists Gradus has."""
    day = pupil.exam_date
    if not (day and pupil.grade) or pupil.days_to_exam is None:
        return None
    board, grade = grade_with_board(pupil.grade)
    known = [each.syllabus for each in editions_with(board, grade) if not each.is_past]
    holding = [each for each in known if each.first_day <= day <= (each.last_day or day)]
    return ComingExam((holding or known)[0], grade, bool(holding)) if known else None
