"""The worker's side: listening to a recording and storing what was found."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID

from django.conf import settings
from django.db import transaction

from catalog.analyses.models import Analysis
from catalog.recordings.jobs import claimed
from catalog.recordings.models import Recording
from inference.errors import NeedsTempo, UnusableInput

if TYPE_CHECKING:
    from inference.analyser import Analyser


@cache
def analyser() -> "Analyser":
    import torch  # here, so that only a worker pays for it

    from inference.analyser import Analyser

    torch.set_num_threads(1)  # workers scale by process; threads stall whenever a core is busy
    return Analyser(settings.GRADUS_DEVICE, settings.GRADUS_TRANSCRIBER)


def grade_recording(recording_id: UUID) -> None:
    """Any fault but a bad file leaves the job to go quiet, and so to be tried again."""
    with claimed(recording_id) as claim:
        if not claim:
            return
        recording = claim.recording
        try:
            found = analyser().analyse(
                Path(recording.file.path),
                claim.report,
                excerpt=recording.excerpt,
                tempo=recording.tempo,
            )
        except UnusableInput as error:
            status = (
                Recording.Status.NEEDS_TEMPO
                if isinstance(error, NeedsTempo)
                else Recording.Status.FAILED
            )
            claim.still_held.update(status=status, error=str(error))
            return
        with transaction.atomic():
            if claim.still_held.update(status=Recording.Status.DONE, progress=1):
                Analysis.objects.create(
                    recording=recording,
                    **asdict(found.estimate),
                    doubts=found.doubts,
                    seconds=found.seconds,
                    explanation=asdict(found.explanation),
                    vector=found.vector,
                    notes=found.notes.to_bytes(),
                    transcriber=found.transcriber,
                    encoder=found.encoder,
                    head=found.head,
                )
