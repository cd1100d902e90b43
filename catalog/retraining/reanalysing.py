"""Giving all stored notes an analysis by one encoder: after an upgrade, or for one on offer.

Each rendition is a job of its own, so one that fails, or kills its worker, costs only itself. It
keeps its former analysis meanwhile, and for good if it fails.
"""

import logging
import time
from collections.abc import Collection
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db import Error, transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog.analyses.analyser import analyser, grader_of
from catalog.analyses.in_use import encoder_version
from catalog.analyses.models import ESTIMATE_FIELDS, Analysis
from catalog.analyses.site_models import SiteEncoder
from catalog.analyses.storing import analysis_fields, store_notes
from catalog.editing.settling import settle
from catalog.pieces.models import Piece, Screening
from catalog.plumbing import jobs
from catalog.plumbing.broker import BULK, request_queue_refresh, send_job
from catalog.plumbing.bulk import insert_rows
from catalog.plumbing.jobs import UNFINISHED, Claim, Status
from catalog.recordings.files import StorageOutage
from catalog.renditions.models import Rendition
from catalog.retraining.models import Reanalysis
from catalog.retraining.recalling import analyse_again
from catalog.retraining.refreshing import shipped_estimates
from catalog.search.recognition import Recognition
from inference.errors import UnusableInput
from inference.weights import SHIPPED, version_of_encoder

if TYPE_CHECKING:
    from inference import analysis as inferred
    from inference.analyser import Analyser

logger = logging.getLogger(__name__)

TASK = "gradus.change_encoder"
TURN_SECONDS = 2  # so that an upload never waits long behind a turn
GAVE_UP = "Three tries to analyse it again failed."
FAULT = "A fault in Gradus stopped its analysis. The worker’s log says more."
_PLACES = ("recording", "piece", "shown_for")


@dataclass(frozen=True)
class Progress:
    done: int
    left: int
    failed: int

    @property
    def total(self) -> int:
        return self.done + self.left + self.failed


def progress_of(version: str) -> Progress:
    counts = Reanalysis.objects.filter(encoder=version).aggregate(
        done=Count("pk", filter=Q(status=Status.DONE)),
        left=Count("pk", filter=Q(status__in=UNFINISHED)),
        failed=Count("pk", filter=Q(status=Status.FAILED)),
    )
    return Progress(**counts)


def failures() -> QuerySet[Reanalysis]:
    return Reanalysis.objects.filter(status=Status.FAILED).order_by("pk")


def retry_failures() -> None:
    if jobs.queue_again(failures()):
        send_job(TASK, queue=BULK)


def left_to_analyse(version: str) -> QuerySet[Rendition]:
    """Returns the renditions that were graded, and have notes but no analysis by this encoder."""
    done = Analysis.objects.filter(rendition=OuterRef("pk"), encoder=version)
    return Rendition.objects.filter(~Exists(done), notes__isnull=False).exclude(
        status=Status.FAILED
    )


def queue_what_is_left(version: str) -> bool:
    """Returns whether there is work. The latest recordings come first, and pieces last."""
    own = Reanalysis.objects.filter(encoder=version)
    if own.filter(status__in=UNFINISHED).exists():
        return True
    was_any_done, _ = own.filter(status=Status.DONE).delete()
    if was_any_done and version == encoder_version():
        # Meanwhile, a recording's vector could be set against only a part of the catalogue.
        Recognition.objects.filter(rendition=None).delete()
        request_queue_refresh()
    left = left_to_analyse(version)
    own.filter(status=Status.FAILED).exclude(rendition__in=left).delete()
    new = left.exclude(reanalyses__encoder=version)
    latest_first = new.order_by(F("recording__created").desc(nulls_last=True), "pk")
    ids = list(latest_first.values_list("pk", flat=True))
    insert_rows(Reanalysis(rendition_id=each, encoder=version) for each in ids)
    return bool(ids)


def drop_jobs_but_for(versions: Collection[str]) -> None:
    Reanalysis.objects.exclude(encoder__in=versions).delete()


def call_worker() -> None:
    """Takes back what a dead worker held, and sets another to work unless one is at it."""
    every = Reanalysis.objects.all()
    jobs.take_back_abandoned(every, GAVE_UP)
    lately = every.filter(attempts__gt=0, touched__gt=timezone.now() - jobs.QUIET_FOR)
    if every.filter(status__in=(Status.QUEUED, Status.DONE)).exists() and not lately.exists():
        send_job(TASK, queue=BULK)


