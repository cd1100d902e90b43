"""Whose request this is. A visitor needs no account: their session carries a random id."""

from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from catalog.accounts.models import User
from catalog.accounts.owners import Owner, owned_by
from catalog.recordings.uploads import hand_over_recordings
from catalog.students.handing_over import hand_over_repertoire
from catalog.students.models import RepertoireEntry, Student
from catalog.students.repertoire import student_for
from catalog.studio.models import Pupil
from catalog.takes.studies import hand_over_takes

VISITOR = "visitor"
MOST_NAMED = 5


def user_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def owner_of(request: HttpRequest) -> Owner:
    """The member or visitor who makes a request.

    Someone who has stored nothing gets an id that owns nothing, and no cookie.
    """
    if user := user_of(request):
        return user
    return UUID(request.session[VISITOR]) if VISITOR in request.session else uuid4()


def lasting_owner_of(request: HttpRequest) -> Owner:
    owner = owner_of(request)
    if isinstance(owner, UUID):
        request.session[VISITOR] = str(owner)
    return owner


def act_for(request: HttpRequest, pupil: Pupil) -> None:
    """Makes a teacher's request one about their pupil's record, in place of their own."""
    vars(request)["pupil"] = pupil


def pupil_of(request: HttpRequest) -> Pupil | None:
    return vars(request).get("pupil")


def acting_for(request: HttpRequest) -> dict[str, Pupil | None]:
    """Give every template the pupil whose page it is, if any."""
    return {"acting_for": pupil_of(request)}


def student_url(
    request: HttpRequest, name: str, *arguments: object, query: dict[str, str] | None = None
) -> str:
    """The address of a student's page or a piece's, within the record that the request is about."""
    if pupil := pupil_of(request):
        name, arguments = f"pupil:{name}", (pupil.pk, *arguments)
    return reverse(name, args=arguments, query=query)


def student_of(request: HttpRequest) -> Student | None:
    if pupil := pupil_of(request):
        return pupil.student
    return Student.objects.filter(**owned_by(owner_of(request))).first()


def lasting_student_of(request: HttpRequest) -> Student:
    if pupil := pupil_of(request):
        return pupil.student
    return student_for(lasting_owner_of(request))


def bring_belongings_along(request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Gives the account all that was the visitor's, and says which marks gave way to later ones."""
    if not (visitor := request.session.get(VISITOR)):
        return
    with transaction.atomic():
        hand_over_recordings(UUID(visitor), user)
        hand_over_takes(UUID(visitor), user)
        overruled = hand_over_repertoire(UUID(visitor), user)
    del request.session[VISITOR]
    if overruled:
        messages.info(request, _gave_way(overruled), fail_silently=True)


def _gave_way(entries: list[RepertoireEntry]) -> str:
    named = [f"{each.piece} (was “{each.get_status_display()}”)" for each in entries[:MOST_NAMED]]
    more = [f"and {len(entries) - MOST_NAMED:,} more"] if len(entries) > MOST_NAMED else []
    return (
        "Where your account and this browser marked a piece differently, the later mark stands: "
        f"{'; '.join(named + more)}."
    )
