"""Finding studies and takes."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from catalog.accounts.models import User
from catalog.accounts.owners import Owner, owned_by
from catalog.lessons.models import Work
from catalog.plumbing.jobs import Status
from catalog.recordings.models import Recording
from catalog.studio.models import Pupil
from catalog.takes.models import Study, Take


def studies_led_by(owner: Owner) -> QuerySet[Study]:
    """Their own, and their pupils'."""
    of_pupils = Q(pupil__in=owner.pupils.all()) if isinstance(owner, User) else Q()
    return Study.objects.filter(Q(**owned_by(owner)) | of_pupils)


def studies_at_home(pupil: Pupil) -> QuerySet[Study]:
    """Those of the works that the latest lesson names."""
    named = Work.objects.filter(entries__lesson__in=pupil.lessons.order_by("-day")[:1])
    unattached = Q(work=None, piece__in=named.values("piece"))
    return pupil.studies.filter(Q(work__in=named) | unattached)


def study_of(work: Work) -> Study | None:
    """Its own, or else one of its piece that was begun before any lesson set it."""
    studies = Study.objects.filter(pupil=work.pupil_id).select_related("piece__composer")
    if own := studies.filter(work=work).first():
        return own
    return studies.filter(work=None, piece=work.piece_id).first() if work.piece_id else None


def takes_in(studies: QuerySet[Study] | Iterable[Study]) -> QuerySet[Take]:
    """The latest first, with all that a list says of them."""
    takes = Take.objects.filter(study__in=studies)
    whole = takes.select_related("study__piece__composer", "study__pupil")
    return whole.prefetch_related("dismissals", "comments")


def new_takes(pupils: Iterable[Pupil]) -> dict[int, list[Take]]:
    """By the id of each pupil who has any, the oldest first, in one query."""
    unopened = Take.objects.filter(study__pupil__in=pupils, opened=None).defer("result")
    new = defaultdict(list)
    for take in unopened.select_related("study__piece").order_by("created"):
        new[take.study.pupil_id or 0].append(take)
    return dict(new)


def files_to_choose_from(owner: Owner) -> QuerySet[Recording]:
    """Their uploads that can be a reference: whole ones, and no links."""
    whole = Recording.objects.filter(**owned_by(owner), url="", start=0, end=None)
    return whole.exclude(rendition__status=Status.FAILED, rendition__notes__isnull=True)
