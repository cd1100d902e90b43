"""What a study's takes are set against: a chosen file or edition, or else its piece's notes.

It is worked out whenever it is asked for, so it follows a merge, a deletion and the library.
"""

from django.db.models import QuerySet

from catalog.editing.playing import may_play
from catalog.lessons.models import Work
from catalog.pieces.models import Piece
from catalog.plumbing.jobs import Status
from catalog.renditions.models import LIBRARY, Rendition
from catalog.studio.models import Pupil
from catalog.takes.models import Study
from catalog.takes.queries import studies_at_home, study_of


def reference_for(study: Study) -> Rendition | None:
    """A file that was brought is returned also while it waits to be read, and if it cannot be."""
    chosen = _bare().filter(pk=study.chosen_id).first() if study.chosen_id else None
    if chosen and (chosen.recording_id or _is_open(chosen, study.piece)):
        return chosen
    return edition_of(study.piece)


def reference_of(work: Work) -> Rendition | None:
    """What a pupil has for a work, once it has been read."""
    study = study_of(work)
    reference = reference_for(study) if study else edition_of(work.piece)
    return reference if is_read(reference) else None


def references_of(pupil: Pupil) -> QuerySet[Rendition]:
    """The teacher's files that the pupil may see and hear at home."""
    chosen = studies_at_home(pupil).values("chosen")
    return Rendition.objects.filter(pk__in=chosen, recording__isnull=False)


def editions_to_choose_from(piece: Piece | None) -> list[Rendition]:
    read = _bare().filter(piece=piece, source=LIBRARY, notes__isnull=False).defer("bars")
    return list(read.order_by("-preference", "pk")) if piece and may_play(piece, LIBRARY) else []


def edition_of(piece: Piece | None) -> Rendition | None:
    """The whole notes that the piece's page plays. An incipit or a member's recording is none."""
    shown = _bare().filter(piece=piece, analyses__shown_for=piece, notes__isnull=False)
    found = shown.first() if piece else None
    return found if found and _is_open(found, piece) else None


def is_read(reference: Rendition | None) -> bool:
    """A file that is too short to grade has failed, and yet has its notes."""
    if reference and reference.status == Status.FAILED:
        return Rendition.objects.filter(pk=reference.pk, notes__isnull=False).exists()
    return bool(reference and reference.status == Status.DONE)


def fault_of(reference: Rendition | None) -> str:
    """Why a file that was brought is of no use, if it is of none."""
    is_failed = reference and reference.status == Status.FAILED and not is_read(reference)
    return reference.error if reference and is_failed else ""


def _is_open(edition: Rendition, piece: Piece | None) -> bool:
    return bool(piece and edition.piece_id == piece.pk and may_play(piece, edition.source))


def _bare() -> QuerySet[Rendition]:
    return Rendition.objects.select_related("recording").defer("content", "notes")
