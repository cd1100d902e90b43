from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from catalog.accounts.models import User
from catalog.imports.doubts import dismiss_record, doubtful_records, place_record
from catalog.imports.jobs import start_psyllabus_import
from catalog.pieces.queries import listed_pieces
from portal.accounts.signed_in import for_moderators
from portal.going_back import go_back
from portal.pieces.views import piece_or_404


@require_POST
@for_moderators
def start(request: HttpRequest, user: User) -> HttpResponse:
    start_psyllabus_import()
    return redirect("admin:index")


@require_safe
@for_moderators
def progress(request: HttpRequest, user: User) -> HttpResponse:
    return render(request, "imports/_progress.html")


@require_safe
@for_moderators
def doubts(request: HttpRequest, user: User) -> HttpResponse:
    records = doubtful_records().defer("midi").order_by("pk")
    page = Paginator(records, 15).get_page(request.GET.get("page"))
    keys = [key for record in page for key in record.candidates]
    pieces = listed_pieces().in_bulk(keys, field_name="key")
    rows = [
        (record, [pieces[key] for key in record.candidates if key in pieces]) for record in page
    ]
    return render(request, "imports/doubts.html", {"page": page, "rows": rows})


@require_POST
@for_moderators
def decide(request: HttpRequest, user: User, id: int) -> HttpResponse:
    if "dismiss" in request.POST:
        outcome = dismiss_record(id) and "The row is left out."
    else:
        same = piece_or_404(request.POST["same"]) if request.POST.get("same") else None
        piece = place_record(id, same, user)
        outcome = bool(piece) and f"The row is now {piece}."
    messages.info(request, outcome or "Someone has decided on this row already.")
    return go_back(request, "import-doubts")
