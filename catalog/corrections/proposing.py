"""A correction from proposal to outcome. Whatever decides one takes its turn on the row."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone

from catalog.accounts.models import User
from catalog.accounts.standing import is_established
from catalog.broker import remind
from catalog.corrections.models import Correction
from catalog.pieces.changes import Changes, make_change, still_fits
from catalog.pieces.history import describe
from catalog.pieces.merging import check_mergeable
from catalog.pieces.models import Edit, Piece
from catalog.rate_limits import spend
from inference.errors import UnusableInput

Status = Correction.Status
VOTES_NEEDED = 3
OPEN_FOR = timedelta(days=7)
TELL_TASK = "gradus.tell_proposer"


def propose_correction(piece: Piece, changes: Changes, reason: str, user: User) -> Correction:
    changes = {aspect: values for aspect, values in changes.items() if values[0] != values[1]}
    if not changes:
        raise UnusableInput("This would change nothing.")
    if duplicate := changes.get("merged", [None, None])[1]:
        check_mergeable(Piece.objects.get(pk=duplicate), piece)
    if not still_fits(piece, changes):
        raise UnusableInput("The piece has this already, or has changed since the page was opened.")
    if piece.corrections.filter(status__in=Correction.UNDECIDED, changes=changes).exists():
        raise UnusableInput("The same correction is open already. You can vote for it.")
    spend("corrections" if is_established(user) else "first corrections", user.pk)
    return piece.corrections.create(
        changes=changes, reason=reason, proposer=user, level_then=piece.level
    )


def awaits_acceptance(piece: Piece) -> bool:
    undecided = piece.corrections.filter(status__in=Correction.UNDECIDED)
    return undecided.filter(changes__is_proposal=[True, False]).exists()


def change_of_level(piece: Piece, level: int) -> Changes:
    if level == piece.level and piece.level_source != "estimate":
        raise UnusableInput(f"It is at level {level} already.")
    return {"decided_level": [piece.decided_level, level]}


@transaction.atomic
def cast_vote(correction: Correction, user: User, approves: bool) -> Correction:
    """A new account's vote is shown, but counts neither for nor against."""
    correction = _undecided(correction)
    if correction.proposer_id == user.pk:
        raise UnusableInput("You cannot vote on your own correction.")
    spend("votes", user.pk)
    correction.votes.update_or_create(
        user=user, defaults={"approves": approves, "counts": is_established(user)}
    )
    counted = list(correction.votes.filter(counts=True).values_list("approves", flat=True))
    if _is_stale(correction):
        _close(correction, Status.STALE)
    elif len(counted) >= VOTES_NEEDED and len(set(counted)) == 1:
        _decide(correction, counted[0])
    return correction


@transaction.atomic
def decide_correction(correction: Correction, moderator: User, approves: bool) -> Correction:
    correction = _undecided(correction)
    correction.moderator = moderator
    _decide(correction, approves)
    return correction


@transaction.atomic
def withdraw_correction(correction: Correction) -> None:
    _close(_undecided(correction), Status.WITHDRAWN)


def add_comment(correction: Correction, user: User, text: str) -> None:
    spend("comments", user.pk)
    correction.comments.create(user=user, text=text)


def tend_corrections() -> None:
    """No correction passes unread: after a week it goes to the moderators."""
    undecided = Correction.objects.filter(status__in=Correction.UNDECIDED)
    undecided.filter(created__lt=timezone.now() - OPEN_FOR).update(status=Status.REFERRED)
    for pk in undecided.values_list("pk", flat=True):
        with transaction.atomic():
            correction = undecided.select_for_update().filter(pk=pk).first()
            if correction and _is_stale(correction):
                _close(correction, Status.STALE)


def tell_proposer(correction_id: int) -> None:
    correction = Correction.objects.filter(pk=correction_id).first()
    if correction and correction.proposer and correction.proposer.email:
        lines = [
            f"{correction.piece.composer}, {correction.piece}",
            *describe(correction.changes, correction.level_then),
            f"\n{correction.get_status_display()}.",
            settings.GRADUS_URL + correction.get_absolute_url(),
        ]
        subject = f"Gradus: your correction is {correction.status}"
        send_mail(subject, "\n".join(lines), None, [correction.proposer.email])


def _undecided(correction: Correction) -> Correction:
    correction = Correction.objects.select_for_update().get(pk=correction.pk)
    if not correction.is_undecided:
        raise UnusableInput(f"This is closed already. {correction.get_status_display()}.")
    return correction


def _is_stale(correction: Correction) -> bool:
    piece = Piece.objects.get(pk=correction.piece_id)
    is_of_level = correction.changes.keys() == {"decided_level"}
    return not still_fits(piece, correction.changes) or (
        is_of_level and piece.level != correction.level_then
    )


def _decide(correction: Correction, approves: bool) -> None:
    if approves and not _is_stale(correction):
        with suppress(UnusableInput):
            correction.edit = make_change(
                correction.piece,
                correction.changes,
                Edit.Source.MEMBER,
                correction.proposer,
                correction.reason,
            )
    outcome = Status.APPLIED if correction.edit else Status.STALE
    _close(correction, outcome if approves else Status.REJECTED)


def _close(correction: Correction, status: str) -> None:
    correction.status, correction.is_news = status, status != Status.WITHDRAWN
    correction.save()
    if correction.is_news:
        remind(TELL_TASK, correction.pk)
