import re
from typing import Any

from django.db import models

from catalog.plumbing.jobs import Job, Status
from inference.notes import Notes

STARTER, LIBRARY = "Starter catalogue", "Library"


class Rendition(Job):
    """One source of notes: a piece's own, of which it may have several, or a recording's.

    Its job reads the original, keeps the notes, and derives the first `Analysis` from them.
    """

    piece = models.ForeignKey(
        "catalog.Piece", models.CASCADE, null=True, blank=True, related_name="renditions"
    )
    recording = models.OneToOneField(
        "catalog.Recording", models.CASCADE, null=True, blank=True, related_name="rendition"
    )
    source = models.CharField(
        max_length=100, blank=True, help_text="The import that brought it, if that is known."
    )
    reference = models.CharField(max_length=600, blank=True, help_text="Its name in that source.")
    file = models.FileField(blank=True, db_index=True, help_text="The original of an upload.")
    content = models.BinaryField(
        null=True, help_text="The original of an import, which is small and needs no shared disk."
    )
    notes = models.BinaryField(
        null=True, help_text="Kept so that a new grader need not listen again."
    )
    bars = models.JSONField(
        null=True, blank=True, help_text="Of a score: when each bar is played, and where it stands."
    )
    transcriber = models.CharField(
        max_length=64, blank=True, help_text="What heard the notes, if the original is sound."
    )
    is_score = models.BooleanField(
        default=False, db_index=True, help_text="Its original is kept, and is MusicXML or kern."
    )
    licence = models.CharField(max_length=300, blank=True)
    credit = models.CharField(max_length=300, blank=True)
    url = models.URLField(max_length=600, blank=True, help_text="An edition’s page at its source.")
    pace = models.PositiveIntegerField(
        null=True, blank=True, help_text="The notes a minute at which an edition’s piece goes."
    )
    preference = models.PositiveSmallIntegerField(
        default=0, help_text="A piece shows its highest. Only an edition’s is above 0."
    )

    class Meta:
        constraints = (
            models.CheckConstraint(
                name="rendition_has_one_subject",
                condition=models.Q(piece__isnull=True) ^ models.Q(recording__isnull=True),
            ),
        )

    def __str__(self) -> str:
        return str(self.piece or f"Recording {self.recording_id}")

    @classmethod
    def status_on_giving_up(cls) -> Any:
        """One that was graded before keeps that result. An upload may have notes and no grade."""
        ungraded = cls.objects.filter(
            pk=models.OuterRef("pk"), recording__isnull=False, analyses=None
        )
        has_no_result = models.Q(notes__isnull=True) | models.Exists(ungraded)
        return models.Case(
            models.When(has_no_result, then=models.Value(Status.FAILED)),
            default=models.Value(Status.DONE),
        )

    @property
    def is_edition(self) -> bool:
        return self.source == LIBRARY

    @property
    def licence_url(self) -> str:
        """The address of its licence, if that is one version of one by Creative Commons."""
        if self.licence == "CC0 1.0":
            return "https://creativecommons.org/publicdomain/zero/1.0/"
        named = re.fullmatch(r"CC (BY[-A-Z]*) (\d\.\d)", self.licence.upper())
        return (
            f"https://creativecommons.org/licenses/{named[1].lower()}/{named[2]}/" if named else ""
        )

    def read_notes(self) -> Notes:
        return Notes.from_bytes(bytes(self.notes or b""))
