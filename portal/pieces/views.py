from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from catalog.pieces.queries import landmarks, parts_of, piece_at
from catalog.recommendations.next_pieces import next_after_piece
from portal.htmx import wants_partial
from portal.pieces.forms import BrowseForm

PAGE_SIZE = 25


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "pieces/home.html", {"landmarks": landmarks()})


@require_safe
@vary_on_headers("HX-Request")
def browse(request: HttpRequest) -> HttpResponse:
    form = BrowseForm(request.GET, label_suffix="")
    page = Paginator(form.pieces(), PAGE_SIZE).get_page(request.GET.get("page"))
    template = "pieces/_results.html" if wants_partial(request) else "pieces/browse.html"
    return render(request, template, {"form": form, "page": page})


@require_safe
def piece(request: HttpRequest, slug: str) -> HttpResponse:
    piece = piece_at(slug)
    if piece is None:
        raise Http404
    if piece.slug != slug:
        return redirect(piece, permanent=True)
    context = {"piece": piece, "parts": parts_of(piece), "suggestions": next_after_piece(piece)}
    return render(request, "pieces/piece.html", context)
