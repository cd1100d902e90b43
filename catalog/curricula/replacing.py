"""Replacing a curriculum's unlocked pieces, and undoing that in one step."""

from django.db import models
from django.utils import timezone

from catalog.curricula.drafting import Brief, choose
from catalog.curricula.editing import changing
from catalog.curricula.models import Curriculum, Item
from catalog.curricula.plan import JUST_NOW, Plan
from catalog.recommendations.method_steps import Rungs
from catalog.students.models import RepertoireEntry
from catalog.students.repertoire import PLAYED
from inference.errors import UnusableInput

MOST_REPLACED = 150  # more than the longest draft has; each is chosen while the teacher waits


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
    """Replace each piece by another of its level that the curriculum has never had.

    A piece stays if it is locked, if the teacher has added to it, or if a pupil has begun it.
    Returns how many were replaced.
    """
    with changing(curriculum):
        plan, brief = Plan.of(curriculum), Brief(**curriculum.brief)
        kept = _in_use(curriculum, plan.items)
        free = [item for item in plan.items if item.piece and item.piece_id not in kept]
        if len(free) > MOST_REPLACED:
            raise UnusableInput(
                f"At most {MOST_REPLACED} pieces can be replaced at once, and {len(free):,} are "
                "not locked. Nothing was changed."
            )
        had = [each.piece for each in plan.removed if isinstance(each, Item) and each.piece]
        had += plan.pieces
        chosen = [piece for piece in plan.pieces if piece.pk in kept]
        swaps: dict[Item, Item] = {}
        for item in free:
            books = Rungs.of_piece(item.piece) if brief.method and item.piece else None
            piece = (
                None if item.level is None else choose(brief, item.level, chosen, had, books=books)
            )
            if piece:
                swaps[item] = Item(unit=item.unit, piece=piece, position=item.position)
            chosen += filter(None, [piece or item.piece])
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
    own = [item for item in items if item.is_locked or item.notes or item.role or item.own_seconds]
    return {
        *begun.values_list("piece", flat=True),
        *ticked.values_list("piece", flat=True),
        *(item.piece_id for item in own),
    }
