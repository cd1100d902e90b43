"""A pupil's own account joins their record by invitation, and either side can end that."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.accounts.models import User
from catalog.studio.models import Pupil, new_token
from inference.errors import UnusableInput

INVITATION_HOLDS = timedelta(days=30)


def open_invitations() -> QuerySet[Pupil]:
    return Pupil.objects.filter(account=None, invited__gt=timezone.now() - INVITATION_HOLDS)


def invite(pupil: Pupil, sender: str = "") -> None:
    """Makes a new link, in place of any earlier one. `sender` is who it says that it is from."""
    unjoined = Pupil.objects.filter(pk=pupil.pk, account=None)
    if not unjoined.update(token=new_token(), invited=timezone.now(), invited_by=sender):
        raise UnusableInput(f"{pupil} has joined already.")
    pupil.refresh_from_db()


def accept_invitation(invitation: Pupil, account: User) -> None:
    if invitation.teacher == account:
        raise UnusableInput("This is your own invitation. Send its link to your pupil.")
    still_open = open_invitations().filter(pk=invitation.pk, token=invitation.token)
    try:
        with transaction.atomic():
            is_accepted = still_open.update(account=account, invited=None)
    except IntegrityError as error:
        raise UnusableInput(f"{invitation.teachers_name} is your teacher already.") from error
    if not is_accepted:
        raise UnusableInput("This invitation has been used. Ask your teacher for another.")


@transaction.atomic
def end_joining(pupil: Pupil) -> None:
    """Withdraws the invitation, or parts the account from the record with all that it shared."""
    Pupil.objects.filter(pk=pupil.pk).update(account=None, invited=None, token=new_token())
    pupil.recordings.clear()
