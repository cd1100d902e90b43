import re

from django.db import models
from django.urls import reverse

from catalog.studio.models import Pupil

# So much and no more, since a week prints on one page.
MOST_ENTRIES = 20
LONGEST_TITLE, LONGEST_BARS, LONGEST_ENTRY_NOTE, LONGEST_NOTE = 200, 40, 300, 1000
END = "end"
_BARS = re.compile(rf"(\d+[a-z]?)(?:–(\d+[a-z]?|{END})\b|$|[,;]| and )")


class Lesson(models.Model):
    """One day's lesson. Change it through `writing`, which keeps the repertoire in step."""

    pupil = models.ForeignKey(Pupil, models.CASCADE, related_name="lessons")
    day = models.DateField(help_text="Where the teacher is.")
    note = models.TextField(blank=True, help_text="It goes home.")
    private_note = models.TextField(blank=True, help_text="Only the teacher sees it.")
    revision = models.PositiveIntegerField(default=0, help_text="How often it was saved.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-day",)
        constraints = (models.UniqueConstraint(name="one_lesson_a_day", fields=("pupil", "day")),)

    def __str__(self) -> str:
        return f"{self.day:%-d %B %Y}"

    def get_absolute_url(self) -> str:
        return reverse("lesson-write", args=[self.pupil_id], query={"day": self.day.isoformat()})

    @property
    def version(self) -> str:
        return f"{self.pk}.{self.revision}"


class Work(models.Model):
    """What a pupil practises from lesson to lesson: a piece, a book, or the teacher's own words.

    After a merge, a pupil may have two of one piece.
    """

    pupil = models.ForeignKey(Pupil, models.CASCADE, related_name="works")
    piece = models.ForeignKey(
        "catalog.Piece", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    title = models.CharField(max_length=LONGEST_TITLE, help_text="It outlasts a deleted piece.")
    item = models.ForeignKey(
        "catalog.Item",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Its place in a curriculum, if it is no piece of the catalogue.",
    )
    is_a_book = models.BooleanField(
        default=False, db_default=False, help_text="Its lessons set pages in the place of bars."
    )
    former_marks = models.JSONField(
        default=dict, blank=True, help_text="What the repertoire said before its first lesson."
    )

    def __str__(self) -> str:
        return str(self.piece or self.title)


class Hands(models.TextChoices):
    SEPARATELY = "separately", "Hands separately"
    RIGHT = "right", "Right hand"
    LEFT = "left", "Left hand"
    TOGETHER = "together", "Hands together"


class Outcome(models.TextChoices):
    SET = "set", "To practise"
    LEARNED = "learned", "Learned"
    ASIDE = "aside", "Put aside"


class LessonEntry(models.Model):
    """What a lesson says of one work."""

    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="entries")
    work = models.ForeignKey(Work, models.CASCADE, related_name="entries")
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.SET)
    bars = models.CharField(max_length=LONGEST_BARS, blank=True, help_text="As `9–16`, or words.")
    hands = models.CharField(max_length=10, choices=Hands, blank=True)
    tempo = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Beats a minute.")
    note = models.TextField(blank=True)

    class Meta:
        ordering = ("pk",)
        verbose_name_plural = "lesson entries"
        constraints = (
            models.UniqueConstraint(name="lesson_entry_is_distinct", fields=("lesson", "work")),
        )

    def __str__(self) -> str:
        return f"{self.work}, on {self.lesson}"

    @property
    def first_bars(self) -> tuple[str, str] | None:
        """The first and last bar of the passage with which `bars` begins, or else None.

        The last may be `END`.
        """
        found = None if self.work.is_a_book else _BARS.match(self.bars)
        return (found[1], found[2] or found[1]) if found else None

    @property
    def directions(self) -> list[str]:
        """The bars or pages, hands and tempo in words."""
        bars = self.bars
        if found := _BARS.match(bars):
            bars = f"{'Page' if self.work.is_a_book else 'Bar'}{'s' * (bars != found[1])} {bars}"
        tempo = f"Metronome {self.tempo}" if self.tempo else ""
        return [each for each in (bars, self.get_hands_display(), tempo) if each]


class HomeLink(models.Model):
    """The secret in the address at which a pupil's week opens without an account."""

    pupil = models.OneToOneField(Pupil, models.CASCADE, related_name="home_link")
    secret = models.CharField(
        max_length=40, null=True, blank=True, unique=True, help_text="Null if revoked."
    )

    def __str__(self) -> str:
        return f"The link for {self.pupil}"
