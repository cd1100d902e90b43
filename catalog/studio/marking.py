"""What a teacher says that a pupil is learning or has learned, and how it reaches their account.

The account gets a copy of the mark. A copy that is only the teacher's word bears the very time of
the original, and only such a copy goes when the teacher takes the mark back.
"""

from datetime import date

from django.db import transaction
from django.db.models import QuerySet

from catalog.curricula.models import Item
from catalog.pieces.models import Piece
from catalog.students.models import RepertoireEntry, Student
from catalog.students.repertoire import PLAYED, Status, forget_piece, mark_piece, student_for
from catalog.studio.models import Pupil, Tick
from catalog.studio.progress import adds_to, shared_marks
from inference.errors import UnusableInput

MOST_AT_ONCE = 1000


@transaction.atomic
def mark_for_pupil(
    pupil: Pupil, piece: Piece, status: str, feel: str | None = None, since: date | None = None
) -> RepertoireEntry:
    """Gives a piece its status in the pupil's record.

    That it is being learned, or learned, reaches a joined account. How hard it was does not.
    """
    if not pupil.account or (status == Status.LEARNING and _has_learned_unseen(pupil, piece)):
        return mark_piece(pupil.student, piece, status, feel, since)
    own, copies = student_for(pupil.account), _copies(pupil, piece)
    is_teachers_word = copies.exists() or not own.repertoire.filter(piece=piece).exists()
    is_as_before = pupil.student.repertoire.filter(piece=piece, status=status).exists()
    if status not in PLAYED:
        copies.delete()
    entry = mark_piece(pupil.student, piece, status, feel, since)
    if status in PLAYED and (is_teachers_word or feel is None or not is_as_before):
        copy = mark_piece(own, piece, status, since=entry.since if is_teachers_word else None)
        if is_teachers_word:
            own.repertoire.filter(pk=copy.pk).update(marked=entry.marked)
    return entry


@transaction.atomic
def mark_for_pupils(pupils: list[Pupil], pieces: list[Piece], status: str) -> None:
    """Marks all or none, in the order of their ids so that two tabs cannot deadlock."""
    if len(pupils) * len(pieces) > MOST_AT_ONCE:
        raise UnusableInput(f"At most {MOST_AT_ONCE} marks can be made at once. None was made.")
    for pupil in sorted(pupils, key=lambda each: each.pk):
        for piece in sorted(pieces, key=lambda each: each.pk):
            mark_for_pupil(pupil, piece, status)


@transaction.atomic
def forget_for_pupil(pupil: Pupil, piece: Piece) -> None:
    _copies(pupil, piece).delete()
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


def pass_marks_on(pupil: Pupil, own: Student) -> None:
    """Gives a student who joins what the teacher has marked so far. Their own marks stand."""
    entries = pupil.student.repertoire.filter(status__in=PLAYED)
    copies = entries.values("piece_id", "status", "since", "marked")
    RepertoireEntry.objects.bulk_create(
        (RepertoireEntry(student=own, **each) for each in copies), ignore_conflicts=True
    )
    Tick.objects.bulk_create(
        (Tick(student=own, item_id=each.item_id) for each in pupil.student.ticks.all()),
        ignore_conflicts=True,
    )


def _has_learned_unseen(pupil: Pupil, piece: Piece) -> bool:
    """Whether the account has a *Learned* of its own, which the teacher has not been shown.

    Setting the piece is then no answer to it, and must not take it away.
    """
    theirs = RepertoireEntry.objects.filter(student__user__teachers=pupil, piece=piece)
    own = theirs.filter(status=Status.LEARNED).exclude(pk__in=_copies(pupil, piece)).first()
    if not own:
        return False
    teachers = pupil.student.repertoire.filter(piece=piece).first()
    return not (shared_marks([pupil]).contains(own) and adds_to(own, teachers))


def _copies(pupil: Pupil, piece: Piece) -> QuerySet[RepertoireEntry]:
    original = pupil.student.repertoire.filter(piece=piece).values_list("marked", flat=True)
    theirs = RepertoireEntry.objects.filter(student__user__teachers=pupil, piece=piece)
    return theirs.filter(marked__in=list(original))
