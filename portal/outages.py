"""The answer to a request that failed, with the cause where it is one that passes."""

import errno
import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from psycopg.errors import DiskFull

from portal.htmx import wants_partial


def server_error(request: HttpRequest) -> HttpResponse:
    """Drawn without the request, since its user and session need the database."""
    status, cause = _explain(sys.exception())
    return refusal_for_a_program(request, cause, status) or HttpResponse(
        render_to_string("500.html", {"cause": cause}), status=status
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = "The request is malformed or too large."
    return refusal_for_a_program(request, cause, 400) or defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = "There is nothing at this address."
    return refusal_for_a_program(request, cause, 404) or defaults.page_not_found(request, exception)


def refusal_for_a_program(request: HttpRequest, cause: str, status: int) -> HttpResponse | None:
    """For the API, or a script of our pages. None where a person expects a whole page."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status)
    if wants_partial(request):
        return HttpResponse(cause, "text/plain; charset=utf-8", status)
    return None


def _explain(error: BaseException | None) -> tuple[int, str]:
    no_space = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if no_space or isinstance(error and error.__cause__, DiskFull):
        return 507, "The server’s disk is full, so nothing was saved. Please try again later."
    if isinstance(error, OperationalError | InterfaceError):
        return 503, "The database does not answer just now. Please try again in a minute."
    return 500, "The fault is ours. Please try again in a moment."
