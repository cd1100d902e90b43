import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.pieces.boards import OWN_LIST
from catalog.pieces.conversion import grade_with_board

LONGEST_NAME = 100


def new_token() -> str:
    return secrets.token_urlsafe(18)


def grade_in_words(value: str) -> str:
    """“ABRSM Grade 3” for `abrsm:3`, and nothing for nothing."""
    if not value:
        return ""
    board, grade = grade_with_board(value)
    return grade.name if board == OWN_LIST else f"{board} {grade.name}"


class Pupil(models.Model):
    """A teacher's record of someone whom they teach. Make one with `pupils.add_pupil`.

    Its `student` holds the level, tastes, repertoire and paths. That is the teacher's to keep,
    and is never the `Student` of the account that may have joined the record.
    """

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="pupils")
    name = models.CharField(max_length=LONGEST_NAME)
    grade = models.CharField(max_length=40, blank=True, help_text="As `abrsm:3` or `faber:2a`.")
    book = models.ForeignKey(
        "catalog.Book", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    exam_date = models.DateField(null=True, blank=True)
    is_archived = models.BooleanField(default=False, help_text="They no longer come to lessons.")
    created = models.DateTimeField(auto_now_add=True)

    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="teachers"
    )
    token = models.CharField(max_length=40, default=new_token, unique=True, editable=False)
    invited = models.DateTimeField(null=True, editable=False, help_text="Until it is accepted.")
    invited_by = models.CharField(
        max_length=LONGEST_NAME, blank=True, help_text="The teacher, as the pupil knows them."
    )
    recordings = models.ManyToManyField("catalog.Recording", blank=True, related_name="shared_in")

    class Meta:
        ordering = ("name", "pk")
        constraints = (
            models.UniqueConstraint(name="account_joins_once", fields=("teacher", "account")),
        )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("pupil", args=[self.pk])

    @property
    def grade_name(self) -> str:
        return grade_in_words(self.grade)

    @property
    def days_to_exam(self) -> int | None:
        """None if no exam is to come."""
        days = (self.exam_date - timezone.localdate()).days if self.exam_date else -1
        return days if days >= 0 else None

    @property
    def teachers_name(self) -> str:
        return self.invited_by or str(self.teacher)


class Assignment(models.Model):
    pupil = models.ForeignKey(Pupil, models.CASCADE, related_name="assignments")
    curriculum = models.ForeignKey("catalog.Curriculum", models.CASCADE, related_name="assignments")

    class Meta:
        constraints = (
            models.UniqueConstraint(name="assignment_is_distinct", fields=("pupil", "curriculum")),
        )

    def __str__(self) -> str:
        return f"{self.curriculum}, for {self.pupil}"


class Tick(models.Model):
    """A student has learned an item that is not in the catalogue, and so in no repertoire.

    Like a mark in a repertoire, it outlasts the assignment.
    """

    student = models.ForeignKey("catalog.Student", models.CASCADE, related_name="ticks")
    item = models.ForeignKey("catalog.Item", models.CASCADE, related_name="ticks")

    class Meta:
        constraints = (
            models.UniqueConstraint(name="tick_is_distinct", fields=("student", "item")),
        )

    def __str__(self) -> str:
        return f"{self.item}, learned by {self.student}"
