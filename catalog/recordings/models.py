import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models.fields.files import FieldFile
from django.urls import reverse

from catalog.accounts.owners import HAS_ONE_OWNER
from catalog.media.models import Checked
from catalog.media.sounds import LONGEST_URL
from catalog.plumbing.jobs import Job
from catalog.renditions.licences import is_non_commercial
from inference.excerpt import Excerpt, clock
from inference.readers.file_types import FileType, file_type

FOLDER = "recordings"
FILE_IS_GONE = "The file is no longer on the server. Upload it again."


def storage_name(recording: "Recording", filename: str) -> str:
    """Nothing that the sender chose becomes part of a path."""
    return f"{FOLDER}/{recording.pk}"


class Recording(Checked):
    """An upload or a link, and whose it is. Its `rendition` has its file, notes and job."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    visitor = models.UUIDField(
        null=True, blank=True, db_index=True, help_text="The owner, if not signed in."
    )
    name = models.CharField(max_length=255)
    cut = models.FileField(blank=True, help_text="An excerpt's own sound, for all but its owner.")
    url = models.URLField(max_length=1000, blank=True, help_text="Where a worker fetches it.")
    sound_url = models.URLField(
        max_length=LONGEST_URL,
        blank=True,
        help_text="Its file in an archive, if that states a licence. A piece’s page plays it.",
    )
    piece = models.ForeignKey(
        "catalog.Piece",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="What it is a recording of. This alone makes nothing public.",
    )
    offered_to = models.ForeignKey(
        "catalog.Piece",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="recordings",
        help_text="The piece on whose page its owner wants it. Without one it is private.",
    )
    unlinked_from = models.ForeignKey(
        "catalog.Piece",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="By a correction or a moderator, which can be reverted.",
    )
    was_offered = models.BooleanField(
        default=False, help_text="It was private before it was offered, and its address stays so."
    )
    start = models.FloatField(default=0, help_text="Seconds. Only this part is graded.")
    end = models.FloatField(null=True, blank=True)
    tempo = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Quarter notes a minute, as last asked for."
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-created",)
        constraints = (
            models.CheckConstraint(
                name="recording_has_one_owner",
                condition=HAS_ONE_OWNER,
            ),
        )

    def __str__(self) -> str:
        """Names the part too, so that nobody shares a whole lesson in place of its excerpt."""
        return f"{self.name}, {self.part}" if self.is_excerpt else self.name

    def get_absolute_url(self) -> str:
        return reverse("recording", args=[self.pk])

    @property
    def expires(self) -> datetime | None:
        """When a visitor's recording is deleted. A member's stays."""
        return None if self.user_id else self.created + timedelta(days=settings.GRADUS_VISITOR_DAYS)

    @property
    def public_url(self) -> str:
        """The address, if others may have it: it gives the whole file, and may be a secret one."""
        is_published = self.rendition.licence or not (self.is_excerpt or self.was_offered)
        return self.url if is_published else ""

    @property
    def playable_url(self) -> str:
        """Its file in an archive, unless the site is commercial and the licence is not."""
        is_barred = settings.GRADUS_COMMERCIAL and is_non_commercial(self.rendition.licence)
        return "" if is_barred else self.sound_url

    @property
    def public_name(self) -> str:
        if self.public_url:
            return self.name
        return f"A member’s {'' if self.url else 'own '}recording of {self.created:%-d %B %Y}"

    @property
    def shared_file(self) -> FieldFile:
        """What those with whom it is shared are given. Of an excerpt, nothing until it is cut."""
        return self.cut if self.is_excerpt else self.rendition.file

    @property
    def holds_sound(self) -> bool:
        """Whether it is sound and not notes. Until it is graded, only its name can tell."""
        if hasattr(self, "analysis"):
            return bool(self.rendition.transcriber)
        return file_type(self.name) is FileType.SOUND

    @property
    def takes_a_tempo(self) -> bool:
        """Whether it is a score with no metronome mark or, until it is graded, may be one."""
        if analysis := getattr(self, "analysis", None):
            return analysis.tempo is not None
        return bool(self.tempo) or file_type(self.name).is_score

    @property
    def is_excerpt(self) -> bool:
        return bool(self.start or self.end)

    @property
    def can_be_a_reference(self) -> bool:
        """Whether takes can be set against it: it is a whole file that Gradus holds."""
        return not (self.url or self.is_excerpt)

    @property
    def part(self) -> str:
        return f"from {clock(self.start)} to {clock(self.end) if self.end else 'the end'}"

    @property
    def graded_until(self) -> float:
        return self.start + self.analysis.seconds

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.start, self.end)


class PendingCut(Job):
    """The job of cutting an excerpt that was graded without a sound of its own."""

    recording = models.OneToOneField(Recording, models.CASCADE, related_name="pending_cut")

    def __str__(self) -> str:
        return f"Excerpt {self.recording_id}"
