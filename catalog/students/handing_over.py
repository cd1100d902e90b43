"""Joining what a visitor has said to their account. Where the two differ, the later word stands."""

from datetime import UTC, datetime, time
from uuid import UUID

from django.db import transaction

from catalog.accounts.models import User
from catalog.students.models import RepertoireEntry, Student
from catalog.students.repertoire import PLAYED, Feel, set_aside_marks, student_for
from catalog.students.tastes import TASTES


@transaction.atomic
def hand_over_repertoire(visitor: UUID, user: User) -> list[RepertoireEntry]:
    """Moves a visitor's marks, paths, grade, tastes and board to the account.

    Returns the marks, as they were, whose status gave way to a later one.
    """
    guest = Student.objects.select_for_update().filter(visitor=visitor).first()
    if not guest:
        return []
    own = student_for(user)
    _join_levels(guest, own)
    overruled = _join_marks(guest, own)
    _join_paths(guest, own)
    _join_tastes(guest, own)
    if guest.board_chosen and _prevails(guest.board_chosen, own.board_chosen, user.board):
        user.board = own.board = guest.board
        own.board_chosen = guest.board_chosen
        user.save(update_fields=["board"])
    own.save()
    guest.delete()
    return overruled


def _prevails(guests: datetime | None, owns: datetime | None, own_value: object) -> bool:
    """Whether the visitor's word is the later. One with no time is older than any that has one."""
    if owns:
        return bool(guests and guests >= owns)
    return bool(guests) or own_value in (None, "")


def _join_tastes(guest: Student, own: Student) -> None:
    """Books and composers add up. A question that only one side answered keeps that answer."""
    own.excluded.add(*guest.excluded.all())
    own.books.add(*guest.books.all())
    own.avoids_famous |= guest.avoids_famous
    if guest.span and _prevails(guest.span_given, own.span_given, own.span):
        own.span, own.span_given = guest.span, guest.span_given
    is_later = _prevails(guest.tastes_given, own.tastes_given, None)
    for name in TASTES:
        if (said := getattr(guest, name)) and (is_later or not getattr(own, name)):
            setattr(own, name, said)
    if is_later:
        own.tastes_given = guest.tastes_given


def _join_levels(guest: Student, own: Student) -> None:
    """Keeps the later stated level, and weighs the other side's marks against it."""
    other = guest
    if guest.stated_level is not None and _prevails(
        guest.level_stated, own.level_stated, own.stated_level
    ):
        own.stated_level, own.level_stated, other = guest.stated_level, guest.level_stated, own
        own.stated_grade = guest.stated_grade
    if own.level_stated:
        set_aside_marks(other, own.stated_level, own.level_stated)


def _join_marks(guest: Student, own: Student) -> list[RepertoireEntry]:
    shared = own.repertoire.filter(piece__in=guest.repertoire.values("piece"))
    owns = {entry.piece_id: entry for entry in shared}
    joined, overruled, gone = [], [], []
    for guests in guest.repertoire.filter(piece__in=owns).select_related("piece"):
        earlier, later = sorted((owns[guests.piece_id], guests), key=_when_marked)
        if earlier.status == later.status:
            later.since = min(earlier.since, later.since)
        else:
            earlier.piece = guests.piece
            overruled.append(earlier)
        if not later.feel and (later.status in PLAYED or earlier.feel == Feel.HARD):
            later.feel = earlier.feel
            later.shows_level &= earlier.shows_level or earlier.feel != Feel.HARD
        joined.append(later)
        gone.append(earlier.pk)
    RepertoireEntry.objects.filter(pk__in=gone).delete()
    RepertoireEntry.objects.bulk_update(joined, ["since", "feel", "shows_level"], batch_size=200)
    guest.repertoire.update(student=own)
    return overruled


def _when_marked(entry: RepertoireEntry) -> datetime:
    return entry.marked or datetime.combine(entry.since, time.min, UTC)


def _join_paths(guest: Student, own: Student) -> None:
    owns = {path.goal_id: path for path in own.paths.all()}
    for guests in guest.paths.filter(goal__in=owns):
        rival = owns[guests.goal_id]
        (rival if _prevails(guests.saved, rival.saved, rival) else guests).delete()
    guest.paths.update(student=own)
