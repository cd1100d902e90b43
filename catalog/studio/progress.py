"""How far a pupil has got with what was assigned, by the teacher's word and by their own."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, F, OuterRef, QuerySet

from catalog.curricula.models import Item, Unit
from catalog.curricula.plan import Plan
from catalog.students.models import RepertoireEntry
from catalog.students.repertoire import PLAYED, Status
from catalog.studio.models import Assignment, Pupil, Tick

States = dict[Item, RepertoireEntry | None]


@dataclass(frozen=True)
class Progress:
    assignment: Assignment
    units: dict[Unit, States]

    @property
    def states(self) -> States:
        return {item: entry for states in self.units.values() for item, entry in states.items()}

    @property
    def learned(self) -> list[Item]:
        return _marked(self.states, [Status.LEARNED])

    @cached_property
    def in_view(self) -> set[Unit]:
        """The units that matter now: those begun, the first unfinished one and its neighbours."""
        units = [unit for unit, states in self.units.items() if states]
        unfinished = [
            unit
            for unit in units
            if len(_marked(self.units[unit], [Status.LEARNED])) < len(self.units[unit])
        ]
        here = units.index(unfinished[0]) if unfinished else len(units)
        begun = {unit for unit in unfinished if _marked(self.units[unit], PLAYED)}
        return begun.union(units[max(0, here - 1) : here + 2])


def _marked(states: States, statuses: Collection[str]) -> list[Item]:
    return [item for item, entry in states.items() if entry and entry.status in statuses]


def shared_marks(pupils: Collection[Pupil]) -> QuerySet[RepertoireEntry]:
    """The marks of joined accounts that their teacher may see, each with its `pupil_id`.

    They are those on pieces that the teacher has assigned or set. The rest are the student's own.
    """
    assigned = Item.objects.filter(
        piece=OuterRef("piece"),
        unit__curriculum__assignments__pupil=OuterRef("pupil_id"),
        removed=None,
        unit__removed=None,
    )
    set_by_teacher = RepertoireEntry.objects.filter(
        piece=OuterRef("piece"), student__pupil=OuterRef("pupil_id"), status__in=PLAYED
    )
    entries = RepertoireEntry.objects.annotate(pupil_id=F("student__user__teachers"))
    theirs = entries.filter(pupil_id__in=[each.pk for each in pupils])
    return theirs.filter(Exists(assigned) | Exists(set_by_teacher))


def progress_in(pupil: Pupil) -> list[Progress]:
    """A pupil's progress in each assigned curriculum. Where two marks differ, the later stands."""
    marks: dict[int | None, RepertoireEntry] = {
        each.piece_id: each for each in pupil.student.repertoire.all()
    }
    for own in shared_marks([pupil]):
        if adds_to(own, marks.get(own.piece_id)):
            marks[own.piece_id] = own
    ticks = (*Tick.objects.filter(student__user__teachers=pupil), *pupil.student.ticks.all())
    ticked = {
        each.item_id: RepertoireEntry(student_id=each.student_id, status=Status.LEARNED)
        for each in ticks
    }
    progress = []
    for assignment in pupil.assignments.select_related("curriculum").order_by("pk"):
        plan = Plan.as_read_by(pupil.account, assignment.curriculum)
        units = {
            unit: {item: marks.get(item.piece_id) or ticked.get(item.pk) for item in items}
            for unit, items in plan.units.items()
        }
        progress.append(Progress(assignment, units))
    return progress


def adds_to(own: RepertoireEntry, teachers: RepertoireEntry | None) -> bool:
    """Whether a student's own mark says something since their teacher's."""
    if not (teachers and teachers.marked):
        return True
    is_later = bool(own.marked and own.marked > teachers.marked)
    return is_later and (own.status != teachers.status or bool(own.feel))
