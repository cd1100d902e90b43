"""Whose request this is. A visitor needs no account: their session carries a random id."""

from typing import Any
from uuid import UUID, uuid4

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from catalog.accounts.models import User
from catalog.recordings.models import Recording
from catalog.recordings.uploads import Owner, hand_over_recordings, recordings_of

VISITOR = "visitor"


def owner_of(request: HttpRequest) -> Owner:
    """Someone who has uploaded nothing gets an id that owns nothing, and no cookie."""
    if isinstance(request.user, User):
        return request.user
    return UUID(request.session[VISITOR]) if VISITOR in request.session else uuid4()


def lasting_owner_of(request: HttpRequest) -> Owner:
    owner = owner_of(request)
    if isinstance(owner, UUID):
        request.session[VISITOR] = str(owner)
    return owner


def own_recording(request: HttpRequest, id: UUID) -> Recording:
    return get_object_or_404(recordings_of(owner_of(request)).select_related("analysis"), pk=id)


def bring_recordings_along(request: HttpRequest, user: User, **kwargs: Any) -> None:
    if visitor := request.session.pop(VISITOR, None):
        hand_over_recordings(UUID(visitor), user)
