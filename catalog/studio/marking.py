"""What a teacher says that a pupil is learning or has learned."""

from datetime import date

from django.db import transaction

from catalog.curricula.models import Item
from catalog.pieces.models import Piece
from catalog.students.models import RepertoireEntry, Student
from catalog.students.repertoire import PLAYED, forget_piece, mark_piece, student_for
from catalog.studio.models import Pupil


@transaction.atomic
def mark_for_pupil(
    pupil: Pupil, piece: Piece, status: str, feel: str | None = None, since: date | None = None
) -> RepertoireEntry:
    """Gives a piece its status in the pupil's record.

    That it is being learned, or learned, reaches an account that has joined the record.
    """
    entry = mark_piece(pupil.student, piece, status, feel, since)
    if pupil.account and status in PLAYED:
        mark_piece(student_for(pupil.account), piece, status, since=since)
    return entry


def forget_for_pupil(pupil: Pupil, piece: Piece) -> None:
    forget_piece(pupil.student, piece)


@transaction.atomic
def tick_for_pupil(pupil: Pupil, item: Item, is_learned: bool) -> None:
    """Says whether an item in the teacher's own words is learned. It reaches their account too."""
    set_ticked(pupil.student, item, is_learned)
    if pupil.account:
        set_ticked(student_for(pupil.account), item, is_learned)


def set_ticked(student: Student, item: Item, is_learned: bool) -> None:
    if is_learned:
        student.ticks.get_or_create(item=item)
    else:
        student.ticks.filter(item=item).delete()
