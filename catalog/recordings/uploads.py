"""Taking a recording in, and what its owner can do with it."""

from typing import Any
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_delete
from django.dispatch import receiver

from catalog.accounts.models import User
from catalog.accounts.owners import Owner, owned_by
from catalog.pieces.models import Piece
from catalog.rate_limits import spend
from catalog.recordings.combining import combine_recordings
from catalog.recordings.jobs import send_to_worker
from catalog.recordings.models import FILE_IS_GONE, Recording, storage_name
from inference import limits
from inference.errors import UnusableInput
from inference.excerpt import WHOLE, Excerpt

NOTATION_SIGNATURES = (limits.MIDI_SIGNATURE, b"<?xm")


def recordings_of(owner: Owner) -> QuerySet[Recording]:
    return Recording.objects.filter(**owned_by(owner))


def submit_recording(
    file: File[bytes], owner: Owner, excerpt: Excerpt = WHOLE, tempo: int | None = None
) -> Recording:
    """Raises `UnusableInput` for an empty or oversized file. The worker finds all other faults."""
    limits.check_size(file.size, notation=file.read(4) in NOTATION_SIGNATURES)
    recording = Recording(
        name=file.name or "Recording",
        start=excerpt.start,
        end=excerpt.end,
        tempo=tempo,
        **owned_by(owner),
    )
    name = storage_name(recording, recording.name)
    try:
        recording.file = default_storage.save(name, file)
        recording.save(force_insert=True)
    except Exception:  # a full disk or a lost database must leave no part of a file behind
        default_storage.delete(name)
        raise
    send_to_worker(recording.pk)
    return recording


def submit_link(
    url: str,
    user: User,
    excerpt: Excerpt = WHOLE,
    piece: Piece | None = None,
    tempo: int | None = None,
) -> Recording:
    spend("links", user.pk)
    recording = Recording.objects.create(
        name=url[:255],
        url=url,
        start=excerpt.start,
        end=excerpt.end,
        piece=piece,
        user=user,
        tempo=tempo,
    )
    send_to_worker(recording.pk)
    return recording


@transaction.atomic
def offer_recording(recording: Recording, piece: Piece | None) -> None:
    """Makes its level and notes public, but never its sound. With no piece, takes it back."""
    former, recording.piece = recording.piece_id, piece
    recording.unlinked_from = None
    recording.save(update_fields=["piece", "unlinked_from"])
    for piece_id in filter(None, {former, recording.piece_id}):
        combine_recordings(piece_id)


def submit_excerpt(
    recording: Recording, owner: Owner, excerpt: Excerpt, tempo: int | None
) -> Recording:
    """A recording of its own, so that each result can be kept or deleted alone."""
    if recording.url and isinstance(owner, User):
        return submit_link(recording.url, owner, excerpt, tempo=tempo or recording.tempo)
    if not (recording.file and default_storage.exists(recording.file.name or "")):
        raise UnusableInput(FILE_IS_GONE)
    with recording.file.open("rb") as stored:
        return submit_recording(
            File(stored, recording.name), owner, excerpt, tempo or recording.tempo
        )


def retry_recording(recording_id: UUID) -> None:
    failed = Recording.objects.filter(pk=recording_id, status=Recording.Status.FAILED)
    if failed.update(status=Recording.Status.QUEUED, error="", attempts=0):
        send_to_worker(recording_id)


def give_tempo(recording: Recording, tempo: int) -> None:
    waiting = Recording.objects.filter(pk=recording.pk, status=Recording.Status.NEEDS_TEMPO)
    if waiting.update(tempo=tempo, status=Recording.Status.QUEUED, error="", attempts=0):
        send_to_worker(recording.pk)


@receiver(post_delete, sender=Recording)
def _clear_up(instance: Recording, **kwargs: Any) -> None:
    """However the row goes: by its owner's hand, or with their account."""
    transaction.on_commit(lambda: instance.file.delete(save=False))
    if piece_id := instance.piece_id:
        transaction.on_commit(lambda: combine_recordings(piece_id))


def hand_over_recordings(visitor: UUID, user: User) -> None:
    recordings_of(visitor).update(visitor=None, user=user)
