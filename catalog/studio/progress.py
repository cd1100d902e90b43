"""How far a pupil has got with what was assigned."""

from dataclasses import dataclass

from catalog.curricula.models import Item
from catalog.curricula.plan import Plan
from catalog.students.models import RepertoireEntry, Student
from catalog.studio.models import Assignment, Pupil, Tick


@dataclass(frozen=True)
class Progress:
    assignment: Assignment
    states: dict[Item, RepertoireEntry | None]

    @property
    def learned(self) -> int:
        return sum(
            bool(each and each.status == RepertoireEntry.Status.LEARNED)
            for each in self.states.values()
        )


def progress_in(pupil: Pupil) -> list[Progress]:
    """A pupil's progress in each assigned curriculum."""
    students = [pupil.student, *Student.objects.filter(user__teachers=pupil)]
    entries = RepertoireEntry.objects.filter(student__in=students).order_by("marked")
    by_piece: dict[int | None, RepertoireEntry] = {each.piece_id: each for each in entries}
    done = set(Tick.objects.filter(student__in=students).values_list("item", flat=True))
    ticked = RepertoireEntry(status=RepertoireEntry.Status.LEARNED)
    progress = []
    for assignment in pupil.assignments.select_related("curriculum").order_by("pk"):
        states = {
            item: by_piece.get(item.piece_id) or (ticked if item.pk in done else None)
            for item in Plan.as_read_by(pupil.account, assignment.curriculum).items
        }
        progress.append(Progress(assignment, states))
    return progress
