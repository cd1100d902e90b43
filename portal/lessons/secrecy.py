"""Keeping the secret in a link for home, or in an invitation, from indexes, caches and logs."""

import logging
import re

from django.http import HttpRequest, HttpResponse

from portal.proxies import View

# Signing up from an invitation carries its address along in a query, with the slashes escaped.
_SECRET = re.compile(r"((?:/|%2F)(?:week|join)(?:/|%2F))[\w-]{19,}", re.IGNORECASE)


def keep_links_private(get_response: View) -> View:
    """Middleware for every answer at such an address, since an error's page has it too."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.path_info.startswith("/week/") or _SECRET.search(request.get_full_path()):
            response["X-Robots-Tag"] = "noindex, nofollow, noarchive"
            # With no referrer at all, a form would fail the CSRF check and a video would not play.
            response["Referrer-Policy"] = "strict-origin"
            response["Cache-Control"] = f"private, {_freshness(response)}"
        return response

    return middleware


def _freshness(response: HttpResponse) -> str:
    """A browser may keep a picture, as long as it asks each time whether the link still holds."""
    return "no-cache" if response.has_header("ETag") else "no-store"


def hide_secrets(record: logging.LogRecord) -> bool:
    """A logging filter that takes the secret out of any address in a message."""
    if _SECRET.search(message := record.getMessage()):
        record.msg, record.args = _SECRET.sub(r"\1…", message), ()
    return True


def keep_secrets_out_of_logs() -> None:
    """Filters the loggers that name addresses, whichever handlers they are given."""
    of_django = ("request", "server", "security.csrf")
    for name in (
        *(f"django.{each}" for each in of_django),
        *("gunicorn.access", "gunicorn.error", "portal.once"),
    ):
        logging.getLogger(name).addFilter(hide_secrets)
