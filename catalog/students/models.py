from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models

from catalog.accounts.owners import HAS_ONE_OWNER
from catalog.naming.audiences import Audience
from catalog.naming.styles import Mood, Style
from catalog.pieces.boards import Board, Grade
from catalog.pieces.conversion import grade_with_board


class Student(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    visitor = models.UUIDField(null=True, blank=True, unique=True)
    pupil = models.OneToOneField("catalog.Pupil", models.CASCADE, null=True, blank=True)
    stated_level = models.PositiveSmallIntegerField(null=True, blank=True)
    stated_grade = models.CharField(
        max_length=40, blank=True, help_text="If it was a method’s level, such as faber:2a."
    )
    span = models.PositiveSmallIntegerField(null=True, blank=True, help_text="In semitones.")
    excluded = models.ManyToManyField("catalog.Composer", blank=True)
    avoids_famous = models.BooleanField(default=False)
    styles = ArrayField(models.CharField(max_length=20, choices=Style), default=list, blank=True)
    moods = ArrayField(models.CharField(max_length=20, choices=Mood), default=list, blank=True)
    audience = models.CharField(max_length=10, choices=Audience, blank=True)
    books = models.ManyToManyField("catalog.Book", blank=True, related_name="+")
    board = models.CharField(max_length=20, blank=True, help_text="For a visitor’s later account.")
    changed = models.DateTimeField(auto_now=True)
    # When each was last said, so that the later word stands when a visitor signs in.
    level_stated = models.DateTimeField(null=True, editable=False)
    span_given = models.DateTimeField(null=True, editable=False)
    tastes_given = models.DateTimeField(null=True, editable=False)
    board_chosen = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = (
            models.CheckConstraint(
                name="student_has_one_owner",
                condition=(HAS_ONE_OWNER & models.Q(pupil=None))
                | models.Q(user=None, visitor=None, pupil__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return str(self.user or (self.pupil_id and "A pupil") or "A visitor")

    @property
    def stated_rung(self) -> tuple[Board, Grade] | None:
        return grade_with_board(self.stated_grade) if self.stated_grade else None


class RepertoireEntry(models.Model):
    class Status(models.TextChoices):
        WANT = "want", "Want to learn"
        LEARNING = "learning", "Learning"
        LEARNED = "learned", "Learned"
        REFUSED = "refused", "Not for me"

    class Feel(models.TextChoices):
        EASY = "easy", "Too easy"
        RIGHT = "right", "About right"
        HARD = "hard", "Too hard"

    student = models.ForeignKey(Student, models.CASCADE, related_name="repertoire")
    piece = models.ForeignKey("catalog.Piece", models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=Status)
    feel = models.CharField(max_length=10, choices=Feel, blank=True)
    since = models.DateField(help_text="When it got this status.")
    marked = models.DateTimeField(null=True, editable=False, help_text="When they last said so.")
    shows_level = models.BooleanField(
        default=True, help_text="Not if the student has since stated a grade that says otherwise."
    )

    class Meta:
        verbose_name_plural = "repertoire entries"
        constraints = (
            models.UniqueConstraint(name="entry_is_distinct", fields=("student", "piece")),
        )

    def __str__(self) -> str:
        return f"{self.piece}: {self.get_status_display()}"
