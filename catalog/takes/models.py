import uuid
from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from catalog.accounts.owners import HAS_ONE_OWNER
from catalog.lessons.models import LONGEST_TITLE, Work
from catalog.plumbing.jobs import Job
from catalog.renditions.models import Rendition
from catalog.studio.models import Pupil
from inference.comparison.result import Comparison, Spot

LONGEST_COMMENT = 500


class Study(models.Model):
    """One player's takes of one piece. The player is a pupil, a member or a visitor.

    After a merge, a player may have two of one piece.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="studies"
    )
    visitor = models.UUIDField(null=True, blank=True, db_index=True)
    pupil = models.ForeignKey(Pupil, models.CASCADE, null=True, blank=True, related_name="studies")
    work = models.OneToOneField(Work, models.SET_NULL, null=True, blank=True, related_name="study")
    piece = models.ForeignKey(
        "catalog.Piece", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    title = models.CharField(max_length=LONGEST_TITLE, help_text="It outlasts a deleted piece.")
    chosen = models.ForeignKey(
        Rendition,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="studies",
        help_text="An upload or an edition. Without one, the reference is the piece's own notes.",
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-created",)
        verbose_name_plural = "studies"
        constraints = (
            models.CheckConstraint(
                name="study_has_one_player",
                condition=(Q(pupil__isnull=True) & HAS_ONE_OWNER)
                | Q(pupil__isnull=False, user__isnull=True, visitor__isnull=True),
            ),
        )

    def __str__(self) -> str:
        return str(self.piece or self.title)

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])


class WithoutNotes(models.Manager["Take"]):
    def get_queryset(self) -> models.QuerySet["Take"]:
        return super().get_queryset().defer("notes", "pedalled")


class Take(Job):
    """One playing, and the job of hearing it and setting it against its study's reference."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="takes")
    name = models.CharField(max_length=255)
    file = models.FileField(help_text="As it came.")
    is_midi = models.BooleanField(default=False)
    set_tempo = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Beats a minute, as the lesson before it asked."
    )
    created = models.DateTimeField(auto_now_add=True)
    opened = models.DateTimeField(null=True, blank=True, help_text="By the pupil's teacher.")

    sound = models.FileField(blank=True, help_text="An mp3, which every browser can seek in.")
    notes = models.BinaryField(null=True, help_text="Kept so that it is heard only once.")
    pedalled = models.BinaryField(null=True, help_text="A MIDI file's notes, as long as they ring.")
    seconds = models.FloatField(null=True, blank=True)
    transcriber = models.CharField(max_length=64, blank=True)
    compared_with = models.ForeignKey(
        Rendition, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    result = models.JSONField(null=True, blank=True, help_text="It outlasts its reference.")

    objects = WithoutNotes()

    class Meta:
        ordering = ("-created",)

    def __str__(self) -> str:
        return f"A take of {self.study}"

    def get_absolute_url(self) -> str:
        return reverse("take", args=[self.pk])

    @property
    def expires(self) -> datetime | None:
        """When a visitor's take is deleted."""
        kept = timedelta(days=settings.GRADUS_VISITOR_DAYS)
        return self.created + kept if self.study.visitor else None

    @property
    def is_new(self) -> bool:
        return bool(self.study.pupil_id and not self.opened)

    @cached_property
    def comparison(self) -> Comparison | None:
        return Comparison.from_json(self.result) if self.result else None

    @cached_property
    def dismissed(self) -> list[Spot]:
        found, dismissals = self.comparison.spots if self.comparison else [], self.dismissals.all()
        return [spot for spot in found if any(each.covers(spot) for each in dismissals)]

    @property
    def spots(self) -> list[Spot]:
        """Those that are not dismissed."""
        found = self.comparison.spots if self.comparison else []
        return [spot for spot in found if spot not in self.dismissed]


class Dismissal(models.Model):
    """Says that a spot needs no work. It goes by the take's clock, and so outlasts a comparison."""

    take = models.ForeignKey(Take, models.CASCADE, related_name="dismissals")
    kind = models.CharField(max_length=20)
    start = models.FloatField()
    end = models.FloatField()

    def __str__(self) -> str:
        return f"{self.kind} at {self.start:.1f}"

    def covers(self, spot: Spot) -> bool:
        """Whether they are of one kind, and share half of the shorter's time."""
        shared = min(self.end, spot.end) - max(self.start, spot.start)
        shorter = min(self.end - self.start, spot.end - spot.start)
        return self.kind == spot.kind and shared >= shorter / 2


class TakeComment(models.Model):
    """What the teacher says of a moment, or a player of their own take."""

    take = models.ForeignKey(Take, models.CASCADE, related_name="comments")
    at = models.FloatField(help_text="Seconds in the take.")
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("at", "pk")

    def __str__(self) -> str:
        return self.text
