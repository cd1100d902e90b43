"""What a site does by itself, now and then."""

from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from catalog.analyses.site_models import SiteHead, Stage
from catalog.analyses.workers import Worker
from catalog.corrections.proposing import tend_corrections
from catalog.editing.settling import settle_outdated
from catalog.lists.jobs import expire_lists
from catalog.plumbing.broker import BULK, send_job
from catalog.plumbing.rate_limits import forget_old_tallies
from catalog.plumbing.receipts import forget_old_receipts
from catalog.plumbing.scratch import remove_abandoned
from catalog.recordings.models import Recording
from catalog.recordings.recognising import forget_old_misses
from catalog.retraining import heads, reanalysing
from catalog.retraining.refreshing import REFRESH_TASK
from catalog.review.queue import refresh_queue
from catalog.students.models import Student
from catalog.takes.jobs import compare_waiting
from catalog.takes.studies import expire_visitors_takes
from catalog.upkeep.stored_files import remove_stray_files

TASK = "gradus.keep_house"
VISITORS_REPERTOIRE_KEPT = timedelta(days=365)


def keep_house() -> None:
    """Clears away what has expired or was left behind, and sends lost long jobs again."""
    tend_corrections()
    settle_outdated()
    refresh_queue()
    expire_visitors_things()
    expire_lists()
    compare_waiting()
    forget_old_misses()
    forget_old_tallies()
    forget_old_receipts()
    call_command("clearsessions")
    Worker.objects.filter(seen__lt=timezone.now() - timedelta(days=1)).delete()
    for head in SiteHead.objects.filter(stage=Stage.PREPARING):
        send_job(heads.FIT_TASK, head.pk, queue=BULK)
    for task in (REFRESH_TASK, reanalysing.TASK):
        send_job(task, queue=BULK)
    remove_abandoned()
    remove_stray_files()  # last, since the storage may be out of reach


def expire_visitors_things() -> None:
    expire_visitors_takes()
    now = timezone.now()
    Recording.objects.filter(
        user=None, created__lt=now - timedelta(days=settings.GRADUS_VISITOR_DAYS)
    ).delete()
    Student.objects.exclude(visitor=None).filter(
        changed__lt=now - VISITORS_REPERTOIRE_KEPT
    ).delete()
