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
from catalog.editing.settling import settle
from catalog.pieces.models import Piece
from catalog.plumbing.jobs import Status, queue_again
from catalog.plumbing.loose_files import store_file
from catalog.plumbing.rate_limits import count_against_limit
from catalog.recordings.jobs import job_of, send_to_worker
from catalog.recordings.models import FILE_IS_GONE, Recording, storage_name
from catalog.renditions.models import Rendition
from inference import limits
from inference.errors import UnusableInput
from inference.excerpt import WHOLE, Excerpt
from inference.readers.file_types import FileType, file_type


def recordings_of(owner: Owner) -> QuerySet[Recording]:
    return with_results(Recording.objects.filter(**owned_by(owner)))


def with_results(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    """Reads each recording with its rendition and analysis, but without its notes."""
    return recordings.select_related("rendition", "analysis").defer("rendition__notes")


def check_upload(file: File[bytes]) -> FileType:
    """Returns its type. Raises `UnusableInput` if it is empty, or too large for that type."""
    kind = file_type(file.name or "", file)
    limits.check_size(file.size, notation=kind is not FileType.SOUND)
    return kind


def submit_recording(
    file: File[bytes], owner: Owner, excerpt: Excerpt = WHOLE, tempo: int | None = None
) -> Recording:
    """Raises `UnusableInput` for an empty or oversized file. The worker finds all other faults."""
    check_upload(file)
    recording = Recording(
        name=file.name or "Recording",
        start=excerpt.start,
        end=excerpt.end,
        tempo=tempo,
        **owned_by(owner),
    )
    name = storage_name(recording, recording.name)
    try:
        return _queued(recording, store_file(name, file))
    except Exception:  # a full disk or a lost database must leave no part of a file behind
        default_storage.delete(name)
        raise


def submit_link(
    url: str,
    user: User,
    excerpt: Excerpt = WHOLE,
    piece: Piece | None = None,
    tempo: int | None = None,
) -> Recording:
    count_against_limit("links", user.pk)
    recording = Recording(
        name=url[:255],
        url=url,
        start=excerpt.start,
        end=excerpt.end,
        piece=piece,
        offered_to=piece,
        user=user,
        tempo=tempo,
    )
    return _queued(recording)


@transaction.atomic
def offer_recording(recording: Recording, piece: Piece | None) -> None:
    """Makes its level and notes public, but never its sound.

    With no piece, it is taken back: it is private again, and still names the piece that it is of.
    """
    former, recording.offered_to = recording.offered_to_id, piece
    recording.piece, recording.unlinked_from = piece or recording.piece, None
    recording.was_offered |= bool(piece)
    recording.save(update_fields=["piece", "offered_to", "unlinked_from", "was_offered"])
    for piece_id in filter(None, {former, recording.offered_to_id}):
        settle([piece_id])


@transaction.atomic
def submit_excerpt(recording: Recording, excerpt: Excerpt) -> Recording:
    """Grades a part as a private recording of its own, which can be kept or deleted alone.

    Asking for the very part that failed tries that recording again, so a link keeps its piece.
    """
    # The lock keeps the file from being deleted before the new row holds it too.
    source = Recording.objects.select_for_update().filter(pk=recording.pk).first()
    if not source:
        raise UnusableInput("This recording has been deleted.")
    if source.rendition.status == Status.FAILED and source.excerpt == excerpt:
        if source.url:
            count_against_limit("links", source.user_id)
        retry_recording(source.pk)
        return source
    tempo = source.analysis.given_tempo if hasattr(source, "analysis") else source.tempo
    if source.url and source.user:
        return submit_link(source.url, source.user, excerpt, tempo=tempo)
    if not ((upload := source.rendition.file.name) and default_storage.exists(upload)):
        raise UnusableInput(FILE_IS_GONE)
    part = Recording(
        name=source.name,
        piece=source.piece,
        start=excerpt.start,
        end=excerpt.end,
        tempo=tempo,
        user=source.user,
        visitor=source.visitor,
    )
    return _queued(part, upload)


def retry_recording(recording_id: UUID) -> None:
    if queue_again(job_of(recording_id).filter(status=Status.FAILED)):
        send_to_worker(recording_id)


def change_tempo(recording: Recording, tempo: int | None) -> None:
    """Has a score graded again, at this tempo or with None at the one that it implies.

    Its result stands until the new one is stored, and stays if that fails.
    """
    if not recording.takes_a_tempo:
        raise UnusableInput("This has a tempo of its own, which Gradus does not change.")
    if recording.url:
        count_against_limit("links", recording.user_id)
    with transaction.atomic():
        # Asking again for what is done or under way changes nothing.
        if queue_again(job_of(recording.pk).exclude(recording__tempo=tempo, error="")):
            Recording.objects.filter(pk=recording.pk).update(tempo=tempo)
            send_to_worker(recording.pk)


def _queued(recording: Recording, upload: str = "") -> Recording:
    """Stores a new recording with its rendition, and sends it to a worker."""
    with transaction.atomic():
        recording.save(force_insert=True)
        Rendition.objects.create(recording=recording, file=upload)
        send_to_worker(recording.pk)
    return recording


@receiver(post_delete, sender=Recording)
def _settle_its_piece(instance: Recording, **kwargs: Any) -> None:
    """However the row goes: by its owner's hand, or with their account."""
    if piece_id := instance.offered_to_id:
        transaction.on_commit(lambda: settle([piece_id]))


def hand_over_recordings(visitor: UUID, user: User) -> None:
    recordings_of(visitor).update(visitor=None, user=user)
