"""Whose request this is. A visitor needs no account: their session carries a random id."""

from typing import Any
from uuid import UUID, uuid4

from django.http import HttpRequest

from catalog.accounts.models import User
from catalog.accounts.owners import Owner, owned_by
from catalog.recordings.uploads import hand_over_recordings
from catalog.students.models import Student
from catalog.students.repertoire import hand_over_repertoire, student_for

VISITOR = "visitor"


def user_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def owner_of(request: HttpRequest) -> Owner:
    """Someone who has stored nothing gets an id that owns nothing, and no cookie."""
    if user := user_of(request):
        return user
    return UUID(request.session[VISITOR]) if VISITOR in request.session else uuid4()


def lasting_owner_of(request: HttpRequest) -> Owner:
    owner = owner_of(request)
    if isinstance(owner, UUID):
        request.session[VISITOR] = str(owner)
    return owner


def student_of(request: HttpRequest) -> Student | None:
    return Student.objects.filter(**owned_by(owner_of(request))).first()


def lasting_student_of(request: HttpRequest) -> Student:
    return student_for(lasting_owner_of(request))


def bring_belongings_along(request: HttpRequest, user: User, **kwargs: Any) -> None:
    if visitor := request.session.pop(VISITOR, None):
        hand_over_recordings(UUID(visitor), user)
        hand_over_repertoire(UUID(visitor), user)
