from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import resolve_url
from django.utils.http import url_has_allowed_host_and_scheme

from inference.errors import UnusableInput


def is_our_path(address: str) -> bool:
    return address.startswith("/") and url_has_allowed_host_and_scheme(address, None)


def go_back(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that a form names as `next`, if it is one of ours."""
    wanted = request.POST.get("next", "")
    return HttpResponseRedirect(wanted if is_our_path(wanted) else resolve_url(otherwise))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """For an action that has no form of its own to show an error on."""
    try:
        yield
    except UnusableInput as error:
        messages.error(request, str(error))
