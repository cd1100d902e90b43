"""Beginning a study, choosing its reference, and what becomes of a visitor's."""

from datetime import timedelta
from pathlib import PurePath
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from catalog.accounts.models import User
from catalog.accounts.owners import Owner, owned_by
from catalog.lessons.models import LONGEST_TITLE, Work
from catalog.pieces.models import Piece
from catalog.renditions.models import Rendition
from catalog.studio.models import Pupil
from catalog.takes.jobs import compare_outdated
from catalog.takes.models import Study, Take
from catalog.takes.queries import study_of


def begin_with_piece(player: Owner | Pupil, piece: Piece) -> Study:
    """Returns the player's study of the piece, which is begun if there is none."""
    whose = {"pupil": player} if isinstance(player, Pupil) else owned_by(player)
    begun = Study.objects.filter(**whose, piece=piece).first()
    return begun or Study.objects.create(**whose, piece=piece, title=str(piece)[:LONGEST_TITLE])


def begin_with_upload(owner: Owner, upload: Rendition) -> Study:
    """Returns the owner's study with that reference, which is begun if there is none."""
    whose = owned_by(owner) | {"chosen": upload}
    begun = Study.objects.filter(**whose).first()
    name = PurePath(upload.recording.name if upload.recording else "").stem
    return begun or Study.objects.create(**whose, title=name[:LONGEST_TITLE] or "Untitled")


@transaction.atomic
def begin_with_work(work: Work) -> Study:
    """Returns the pupil's study of something that a lesson set."""
    Work.objects.select_for_update(no_key=True).filter(pk=work.pk).exists()  # one at a time
    study = study_of(work) or Study(pupil_id=work.pupil_id)
    study.work, study.piece, study.title = work, work.piece, work.title
    study.save()
    return study


def choose_reference(study: Study, reference: Rendition | None) -> None:
    """With None it is the piece's own notes again. All the study's takes are compared anew."""
    study.chosen = reference
    study.save(update_fields=["chosen"])
    compare_outdated(study)


def hand_over_takes(visitor: UUID, user: User) -> None:
    """Takes of a piece that the account studies too join that study."""
    for guests in Study.objects.filter(visitor=visitor, piece__isnull=False):
        if own := user.studies.filter(piece=guests.piece_id).first():
            guests.takes.update(study=own)
            choose_reference(own, guests.chosen or own.chosen)
            guests.delete()
    Study.objects.filter(visitor=visitor).update(visitor=None, user=user)


def expire_visitors_takes() -> None:
    before = timezone.now() - timedelta(days=settings.GRADUS_VISITOR_DAYS)
    Take.objects.filter(study__visitor__isnull=False, created__lt=before).delete()
    Study.objects.filter(visitor__isnull=False, created__lt=before, takes=None).delete()
