"""The page on which a whole score is read, heard and practised."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from catalog.analyses import wording
from catalog.analyses.models import Analysis
from catalog.analyses.techniques import Mark, as_ruled, marks_of
from catalog.editing.playing import may_play, whole_analysis
from catalog.editing.techniques import rulings_on
from catalog.engraving.asking import whole_score
from catalog.pieces.models import Piece
from catalog.plumbing.jobs import Status
from catalog.renditions.models import LIBRARY, Rendition
from portal.engraving.access import may_see_score
from portal.htmx import wants_partial
from portal.listening.notes import notes_response
from portal.pieces.views import visible_piece
from portal.recordings.access import is_own, visible_recording
from portal.scores.sheet import Hard, layouts_of, ordinals_in
from portal.scores.timeline import Timeline


@require_safe
def of_piece(request: HttpRequest, slug: str) -> HttpResponse:
    piece = visible_piece(request, slug)
    if piece.slug != slug:
        return redirect(reverse("piece-score", args=[piece.slug], query=request.GET))
    if not (analysis := whole_analysis(piece, for_moderator=request.user.is_staff)):
        return render(request, "scores/none.html", {"piece": piece}, status=404)
    editions, asked = list(_editions_of(piece)), request.GET.get("edition", "")
    chosen = next((each for each in editions if str(each.pk) == asked), None)
    if chosen and chosen.pk != analysis.rendition_id:
        analysis = chosen.analyses.latest("created")
    context = {
        "piece": piece,
        "level": piece.level,
        "editions": editions,
        "is_edition_gone": asked and not chosen,
        "notes_url": reverse("piece-notes", args=[slug]),
    }
    if analysis.rendition in editions:  # the piece's own address may come to play another
        context["notes_url"] = reverse("edition-notes", args=[slug, analysis.rendition_id])
    return score_page(request, "scores/of_piece.html", analysis, context)


@gzip_page
@require_safe
def edition_notes(request: HttpRequest, slug: str, edition_id: int) -> JsonResponse:
    return notes_response(
        get_object_or_404(_editions_of(visible_piece(request, slug)), pk=edition_id)
    )


@never_cache
@require_safe
def of_upload(request: HttpRequest, id: UUID) -> HttpResponse:
    recording = visible_recording(request, id)
    if not may_see_score(request, recording):
        raise Http404
    if not hasattr(recording, "analysis") or recording.holds_sound:
        return redirect(recording)
    context = {
        "recording": recording,
        "level": recording.analysis.whole_level,
        "is_own": is_own(request, recording),
        "notes_url": reverse("recording-notes", args=[id]),
    }
    return score_page(request, "scores/of_upload.html", recording.analysis, context)


def _editions_of(piece: Piece) -> QuerySet[Rendition]:
    if not may_play(piece, LIBRARY):
        return Rendition.objects.none()
    read = piece.renditions.filter(source=LIBRARY, notes__isnull=False)
    return read.defer("content", "notes", "bars").order_by("-preference", "pk")


def _places_on_the_page(mark: Mark, timeline: Timeline) -> list[tuple[str, range]]:
    in_order = sorted(mark.places, key=lambda place: place.start)
    return [(wording.passage_place(place), timeline.places_of(place)) for place in in_order]


def score_page(
    request: HttpRequest, template: str, analysis: Analysis, context: dict[str, Any]
) -> HttpResponse:
    """The page or, for the one that waits for its engraving, the music as soon as it is there."""
    rendition = analysis.rendition
    # The file behind an offered recording stays its owner's, and only its notes are public.
    is_private = "piece" in context and rendition.recording_id
    engraving = None if is_private else whole_score(rendition)
    is_waiting = engraving and not engraving.is_finished
    if wants_partial(request) and is_waiting:
        return HttpResponse(status=204)

    rulings = rulings_on(context["piece"]) if "piece" in context else {}
    notes, findings = rendition.read_notes(), as_ruled(analysis.findings, rulings)
    timeline = Timeline.of(rendition, notes, findings.passages)
    passages = [
        Hard(
            rank,
            wording.passage_place(passage),
            wording.passage_cause(passage),
            passage.hand,
            timeline.places_of(passage),
        )
        for rank, passage in enumerate(findings.passages, 1)
    ]
    context |= {
        "rendition": rendition,
        "engraving": engraving,
        "is_waiting": is_waiting,
        "passages": passages,
        "techniques": [
            (mark, _places_on_the_page(mark, timeline))
            for mark in marks_of(findings.techniques, rulings)
            if mark.places
        ],
        "timeline": asdict(timeline),
        "hard_places": {place: each.rank for each in passages for place in each.places},
        "has_hands": notes.staff is not None and len(np.unique(notes.staff)) > 1,
    }
    if engraving and engraving.status == Status.DONE:
        context["ordinals"] = ordinals = ordinals_in(engraving, timeline)
        context["layouts"] = layouts_of(engraving, ordinals, passages)
    return render(request, "scores/_sheet.html" if wants_partial(request) else template, context)
