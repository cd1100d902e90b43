import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.accounts.owners import HAS_ONE_OWNER
from catalog.links.models import Checked
from inference.excerpt import Excerpt

FOLDER = "recordings"
FILE_IS_GONE = "The file is no longer on the server. Upload it again."


def storage_name(recording: "Recording", filename: str) -> str:
    """Nothing that the sender chose becomes part of a path."""
    return f"{FOLDER}/{recording.pk}"


class Recording(Checked):
    """A file or a link, and the state of the job that grades it."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        WORKING = "working"
        DONE = "done"
        NEEDS_TEMPO = "needs_tempo"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    visitor = models.UUIDField(
        null=True, blank=True, db_index=True, help_text="The owner, if not signed in."
    )
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=storage_name, blank=True)
    url = models.URLField(max_length=1000, blank=True, help_text="Where a worker fetches it.")
    licence = models.CharField(max_length=300, blank=True)
    credit = models.CharField(max_length=300, blank=True)
    piece = models.ForeignKey(
        "catalog.Piece",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="recordings",
        help_text="With a piece it is public, and without one private.",
    )
    unlinked_from = models.ForeignKey(
        "catalog.Piece",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="By a correction or a moderator, which can be reverted.",
    )
    start = models.FloatField(default=0, help_text="Seconds. Only this part is graded.")
    end = models.FloatField(null=True, blank=True)
    tempo = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Quarter notes a minute, for a score with no mark."
    )
    created = models.DateTimeField(auto_now_add=True)

    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    touched = models.DateTimeField(
        default=timezone.now, help_text="When last sent to a worker, or heard of from one."
    )
    error = models.TextField(blank=True)

    class Meta:
        ordering = ("-created",)
        constraints = (
            models.CheckConstraint(
                name="recording_has_one_owner",
                condition=HAS_ONE_OWNER,
            ),
        )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("recording", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.status not in (self.Status.QUEUED, self.Status.WORKING)

    @property
    def public_name(self) -> str:
        return self.name if self.url else f"A member’s own recording of {self.created:%-d %B %Y}"

    @property
    def is_excerpt(self) -> bool:
        return bool(self.start or self.end)

    @property
    def graded_until(self) -> float:
        return self.start + self.analysis.seconds

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.start, self.end)
