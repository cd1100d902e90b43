"""A student's pages, shown for a pupil under `/pupils/ID/`.

The address alone says whose record it is, so two tabs never mix. The views are the student's
own: `student_of` gives them the pupil's record, and `student_url` keeps their links within it.
"""

from collections.abc import Callable, Iterable
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern

from catalog.accounts.models import User
from portal.accounts.ownership import act_for
from portal.accounts.signed_in import for_members
from portal.studio.access import pupil_or_404


def for_a_pupil(patterns: Iterable[URLPattern]) -> list[URLPattern]:
    return [
        URLPattern(each.pattern, _acting_for_pupil(each.callback), each.default_args, each.name)
        for each in patterns
    ]


def _acting_for_pupil(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @for_members
    def acting(request: HttpRequest, user: User, /, pupil: int, **named: Any) -> HttpResponseBase:
        act_for(request, pupil_or_404(user, pupil))
        return view(request, **named)

    return acting
