"""The worker's side: listening to a recording and storing what was found."""

import logging
import tempfile
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import IO
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from catalog.analyses.analyser import analyser
from catalog.analyses.storing import store_analysis
from catalog.editing.settling import settle
from catalog.media.archives import opened_sound
from catalog.media.models import Health
from catalog.plumbing import web
from catalog.plumbing.jobs import MAX_ATTEMPTS, Claim, Status, claimed, finish, give_up
from catalog.recordings.excerpts import store_cut
from catalog.recordings.files import STORAGE_IS_DOWN, StorageOutage, copy_upload
from catalog.recordings.jobs import job_of
from catalog.recordings.models import Recording
from catalog.recordings.recognising import compare_with_catalogue
from catalog.renditions.models import Rendition
from inference import limits
from inference.errors import TooLittleMusic, UnusableInput
from inference.excerpt import Excerpt
from inference.readers.file_types import type_of

logger = logging.getLogger(__name__)

DOWNLOAD_SECONDS = 300


def grade_recording(recording_id: UUID) -> bool:
    """Grades a queued recording. Returns whether a piece has gained or changed a recording.

    Any fault but a bad file leaves the job to go quiet, and so to be tried again.
    """
    with claimed(job_of(recording_id)) as claim, tempfile.NamedTemporaryFile() as copy:
        if not claim or not (recording := Recording.objects.filter(pk=recording_id).first()):
            return False
        recording.rendition = rendition = claim.jobs[0]
        path = Path(copy.name)
        try:
            if recording.url:
                _download(recording, claim, copy)
            else:
                copy_upload(recording, copy)
            excerpt = _excerpt_to_grade(recording, path)
            found = analyser().analyse(path, claim.report, excerpt=excerpt, tempo=recording.tempo)
            if rendition.file and recording.is_excerpt and found.transcriber:
                store_cut(recording, path)
        except UnusableInput as error:
            if isinstance(error, TooLittleMusic):
                _keep_as_a_reference(recording, claim, path)
            _wait_or_give_up(claim, error)
            return False
        except StorageOutage:
            logger.exception("Recording %s waits for storage.", recording_id)
            claim.still_held.update(
                status=Status.QUEUED, attempts=rendition.attempts - 1, error=STORAGE_IS_DOWN
            )
            return False
        is_score = bool(rendition.file) and type_of(path).is_score
        with transaction.atomic():
            if not finish(claim.still_held, is_score=is_score):
                return False
            Recording.objects.filter(pk=recording_id).update(start=excerpt.start, end=excerpt.end)
            store_analysis(rendition, found)
            compare_with_catalogue(recording_id)
            recording.refresh_from_db()  # it may have been offered or taken back meanwhile
            if recording.offered_to_id:
                settle([recording.offered_to_id])
        return bool(recording.offered_to_id)


def _excerpt_to_grade(recording: Recording, path: Path) -> Excerpt:
    """At another tempo, an excerpt of a score is still the same bars."""
    from inference.performance import retimed  # only a worker pays for the decoders

    former = getattr(recording, "analysis", None)
    if not (former and recording.is_excerpt):
        return recording.excerpt
    return retimed(recording.excerpt, path, former.given_tempo, recording.tempo)


def _keep_as_a_reference(recording: Recording, claim: Claim[Rendition], path: Path) -> None:
    """A scale or a first exercise gets no level, but takes can be set against its notes."""
    if hasattr(recording, "analysis") or not recording.can_be_a_reference:
        return
    try:
        heard = analyser().hear(path)
    except UnusableInput:
        return
    if len(set(heard.notes.onset.tolist())) >= limits.MIN_CHORDS:
        claim.still_held.update(
            notes=heard.notes.to_bytes(),
            bars=asdict(heard.score.bars) if heard.score else None,
            transcriber=heard.transcriber,
            is_score=bool(heard.score),
        )


def _download(recording: Recording, claim: Claim[Rendition], copy: IO[bytes]) -> None:
    """Only the notes are kept: the sound stays its owner's."""
    with opened_sound(recording.url) as (sound, response):
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise UnusableInput(
                "The link leads to a web page. Give the address of the sound file itself, or of "
                "its page on Wikimedia Commons or the Internet Archive."
            )
        copy.writelines(web.body(response, limits.MAX_RECORDING_BYTES, DOWNLOAD_SECONDS))
    copy.flush()
    if claim.still_held.update(licence=sound.licence, credit=sound.credit):
        Recording.objects.filter(pk=recording.pk).update(
            name=sound.name.replace("\0", "")[:255],
            sound_url=sound.playable_url,
            health=Health.ALIVE,
            checked=timezone.now(),
        )


def _wait_or_give_up(claim: Claim[Rendition], error: UnusableInput) -> None:
    if not isinstance(error, web.Unreachable):
        give_up(claim.still_held, str(error))
    elif claim.jobs[0].attempts >= MAX_ATTEMPTS:
        give_up(claim.still_held, f"{error} Gradus tried three times.")
    else:
        later = timezone.now() + timedelta(seconds=error.wait)
        claim.still_held.update(status=Status.QUEUED, touched=later, error=str(error))
