"""Changing what a student wants, is learning and has learned."""

from datetime import date
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from catalog.accounts.models import User
from catalog.accounts.owners import Owner, owned_by
from catalog.pieces.models import Piece
from catalog.students.models import RepertoireEntry, Student

Status = RepertoireEntry.Status
PLAYED = (Status.LEARNING, Status.LEARNED)


def student_for(owner: Owner) -> Student:
    """Made on first use. Saving it shows that a visitor is still about."""
    return Student.objects.update_or_create(**owned_by(owner))[0]


def mark_piece(
    student: Student, piece: Piece, status: str, feel: str | None = None, since: date | None = None
) -> RepertoireEntry:
    """A feel or a date that is not given stays as it was, where it still applies."""
    today = timezone.localdate()
    entry, _ = student.repertoire.get_or_create(
        piece=piece, defaults={"status": status, "since": today}
    )
    entry.since = since or (entry.since if entry.status == status else today)
    entry.feel = (entry.feel if feel is None else feel) if status in PLAYED else ""
    entry.status, entry.shows_level = status, True
    entry.save()
    return entry


def state_level(student: Student, level: int) -> None:
    """Their word now outweighs the harder pieces that they have marked so far."""
    student.repertoire.filter(piece__level__gt=level).update(shows_level=False)
    student.stated_level = level
    student.save()


def forget_piece(student: Student, piece: Piece) -> None:
    student.repertoire.filter(piece=piece).delete()


@transaction.atomic
def hand_over_repertoire(visitor: UUID, user: User) -> None:
    """Where both have something, the account's stands."""
    guest = Student.objects.filter(visitor=visitor).first()
    if not guest:
        return
    own = student_for(user)
    guest.repertoire.exclude(piece__in=own.repertoire.values("piece")).update(student=own)
    guest.paths.exclude(goal__in=own.paths.values("goal")).update(student=own)
    own.excluded.add(*guest.excluded.all())
    own.stated_level = guest.stated_level if own.stated_level is None else own.stated_level
    own.span, own.avoids_famous = own.span or guest.span, own.avoids_famous or guest.avoids_famous
    own.save()
    guest.delete()
