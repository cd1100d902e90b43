from django.contrib.postgres.fields import ArrayField
from django.db import models

from catalog.students.models import Student


class SavedPath(models.Model):
    """The pieces that a student means to learn before a goal. One that is not stored is a draft.

    It names them by id and is read through `steps.steps_on`, so that a merge, the undoing of one,
    a deleted piece and a changed mark all show without a change here.
    """

    student = models.ForeignKey(Student, models.CASCADE, related_name="paths")
    goal = models.ForeignKey("catalog.Piece", models.CASCADE, related_name="+")
    steps = ArrayField(models.BigIntegerField(), help_text="The ids of its pieces, in order.")
    stand_ins = models.JSONField(
        default=dict,
        db_default={},
        editable=False,
        help_text="By the id of a step that was too hard or refused, the id of its replacement.",
    )
    passed = ArrayField(
        models.BigIntegerField(),
        default=list,
        db_default=[],
        editable=False,
        help_text="The pieces last swapped out or removed, which a swap does not bring back.",
    )
    saved = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(name="path_is_distinct", fields=("student", "goal")),
        )

    def __str__(self) -> str:
        return f"To {self.goal}"
