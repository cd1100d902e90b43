"""Keeping takes before the workers, and in step with their references."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet

from catalog.pieces.models import Sound
from catalog.plumbing import jobs
from catalog.plumbing.broker import send_job
from catalog.plumbing.jobs import QUIET_FOR, UNFINISHED, Status
from catalog.takes.models import Study, Take
from catalog.takes.references import is_read, reference_for

TASK = "gradus.compare_take"
GAVE_UP = "Gradus tried three times and could not compare this take."


def send_to_worker(take_id: UUID) -> None:
    send_job(TASK, str(take_id))


def sweep(quiet_for: timedelta = QUIET_FOR) -> None:
    """Mends whatever a dead worker or a lost message left behind."""
    jobs.take_back_abandoned(Take.objects.all(), GAVE_UP, quiet_for)
    for take_id in jobs.due_again(Take.objects.order_by("created"), "pk", quiet_for):
        send_to_worker(take_id)


def retry_take(take: Take) -> None:
    _queue(Take.objects.filter(pk=take.pk, status=Status.FAILED))


def compare_outdated(study: Study) -> bool:
    """Queues the takes that were heard, but not set against the study's present reference.

    Returns whether there were any. While it has no reference to go by, former results stand.
    """
    if not is_read(reference := reference_for(study)):
        return False
    heard = study.takes.filter(notes__isnull=False).exclude(status__in=UNFINISHED)
    return _queue(heard.exclude(compared_with=reference))


def follow_upload(recording_id: UUID) -> None:
    """For an upload that has just been read, perhaps again and at another tempo."""
    Take.objects.filter(compared_with__recording=recording_id).update(compared_with=None)
    for study in Study.objects.filter(chosen__recording=recording_id):
        compare_outdated(study)


def compare_waiting() -> None:
    """Finds the takes that lack a reference, where one has come since."""
    has_one = Q(chosen__isnull=False) | Q(piece__sound=Sound.WHOLE)
    waiting = Take.objects.filter(compared_with=None, notes__isnull=False)
    for study in Study.objects.filter(has_one, pk__in=waiting.values("study")):
        compare_outdated(study)


def _queue(takes: QuerySet[Take]) -> bool:
    ids = list(takes.values_list("pk", flat=True))
    jobs.queue_again(takes.filter(pk__in=ids))
    for take_id in ids:
        send_to_worker(take_id)
    return bool(ids)
