from collections import defaultdict
from statistics import median
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from catalog.analyses.models import Analysis
from catalog.corrections.models import Correction
from catalog.corrections.opinions import FEELINGS, opinions_on
from catalog.corrections.proposing import awaits_acceptance
from catalog.links.models import Health
from catalog.pieces.boards import BOARDS
from catalog.pieces.conversion import listings_of
from catalog.pieces.models import Piece
from catalog.pieces.queries import landmarks, parts_of, piece_at
from catalog.pieces.settling import renditions
from catalog.recommendations.after import next_after_piece
from catalog.recordings.models import Recording
from catalog.students.models import RepertoireEntry
from portal.accounts.ownership import student_of, user_of
from portal.recordings.views import notes_response


def piece_or_404(slug: str) -> Piece:
    if piece := piece_at(slug):
        return piece
    raise Http404


def visible_piece(request: HttpRequest, slug: str) -> Piece:
    """A proposal that was turned down may be spam. Only those concerned still see it."""
    piece, user = piece_or_404(slug), user_of(request)
    if not piece.is_proposal or awaits_acceptance(piece):
        return piece
    if user and (user.is_staff or piece.corrections.filter(proposer=user).exists()):
        return piece
    if RepertoireEntry.objects.filter(student=student_of(request), piece=piece).exists():
        return piece
    raise Http404


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "pieces/home.html", {"landmarks": landmarks()})


@require_safe
def piece(request: HttpRequest, slug: str) -> HttpResponse:
    piece = visible_piece(request, slug)
    if piece.slug != slug:
        return redirect(piece, permanent=True)
    recordings = list(
        piece.recordings.filter(status=Recording.Status.DONE)
        .exclude(health=Health.GONE)
        .select_related("analysis")
        .defer("analysis__notes", "analysis__vector")
        .order_by("created")
    )
    heard = list(renditions([piece]).values_list("level", flat=True)) if recordings else []
    work = piece.catalogue or piece.collection or piece.title
    named = f"{piece.composer.surname} {piece.title.partition(': ')[0]} {piece.catalogue}".strip()
    context = {
        "piece": piece,
        "other_names": [name for name in piece.nicknames if name not in piece.title],
        "entry": RepertoireEntry.objects.filter(student=student_of(request), piece=piece).first(),
        "statuses": RepertoireEntry.Status.choices,
        "feels": RepertoireEntry.Feel.choices,
        "parts": parts_of(piece),
        "listings": listings_of(piece),
        "opinions": opinions_on(piece, user_of(request)),
        "feelings": FEELINGS,
        "open_corrections": piece.corrections.filter(status__in=Correction.UNDECIDED),
        "sources": _by_source(piece),
        "videos": piece.videos.exclude(health=Health.GONE),
        "recordings": recordings,
        "heard": heard
        and {"levels": heard, "low": min(heard), "high": max(heard), "middle": median(heard)},
        "score_search": urlencode({"search": f"{piece.composer.surname} {work}"}),
        "video_search": urlencode(
            {"search_query": f"{named} {piece.title.partition(': ')[2]} piano"}
        ),
        "suggestions": next_after_piece(piece),
    }
    return render(request, "pieces/piece.html", context)


@require_safe
def notes(request: HttpRequest, slug: str) -> JsonResponse:
    return notes_response(Analysis.objects.filter(piece=piece_or_404(slug)).first())


def _by_source(piece: Piece) -> dict[str, str]:
    boards = defaultdict(set)
    for listing in piece.listings.all():
        boards[listing.source].add(BOARDS[listing.board].name)
    return {source: ", ".join(sorted(names)) for source, names in boards.items()}
