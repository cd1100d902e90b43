"""The worker's side: hearing a take, and setting it against its reference."""

import logging
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from catalog.analyses.analyser import shipped_analyser
from catalog.plumbing.jobs import Claim, Status, claimed, finish, give_up
from catalog.plumbing.loose_files import store_file
from catalog.recordings.files import STORAGE_IS_DOWN, StorageOutage, copy_stored
from catalog.recordings.models import FOLDER
from catalog.recordings.originals import are_the_same, as_stored, read_again, read_midi_again
from catalog.renditions.models import Rendition
from catalog.takes.jobs import compare_outdated
from catalog.takes.models import Study, Take
from catalog.takes.references import is_read, reference_for
from inference.errors import UnusableInput
from inference.excerpt import WHOLE
from inference.notes import Notes

if TYPE_CHECKING:  # only a worker pays for the decoders, so their imports are late
    from inference.performance import Performance

logger = logging.getLogger(__name__)


def compare_take(take_id: UUID) -> None:
    """Does a queued take's job. With no reference to go by, it is only heard.

    Any fault but a bad file leaves the job to go quiet, and so to be tried again.
    """
    with claimed(Take.objects.filter(pk=take_id)) as claim:
        if not claim:
            return
        take = claim.jobs[0]
        try:
            _compare(claim, _hear(claim))
        except UnusableInput as error:
            give_up(claim.still_held, str(error))
        except StorageOutage:
            logger.exception("Take %s waits for storage.", take_id)
            claim.still_held.update(
                status=Status.QUEUED, attempts=take.attempts - 1, error=STORAGE_IS_DOWN
            )
    if study := Study.objects.filter(takes=take_id).first():
        compare_outdated(study)  # its reference may have changed meanwhile


def _hear(claim: Claim[Take]) -> "Performance":
    """Returns the take's notes. The first time, it stores them, and what a browser plays."""
    from inference.performance import Performance
    from inference.readers.midi import read_midi

    take = claim.jobs[0]
    if stored := claim.still_held.values_list("notes", flat=True).first():
        notes = Notes.from_bytes(bytes(stored))
        return Performance(notes, take.seconds or notes.end, transcriber=take.transcriber)
    with tempfile.NamedTemporaryFile() as copy:
        copy_stored(take.file, copy)
        path = Path(copy.name)
        if take.is_midi:
            claim.still_held.update(pedalled=read_midi(path, pedal=True).to_bytes())
        elif not take.sound:  # first, so that a teacher can hear what Gradus makes nothing of
            _store_sound(claim, path)
        heard = shipped_analyser().hear(path, claim.report)
    claim.still_held.update(
        notes=heard.notes.to_bytes(), seconds=heard.seconds, transcriber=heard.transcriber
    )
    return heard


def _store_sound(claim: Claim[Take], upload: Path) -> None:
    from inference.readers.cutting import cut_sound

    with tempfile.NamedTemporaryFile() as sound:
        cut_sound(upload, WHOLE, Path(sound.name))
        try:
            name = store_file(f"{FOLDER}/{uuid4()}", File(sound))
        except Exception as error:  # each kind of storage has errors of its own
            raise StorageOutage from error
    if not claim.still_held.update(sound=name):
        default_storage.delete(name)


def _compare(claim: Claim[Take], heard: "Performance") -> None:
    from inference.comparison.compare import compare

    study = Study.objects.filter(takes=claim.jobs[0].pk).first()
    if not (study and (reference := reference_for(study)) and is_read(reference)):
        finish(claim.still_held)
        return
    # Noted first, so that a take which fails against this reference is not queued for it again.
    claim.still_held.update(compared_with=reference, result=None)
    found = compare(_performance_of(reference), heard)
    finish(claim.still_held, result=found.to_json())


def _performance_of(reference: Rendition) -> "Performance":
    """On the clock of its stored notes. Only its original has its beats and ornaments."""
    from inference.performance import Performance

    analysis, notes = reference.analyses.order_by("created").last(), reference.read_notes()
    score = read_again(reference, analysis.given_tempo if analysis else None)
    score = score or read_midi_again(reference)
    if score and are_the_same(score.notes, notes):
        return score
    if analysis:
        return as_stored(analysis, notes)
    return Performance(notes, notes.end, transcriber=reference.transcriber)
