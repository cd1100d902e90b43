"""Receiving a take. `ExplainRefusals` answers one that is refused."""

from uuid import UUID

from django.core.files import File
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from catalog.plumbing.rate_limits import count_against_limit
from catalog.takes.models import Study
from catalog.takes.sending import send_take
from catalog.takes.studies import begin_with_work
from inference.errors import UnusableInput
from portal.htmx import wants_partial
from portal.lessons.access import Home, for_home
from portal.rate_limits import limit_rate
from portal.takes.access import Viewer, for_viewers


@require_POST
@for_viewers
def to_study(request: HttpRequest, viewer: Viewer, id: UUID) -> HttpResponse:
    return _send(request, viewer, viewer.study(id))


@require_POST
@for_home
def to_work(request: HttpRequest, home: Home, work: int) -> HttpResponse:
    return _send(request, Viewer.at(home), begin_with_work(home.work(work)))


def file_in(request: HttpRequest) -> File[bytes]:
    if "file" not in request.FILES:
        raise UnusableInput("Choose a file first.")
    return request.FILES.getlist("file")[0]


def go_on(request: HttpRequest, url: str) -> HttpResponse:
    """After a file that the recorder's script or a plain form has sent."""
    return HttpResponseClientRedirect(url) if wants_partial(request) else redirect(url)


def _send(request: HttpRequest, viewer: Viewer, study: Study) -> HttpResponse:
    file = file_in(request)
    if viewer.home:  # by pupil and on any site, since a link may be passed on
        count_against_limit("takes", viewer.home.pupil.pk)
    else:
        limit_rate(request, "uploads")
    return go_on(request, viewer.url("take", send_take(study, file).pk))
