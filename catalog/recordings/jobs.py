"""A recording's job: claimed by one worker at a time, and taken back from one that goes quiet."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import Error, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from catalog.broker import remind
from catalog.recordings.models import Recording

GRADE_TASK = "gradus.grade_recording"
MAX_ATTEMPTS = 3
HEARTBEAT_SECONDS = 0.5
QUIET_FOR = timedelta(seconds=settings.GRADUS_QUIET_SECONDS)
GAVE_UP = "Gradus tried three times and could not grade this file. Try saving it in another format."


@dataclass
class Claim:
    recording: Recording
    progress: float = 0.0

    @property
    def still_held(self) -> QuerySet[Recording]:
        """The row, unless it was deleted or given to another worker meanwhile."""
        return Recording.objects.filter(
            pk=self.recording.pk, status=Recording.Status.WORKING, attempts=self.recording.attempts
        )

    def report(self, progress: float) -> None:
        self.progress = progress


def send_to_worker(recording_id: UUID) -> None:
    remind(GRADE_TASK, str(recording_id))


@contextmanager
def claimed(recording_id: UUID) -> Iterator[Claim | None]:
    """None if the job is gone or is someone else's. While held, it shows signs of life."""
    row = Recording.objects.filter(pk=recording_id)
    won = row.filter(status=Recording.Status.QUEUED).update(
        status=Recording.Status.WORKING,
        attempts=F("attempts") + 1,
        progress=0,
        touched=timezone.now(),
    )
    if not won or not (recording := row.first()):
        yield None
        return
    claim, finished = Claim(recording), threading.Event()
    threading.Thread(target=_beat, args=(claim, finished), daemon=True).start()
    try:
        yield claim
    finally:
        finished.set()


def sweep(quiet_for: timedelta = QUIET_FOR) -> None:
    """Mends whatever a dead worker or a lost message left behind."""
    quiet = Recording.objects.filter(touched__lte=timezone.now() - quiet_for)
    abandoned = quiet.filter(status=Recording.Status.WORKING)
    abandoned.filter(attempts__gte=MAX_ATTEMPTS).update(
        status=Recording.Status.FAILED, error=GAVE_UP
    )
    abandoned.update(status=Recording.Status.QUEUED)
    waiting = quiet.filter(status=Recording.Status.QUEUED)
    for recording_id in waiting.order_by("created").values_list("pk", flat=True):
        waiting.filter(pk=recording_id).update(touched=timezone.now())
        send_to_worker(recording_id)


def queued_before(recording: Recording) -> int:
    unfinished = (Recording.Status.QUEUED, Recording.Status.WORKING)
    return Recording.objects.filter(status__in=unfinished, created__lt=recording.created).count()


def _beat(claim: Claim, finished: threading.Event) -> None:
    while not finished.wait(HEARTBEAT_SECONDS):
        try:
            claim.still_held.update(progress=claim.progress, touched=timezone.now())
        except Error:
            connection.close()
    connection.close()
