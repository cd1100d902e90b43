from collections import defaultdict
from statistics import median
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from catalog.books.queries import entries_of
from catalog.corrections.models import Correction
from catalog.corrections.opinions import FEELINGS, opinions_on
from catalog.editing.choosing import estimate_of, public_analyses, whole_performances
from catalog.editing.labels import model_labelled
from catalog.editing.playing import videos_of
from catalog.editing.weighing import siblings_of
from catalog.hiding import shown
from catalog.pieces import scores
from catalog.pieces.boards import BOARDS
from catalog.pieces.conversion import is_placed_by_a_method, listings_of
from catalog.pieces.models import Piece
from catalog.pieces.queries import arrangements_by_level, landmarks, parts_of, piece_at
from catalog.pieces.visibility import is_public
from catalog.recommendations.after import advice_after_piece
from catalog.recordings.uploads import with_results
from catalog.students.models import RepertoireEntry
from portal.accounts.ownership import student_of, student_url, user_of
from portal.listening.playing import Playing


def piece_or_404(slug: str) -> Piece:
    """The public piece at this address."""
    if piece := piece_at(slug):
        return piece
    raise Http404


def visible_piece(request: HttpRequest, slug: str) -> Piece:
    """The piece at this address, if it is public or the asker has to do with it."""
    piece = piece_at(slug, hidden_too=True)
    if piece and may_see(request, piece):
        return piece
    raise Http404


def may_see(request: HttpRequest, piece: Piece) -> bool:
    """Whether the asker may see a piece.

    A piece that was turned down stays open to moderators, its proposer and whoever holds it.
    """
    if is_public(piece):
        return True
    if (user := user_of(request)) and (
        user.is_staff
        or piece.corrections.filter(proposer=user, changes__is_proposal=[True, False]).exists()
        or user.curricula.filter(units__items__piece=piece).exists()
    ):
        return True
    return RepertoireEntry.objects.filter(student=student_of(request), piece=piece).exists()


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "pieces/home.html", {"landmarks": landmarks()})


@require_safe
def piece(request: HttpRequest, slug: str) -> HttpResponse:
    piece = visible_piece(request, slug)
    if piece.slug != slug:
        # Not for good: a merge or a new title can be reverted.
        return redirect(student_url(request, "piece", piece.slug))
    recordings = list(
        with_results(piece.recordings.filter(analysis__in=public_analyses([piece])))
        .defer("analysis__vector")
        .order_by("created")
    )
    user = user_of(request)
    heard = list(whole_performances([piece]).values_list("level", flat=True)) if recordings else []
    context = {
        "piece": piece,
        "estimate": estimate_of(piece),
        "siblings": siblings_of([piece])[piece.pk] if piece.level is None else None,
        "other_names": _other_names_of(piece),
        "entry": RepertoireEntry.objects.filter(student=student_of(request), piece=piece).first(),
        "statuses": RepertoireEntry.Status.choices,
        "feels": RepertoireEntry.Feel.choices,
        "parts": parts_of(piece),
        **_versions_of(piece),
        **_scores_of(piece),
        "model_labelled": model_labelled(piece),
        "is_placed_by_a_method": is_placed_by_a_method(piece),
        "listings": listings_of(piece),
        "opinions": opinions_on(piece, user),
        "feelings": FEELINGS,
        "open_corrections": shown(piece.corrections.filter(status__in=Correction.UNDECIDED)),
        "sources": _by_source(piece),
        "playing": Playing.of(piece, request),
        "videos": videos_of([piece.pk]),
        "own_waiting": user and piece.recordings.filter(user=user, screening__doubt__gt=""),
        "recordings": recordings,
        "heard": heard
        and {"levels": heard, "low": min(heard), "high": max(heard), "middle": median(heard)},
        "video_search": scores.video_search(piece),
        "advice": advice_after_piece(piece),
    }
    return render(request, "pieces/piece.html", context)


def _other_names_of(piece: Piece) -> list[str]:
    """Its nicknames, but for those in its title and those that its tune's page gives."""
    of_tune = piece.parent.nicknames if piece.parent and piece.is_arrangement else []
    return [name for name in piece.nicknames if name not in piece.title and name not in of_tune]


def _versions_of(piece: Piece) -> dict[str, Any]:
    """Its arrangements, or if it is one, how many others its tune has."""
    tune = piece.parent if piece.is_arrangement else None
    versions = list(arrangements_by_level(piece))
    return {
        "versions": versions,
        "is_tune": bool(versions) and piece.level is None and not parts_of(piece).exists(),
        "other_versions": tune and arrangements_by_level(tune).exclude(pk=piece.pk).count(),
    }


def _scores_of(piece: Piece) -> dict[str, Any]:
    return {
        "book_entries": list(entries_of(piece)),
        "imslp_page": scores.imslp_page(piece),
        "imslp_search": scores.imslp_search(piece),
        "is_in_copyright": scores.is_in_copyright(piece),
    }


def _by_source(piece: Piece) -> dict[str, str]:
    boards = defaultdict(set)
    for listing in piece.listings.all():
        boards[listing.source].add(BOARDS[listing.board].name)
    return {source: ", ".join(sorted(names)) for source, names in boards.items()}
