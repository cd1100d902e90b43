"""Taking a recording in, and what its owner can do with it."""

from uuid import UUID

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from catalog.accounts.models import User
from catalog.recordings.jobs import send_to_worker
from catalog.recordings.models import Recording
from inference import limits

Owner = User | UUID  # a visitor without an account is known by a random id


def recordings_of(owner: Owner) -> QuerySet[Recording]:
    return Recording.objects.filter(**_owner_field(owner))


def submit_recording(file: File[bytes], owner: Owner) -> Recording:
    """Raises `UnusableInput` for an empty or oversized file. The worker finds all other faults."""
    signature = file.read(len(limits.MIDI_SIGNATURE))
    limits.check_size(file.size, midi=signature == limits.MIDI_SIGNATURE)
    recording = Recording.objects.create(
        name=file.name or "Recording", file=file, **_owner_field(owner)
    )
    transaction.on_commit(lambda: send_to_worker(recording.pk))
    return recording


def delete_recording(recording: Recording) -> None:
    file = recording.file
    recording.delete()
    transaction.on_commit(lambda: file.delete(save=False))


def hand_over_recordings(visitor: UUID, user: User) -> None:
    recordings_of(visitor).update(visitor=None, user=user)


def _owner_field(owner: Owner) -> dict[str, Owner]:
    return {"visitor" if isinstance(owner, UUID) else "user": owner}
