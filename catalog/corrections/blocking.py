"""Blocking an account, and undoing what it did."""

from dataclasses import dataclass

from django.db import transaction

from catalog.accounts.models import User
from catalog.corrections.models import Correction
from catalog.pieces.changes import Stale, revert
from catalog.pieces.models import Edit
from catalog.rate_limits import spend
from catalog.recordings.uploads import offer_recording
from catalog.review.queue import request_refresh
from inference.errors import UnusableInput


@dataclass(frozen=True)
class Undone:
    reverted: int
    left: list[Edit]  # others have changed the same thing since


def report_abuse(account: User, reporter: User, reason: str, page: str = "") -> None:
    spend("reports", reporter.pk)
    reporter.reports.create(account=account, reason=reason, page=page)
    request_refresh()


@transaction.atomic
def block_account(user: User, moderator: User) -> Undone:
    if user.is_superuser or user == moderator or (user.is_staff and not moderator.is_superuser):
        raise UnusableInput("An admin cannot be blocked, and only an admin blocks a moderator.")
    if not User.objects.filter(pk=user.pk, is_active=True).update(is_active=False):
        raise UnusableInput(f"{user} is blocked already.")
    user.corrections.filter(status__in=Correction.UNDECIDED).update(
        status=Correction.Status.WITHDRAWN
    )
    user.votes.filter(correction__status__in=Correction.UNDECIDED).delete()
    user.opinions.all().delete()
    user.comments.update(is_hidden=True)
    reverted, left = 0, []
    for edit in user.edit_set.select_related("piece"):  # the latest first
        try:
            revert(edit, moderator, "Undoes a change by a blocked account.")
            reverted += 1
        except Stale:
            left += [] if edit.is_creation else [edit]
    for recording in user.recording_set.exclude(piece=None):
        offer_recording(recording, None)
    request_refresh()
    return Undone(reverted, left)
