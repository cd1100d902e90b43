"""Serving the pictures of a score, and their map. Nothing is engraved here."""

import gzip
import json
import re
from collections.abc import Callable
from typing import Any
from uuid import UUID

from csp.constants import NONE
from csp.decorators import csp
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import get_conditional_response, patch_vary_headers
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.engraving.models import Engraving
from inference.engraving.layouts import LAYOUTS
from portal.engraving.access import check_access
from portal.recordings.access import visible_recording

MOST_SYSTEMS = 1_000_000
_TAKES_GZIP = re.compile(r"\bgzip\b(?!;\s*q=0(?![.\d]*[1-9]))")
_PICTURES_POLICY: dict[str, Any] = {
    "default-src": [NONE],
    "frame-ancestors": [NONE],
    "sandbox": True,
}
as_a_picture = csp(_PICTURES_POLICY)


@require_safe
@as_a_picture  # type: ignore[arg-type]
def system(request: HttpRequest, id: UUID, layout: str, number: int) -> HttpResponse:
    return system_response(request, id, layout, number, is_upload=check_access(request, id))


@require_safe
def map_of_bars(request: HttpRequest, id: UUID) -> HttpResponse:
    return map_response(request, id, is_upload=check_access(request, id))


@never_cache
@require_safe
def opening_line(request: HttpRequest, id: UUID) -> HttpResponse:
    """What the page of an upload asks for until its opening line is drawn."""
    context = {"recording": visible_recording(request, id)}
    return render(request, "engraving/_of_upload.html", context)


def system_response(
    request: HttpRequest, id: UUID, layout: str, number: int, *, is_upload: bool
) -> HttpResponse:
    """One picture, for a view `as_a_picture` which has decided that the asker may see it."""
    if layout not in LAYOUTS or number >= MOST_SYSTEMS:
        raise Http404
    picture = Engraving.objects.filter(pk=id).values_list(f"{layout}__{number}", flat=True)
    return _answer(request, id, "image/svg+xml", picture.first, is_upload)


def map_response(request: HttpRequest, id: UUID, *, is_upload: bool) -> HttpResponse:
    def packed() -> bytes:
        found = Engraving.objects.filter(pk=id).values_list("map", flat=True).first()
        return gzip.compress(json.dumps(found, separators=(",", ":")).encode(), 6)

    return _answer(request, id, "application/json", packed, is_upload)


def _answer(
    request: HttpRequest,
    id: UUID,
    kind: str,
    read_gzipped: Callable[[], bytes | None],
    is_upload: bool,
) -> HttpResponse:
    """A browser keeps an edition's for a week. For an upload's it asks each time whether it may."""
    tag = f'W/"{id}"'
    if not (response := get_conditional_response(request, etag=tag)):
        if not (content := read_gzipped()):
            raise Http404
        if _TAKES_GZIP.search(request.headers.get("Accept-Encoding", "")):
            response = HttpResponse(content, kind, headers={"Content-Encoding": "gzip"})
        else:
            response = HttpResponse(gzip.decompress(content), kind)
    response["ETag"] = tag
    response["Cache-Control"] = f"private, {'no-cache' if is_upload else 'max-age=604800'}"
    patch_vary_headers(response, ["Accept-Encoding"])
    return response
