"""What a pupil and their family see: this week's work, with its scores."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from catalog.lessons.models import LessonEntry, Outcome
from portal.engraving.views import as_a_picture, map_response, system_response
from portal.lessons.access import Home, for_home
from portal.lessons.bylines import bylines_of
from portal.lessons.music import Music, check_picture
from portal.lessons.printing import type_size
from portal.listening.notes import notes_response
from portal.scores.views import score_page
from portal.templatetags.engraving import opening_of


@require_safe
@for_home
def week(request: HttpRequest, home: Home) -> HttpResponse:
    bylines = bylines_of(home.pupil, home.entries())
    context = {
        "home": home,
        "works": [_shown(home, each) | {"byline": bylines[each]} for each in home.entries()],
        "learned": home.entries(Outcome.LEARNED),
        "type_size": type_size(home, bylines),
    }
    return render(request, "lessons/week.html", context)


@require_safe
@for_home
def score(request: HttpRequest, home: Home, work: int) -> HttpResponse:
    """A bookmark of a score that is no longer set leads to this week's work."""
    entry = next((each for each in home.entries() if each.work_id == work), None)
    if not (entry and (music := Music(entry)).analysis):
        return redirect(home.url)
    context = {
        "base": "lessons/home_base.html",
        "home": home,
        "entry": entry,
        "music": music,
        "level": music.analysis.whole_level,
        "notes_url": reverse("week-notes", args=[home.link, work]),
    }
    if not music.is_brought:  # of a file that a member offered, only the notes are shown
        context["piece"] = music.piece
    return score_page(request, "lessons/score.html", music.analysis, context)


@gzip_page
@require_safe
@for_home
def notes(request: HttpRequest, home: Home, work: int) -> JsonResponse:
    if not (analysis := Music(home.entry(work)).analysis):
        raise Http404
    return notes_response(analysis.rendition)


@require_safe
@as_a_picture
@for_home
def system(
    request: HttpRequest, home: Home, engraving: UUID, layout: str, number: int
) -> HttpResponse:
    check_picture(home.pupil, engraving)
    return system_response(request, engraving, layout, number, is_upload=True)


@require_safe
@for_home
def map_of_bars(request: HttpRequest, home: Home, engraving: UUID) -> HttpResponse:
    check_picture(home.pupil, engraving)
    return map_response(request, engraving, is_upload=True)


def _shown(home: Home, entry: LessonEntry) -> dict[str, Any]:
    music = Music(entry)
    shown: dict[str, Any] = {"entry": entry, "music": music}
    if music.rendition:
        url = reverse("week-score", args=[home.link, entry.work_id], query=music.query)
        shown |= {"score_url": url} | (
            opening_of(music.rendition.pk, url) if music.has_score else {}
        )
    return shown
