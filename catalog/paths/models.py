from django.contrib.postgres.fields import ArrayField
from django.db import models

from catalog.students.models import Student


class SavedPath(models.Model):
    student = models.ForeignKey(Student, models.CASCADE, related_name="paths")
    goal = models.ForeignKey("catalog.Piece", models.CASCADE, related_name="+")
    steps = ArrayField(models.BigIntegerField(), help_text="The ids of its pieces, in order.")
    saved = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(name="path_is_distinct", fields=("student", "goal")),
        )

    def __str__(self) -> str:
        return f"To {self.goal}"
