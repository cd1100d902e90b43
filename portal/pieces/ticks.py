"""The pieces that someone has ticked, in any list.

Their ids are kept in a cookie, which `ticks.js` writes at each tick. Without that script, a list's
search, page turns and actions all pass through `keep`, which writes it.
"""

import re
from collections.abc import Iterable
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.pieces.models import Piece
from catalog.pieces.queries import pieces_at, pieces_with_ids
from portal.accounts.ownership import student_url
from portal.going_back import is_our_path
from portal.pieces.forms import BrowseForm

COOKIE, COOKIE_SECONDS = "gradus_ticks", 7 * 24 * 3600
MOST_TICKS = 200  # their ids fit a cookie and an address
LONGEST_READABLE = 1000  # characters of an address
ACTIONS = ("compare", "curriculum-choose")


def ticks_of(request: HttpRequest) -> list[int]:
    return _ids_in(request.COOKIES.get(COOKIE, ""))[:MOST_TICKS]


def chosen_pieces(request: HttpRequest) -> list[Piece]:
    """The pieces that a form or an address names, as `piece` slugs; an address may give `ids`."""
    if "ids" in request.GET and not request.POST:
        return pieces_with_ids(_ids_in(request.GET["ids"]))
    return pieces_at((request.POST or request.GET).getlist("piece"))


def query_naming(pieces: list[Piece]) -> str:
    """A query that `chosen_pieces` reads: by slug, unless the address would be too long."""
    by_slug = urlencode({"piece": [piece.slug for piece in pieces] or ""}, doseq=True)
    if len(by_slug) <= LONGEST_READABLE:
        return by_slug
    return f"ids={_joined(piece.pk for piece in pieces)}"


def untick(request: HttpRequest, response: HttpResponse, pieces: list[Piece]) -> HttpResponse:
    """Takes the ticks off pieces that have been dealt with."""
    ticked, done = ticks_of(request), {piece.pk for piece in pieces}
    return _remember(response, [pk for pk in ticked if pk not in done]) if ticked else response


@never_cache
@require_safe
def keep(request: HttpRequest) -> HttpResponse:
    """Brings the ticks up to date with a page's boxes, and goes where its button says."""
    checked = pieces_at(request.GET.getlist("piece"))
    unchecked = set(_ids_in(".".join(request.GET.getlist("was")))) - {each.pk for each in checked}
    ids = [pk for pk in ticks_of(request) if pk not in unchecked] + [each.pk for each in checked]
    pieces = [] if "clear" in request.GET else pieces_with_ids(ids)
    if len(pieces) > MOST_TICKS:
        messages.error(request, f"That is too many ticks. The first {MOST_TICKS} are kept.")
        del pieces[MOST_TICKS:]
    response = HttpResponseRedirect(_destination(request, pieces))
    return _remember(response, [piece.pk for piece in pieces])


def _destination(request: HttpRequest, pieces: list[Piece]) -> str:
    given = request.GET
    if given.get("to") == "mark-several":
        return f"{student_url(request, 'mark-several')}?{query_naming(pieces)}"
    if given.get("to") in ACTIONS:
        return f"{reverse(given['to'])}?{query_naming(pieces)}"
    page = given.get("then") or given.get("clear") or ""
    if is_our_path(page) and page.isprintable():
        return page
    asked = [(name, value) for name in BrowseForm().fields for value in given.getlist(name)]
    return reverse("browse", query=[(name, value) for name, value in asked if value])


def _remember(response: HttpResponse, ids: list[int]) -> HttpResponse:
    response.set_cookie(COOKIE, _joined(ids), COOKIE_SECONDS if ids else 0, samesite="Lax")
    return response


def _joined(ids: Iterable[int]) -> str:
    return ".".join(map(str, ids))


def _ids_in(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, re.findall(r"\b[0-9]{1,18}\b", text))))