def take_turn(version: str, candidate: SiteEncoder | None = None) -> bool:
    """Works for a few seconds with the encoder in use, or out of sight with one on offer.

    Returns whether it found anything to do.
    """
    model = copy(analyser())
    if candidate:
        model.grader = grader_of(candidate)
    if model.grader.encoder_version != version:  # another has taken over meanwhile
        return False
    due = Reanalysis.objects.filter(encoder=version, touched__lte=timezone.now()).order_by("pk")
    ends, has_worked = time.monotonic() + TURN_SECONDS, False
    while not has_worked or time.monotonic() < ends:
        with jobs.claimed(due) as claim:
            if not claim:
                break
            _work_on(claim, model, is_in_use=not candidate)
        has_worked = True
    return has_worked


def put_in_use(version: str, renditions: QuerySet[Rendition]) -> None:
    """Lets each rendition's analysis by this encoder take the place of its others."""
    new = Analysis.objects.filter(rendition__in=renditions, encoder=version)
    old = Analysis.objects.filter(rendition__in=new.values("rendition")).exclude(encoder=version)
    places = list(old.values("rendition", *_PLACES))
    old.only("pk").delete()
    for each in places:
        if held := {name: each[name] for name in _PLACES if each[name]}:
            new.filter(rendition=each["rendition"]).update(**held)
    pieces = new.values_list("rendition__piece", "recording__offered_to")
    settle({piece for both in pieces for piece in both if piece})


def _work_on(claim: Claim[Reanalysis], model: "Analyser", *, is_in_use: bool) -> None:
    job, held = claim.jobs[0], claim.still_held
    formers = Analysis.objects.filter(rendition=job.rendition_id)
    former = (
        formers.select_related("rendition__piece", "rendition__recording").order_by("pk").first()
    )
    if not former:
        jobs.give_up(held, "It has no analysis that tells of its source.")
        return
    if formers.filter(encoder=job.encoder).exists():  # it was read anew meanwhile
        jobs.finish(held)
        return
    try:
        found = analyse_again(former, model, keep_notes=not is_in_use)
    except UnusableInput as error:
        jobs.give_up(held, str(error))
    except StorageOutage:
        logger.exception("%s waits for storage.", job)
        jobs.queue_again(held, touched=timezone.now() + jobs.QUIET_FOR)
    except Error:
        raise  # the database's fault: the job goes quiet, and is tried again
    except Exception:
        logger.exception("%s could not be analysed again.", job)
        jobs.give_up(held, FAULT)
    else:
        _store(held, former, found, is_in_use=is_in_use)


@transaction.atomic
def _store(
    held: QuerySet[Reanalysis], former: Analysis, found: "inferred.Analysis", *, is_in_use: bool
) -> None:
    """Stores nothing if the job was dropped, or the rendition deleted or read anew meanwhile."""
    rendition = Rendition.objects.filter(pk=former.rendition_id)
    if not jobs.finish(held) or not rendition.select_for_update(no_key=True).values("pk"):
        return
    if not Analysis.objects.filter(pk=former.pk).exists():
        return
    fields = analysis_fields(found) | _estimate_that_stands(former, found.encoder)
    Analysis.objects.create(rendition=former.rendition, **fields)
    if not is_in_use:
        return
    if found.bars:
        store_notes(former.rendition, found)
        # A screening goes by the length, and what a moderator accepted is still the same file.
        screening = Screening.objects.filter(recording__rendition=former.rendition_id)
        screening.filter(seconds=former.seconds).update(seconds=found.seconds)
    put_in_use(found.encoder, rendition)


def _estimate_that_stands(former: Analysis, version: str) -> dict[str, Any]:
    """Returns an earlier estimate where this encoder may have learned the piece's level.

    A site's own encoder may have been trained on any piece with a level, so none may judge it.
    """
    piece = former.rendition.piece
    if version == version_of_encoder(SHIPPED):
        out_of_fold = _shipped_estimate(piece) if piece else {}
        return out_of_fold | {"trained_on": bool(out_of_fold)}
    if piece and (piece.decided_level, piece.published_level) != (None, None):
        standing = getattr(piece, "analysis", former)
        return {name: getattr(standing, name) for name in ESTIMATE_FIELDS} | {"trained_on": True}
    return {"trained_on": former.trained_on}


def _shipped_estimate(piece: Piece) -> dict[str, Any]:
    """Empty unless the shipped encoder was trained on it, or on a duplicate that it absorbed."""
    keys = (piece.key, *piece.duplicates.values_list("key", flat=True))
    return next(filter(None, map(shipped_estimates().get, keys)), {})
