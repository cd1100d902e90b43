"""The stored files of recordings. The excerpts of one upload all hold the same file."""

from typing import IO, Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from django.db.models.signals import post_delete
from django.dispatch import receiver

from catalog.plumbing.loose_files import note_loose, store_file
from catalog.recordings.models import FILE_IS_GONE, FOLDER, Recording
from catalog.renditions.models import Rendition
from inference.errors import UnusableInput

STORAGE_IS_DOWN = "Gradus cannot reach its stored files just now."


class StorageOutage(Exception):
    """The fault is not the file's, so the try does not count."""


def copy_upload(recording: Recording, copy: IO[bytes]) -> None:
    copy_stored(recording.rendition.file, copy)


def copy_stored(file: FieldFile, copy: IO[bytes]) -> None:
    """Raises `UnusableInput` if the file is gone, and `StorageOutage` if it may not be."""
    try:
        with file.open("rb") as stored:
            copy.writelines(stored.chunks())
    except FileNotFoundError as error:
        if isinstance(default_storage, FileSystemStorage) and not default_storage.exists(FOLDER):
            raise StorageOutage("This machine has no uploads. Set GRADUS_S3_BUCKET.") from error
        raise UnusableInput(FILE_IS_GONE) from error
    except Exception as error:  # each kind of storage has errors of its own
        raise StorageOutage from error
    copy.flush()


def attach_cut(recording: Recording, sound: IO[bytes]) -> None:
    """Stores an excerpt's own sound, unless the row has gone or has one. Raises `StorageOutage`."""
    try:
        name = store_file(f"{FOLDER}/{uuid4()}", File(sound))
    except Exception as error:
        raise StorageOutage from error
    if not Recording.objects.filter(pk=recording.pk, cut="").update(cut=name):
        default_storage.delete(name)


def holders_of(upload: str | None) -> QuerySet[Rendition]:
    return Rendition.objects.filter(file=upload) if upload else Rendition.objects.none()


def is_held_by_another(recording: Recording) -> bool:
    return holders_of(recording.rendition.file.name).exclude(recording=recording).exists()


@receiver(post_delete, sender=Recording)
def _delete_cut(instance: Recording, **signal: Any) -> None:
    note_loose(instance.cut.name)
    transaction.on_commit(lambda: instance.cut.delete(save=False))


@receiver(post_delete, sender=Rendition)
def _delete_upload(instance: Rendition, **signal: Any) -> None:
    """Removes the upload with the last rendition that holds it, however that goes."""

    def unless_held() -> None:
        if not holders_of(instance.file.name).exists():
            instance.file.delete(save=False)

    if instance.file:
        note_loose(instance.file.name)
        transaction.on_commit(unless_held)
