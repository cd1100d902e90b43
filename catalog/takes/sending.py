"""Taking a take in, and removing its files when it goes."""

from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from catalog.engraving.asking import whole_score
from catalog.lessons.models import LessonEntry
from catalog.plumbing.loose_files import note_loose, store_file
from catalog.recordings.models import FOLDER
from catalog.recordings.uploads import check_upload
from catalog.takes.jobs import send_to_worker
from catalog.takes.models import Study, Take
from catalog.takes.references import is_read, reference_for
from inference.errors import UnusableInput
from inference.readers.file_types import FileType


def check_take(file: File[bytes]) -> FileType:
    """Raises `UnusableInput` for a score, and an empty or oversized file. The worker finds more."""
    if (kind := check_upload(file)).is_score:
        raise UnusableInput("This file is a score. A take is a recording or a MIDI file.")
    return kind


def send_take(study: Study, file: File[bytes]) -> Take:
    """Stores it, and sends it to a worker. Raises `UnusableInput`."""
    is_midi = check_take(file) is FileType.MIDI
    take = Take(study=study, name=file.name or "Take", is_midi=is_midi, set_tempo=_tempo_set(study))
    if (reference := reference_for(study)) and is_read(reference):
        whole_score(reference)  # so that it is drawn by the time that there are spots to mark
    name = f"{FOLDER}/{take.pk}"
    try:
        take.file = store_file(name, file)
        take.save(force_insert=True)
    except Exception:  # a full disk or a lost database must leave no part of a file behind
        default_storage.delete(name)
        raise
    send_to_worker(take.pk)
    return take


def _tempo_set(study: Study) -> int | None:
    entries = LessonEntry.objects.filter(work__study=study).order_by("-lesson__day")
    return entries.values_list("tempo", flat=True).first()


@receiver(post_delete, sender=Take)
def _delete_files(instance: Take, **signal: Any) -> None:
    """However the row goes: by itself, or with its study, its pupil or its account."""
    names = [file.name for file in (instance.file, instance.sound) if file.name]
    note_loose(*names)

    def remove() -> None:
        for name in names:
            default_storage.delete(name)

    transaction.on_commit(remove)
