"""Replacing a curriculum's unlocked pieces, and undoing that in one step."""

from django.db import models
from django.utils import timezone

from catalog.curricula.drafting.redrafting import is_replaceable, redraft
from catalog.curricula.editing import changing
from catalog.curricula.models import Curriculum, Item
from catalog.curricula.plan import JUST_NOW, Plan
from catalog.curricula.slots import Purpose
from catalog.students.models import RepertoireEntry, Student
from catalog.students.repertoire import PLAYED
from inference.errors import UnusableInput

MOST_REPLACED = 150  # more than a draft has beside its book; each is chosen while the teacher waits


class Replacement(models.Model):
    curriculum = models.ForeignKey(Curriculum, models.CASCADE, related_name="replacements")
    former = models.ManyToManyField(Item, related_name="+")
    newcomers = models.ManyToManyField(Item, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"Replacement in {self.curriculum}"

    @property
    def is_recent(self) -> bool:
        return self.created > timezone.now() - JUST_NOW


def replace_unlocked(curriculum: Curriculum) -> int:
    """Replace each piece by one that serves the same end, and that the curriculum has never had.

    A piece stays if it is locked, if the teacher has added to it, if a pupil has begun it, or if
    it is of the book that is followed. Returns how many were replaced.
    """
    with changing(curriculum):
        curriculum.refresh_from_db()
        plan = Plan.of(curriculum)
        kept = _in_use(curriculum, plan.items)
        free = [item for item in plan.items if is_replaceable(item) and item.piece_id not in kept]
        if len(free) > MOST_REPLACED:
            raise UnusableInput(
                f"At most {MOST_REPLACED} pieces can be replaced at once, and {len(free):,} are "
                "not locked. Nothing was changed."
            )
        students = Student.objects.filter(pupil__assignments__curriculum=curriculum)[:2]
        swaps = redraft(plan, free, students[0] if len(students) == 1 else None)
        for item, newcomer in swaps.items():
            newcomer.unit, newcomer.position = item.unit, item.position
        if swaps:
            Item.objects.filter(pk__in=[item.pk for item in swaps]).update(removed=timezone.now())
            replacement = Replacement.objects.create(curriculum=curriculum)
            replacement.former.set(swaps)
            replacement.newcomers.set(Item.objects.bulk_create(swaps.values()))
    return len(swaps)


def undo_replacement(curriculum: Curriculum, replacement_id: int | None) -> list[Item]:
    """Bring back what the latest replacement removed, and take out what it brought.

    Returns those of the newcomers that stay, since someone has taken them up meanwhile.
    """
    with changing(curriculum):
        replacements = Replacement.objects.filter(curriculum=curriculum)
        if not (replacement := replacements.filter(pk=replacement_id or 0).first()):
            raise UnusableInput("That replacement has been undone already.")
        if replacement != replacements.first():
            raise UnusableInput("The pieces have been replaced again since. Undo that first.")
        newcomers = list(replacement.newcomers.select_related("piece"))
        kept = _in_use(curriculum, newcomers)
        staying = [item for item in newcomers if item.piece_id in kept]
        replacement.former.update(removed=None)
        replacement.newcomers.exclude(pk__in=[item.pk for item in staying]).delete()
        replacement.delete()
    return [item for item in staying if not item.removed]


def _in_use(curriculum: Curriculum, items: list[Item]) -> set[int | None]:
    """The ids of the pieces that the teacher or a pupil has put something into."""
    pupils = curriculum.assignments.values("pupil")
    theirs = models.Q(student__pupil__in=pupils) | models.Q(student__user__teachers__in=pupils)
    begun = RepertoireEntry.objects.filter(theirs, status__in=PLAYED)
    ticked = Item.objects.filter(unit__curriculum=curriculum, ticks__isnull=False)
    own = [item for item in items if item.is_locked or item.notes or item.own_seconds]
    own += [item for item in items if item.role and item.slot.get("purpose") != Purpose.EXAM]
    return {
        *begun.values_list("piece", flat=True),
        *ticked.values_list("piece", flat=True),
        *(item.piece_id for item in own),
    }
