"""A pupil's own account joins their record by invitation, and either side can end that."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.accounts.models import User
from catalog.students.repertoire import student_for
from catalog.studio.marking import pass_marks_on
from catalog.studio.models import Pupil, new_token
from inference.errors import UnusableInput

INVITATION_HOLDS = timedelta(days=30)


def open_invitations() -> QuerySet[Pupil]:
    """One rests while its pupil is archived, or their teacher's account is closed."""
    taught = Pupil.objects.filter(is_archived=False, teacher__is_active=True)
    return taught.filter(account=None, invited__gt=timezone.now() - INVITATION_HOLDS)


def invite(pupil: Pupil, sender: str = "") -> None:
    """Makes a new link, in place of any earlier one. `sender` is who it says that it is from."""
    unjoined = Pupil.objects.filter(pk=pupil.pk, account=None)
    if not unjoined.update(token=new_token(), invited=timezone.now(), invited_by=sender):
        raise UnusableInput(f"{pupil} has joined already.")
    pupil.refresh_from_db()


@transaction.atomic
def accept_invitation(invitation: Pupil, account: User) -> None:
    """Joins the account to the record, and gives it what the teacher has marked so far."""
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
    pass_marks_on(invitation, student_for(account))


@transaction.atomic
def end_joining(pupil: Pupil) -> None:
    """Withdraws the invitation, or parts the account from the record with all that it shared."""
    Pupil.objects.filter(pk=pupil.pk).update(account=None, invited=None, token=new_token())
    pupil.recordings.clear()


def usual_sender(teacher: User) -> str:
    """The name that the teacher last gave to an invitation, or else their account's."""
    named = teacher.pupils.exclude(invited_by="").order_by("pk").last()
    return named.invited_by if named else teacher.get_full_name() or teacher.username
