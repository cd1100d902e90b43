"""What a pupil and their family see: this week's work, with its scores."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from catalog.lessons.models import LessonEntry, Outcome
from portal.engraving.views import map_response, system_response
from portal.lessons.access import Home, for_home
from portal.lessons.music import Music, check_picture
from portal.listening.notes import notes_response
from portal.scores.views import score_page
from portal.templatetags.engraving import opening_of

# A week of so many printed lines no longer fits on one page in the usual type.
CHARACTERS_A_LINE, LINES_AN_ENTRY, ROOMY_LINES, TIGHT_LINES = 70, 4, 36, 90


@require_safe
@for_home
def week(request: HttpRequest, home: Home) -> HttpResponse:
    context = {
        "home": home,
        "works": [_shown(home, entry) for entry in home.entries()],
        "learned": home.entries(Outcome.LEARNED),
        "density": _density(home),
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
        "piece": music.piece,
        "level": music.analysis.whole_level,
        "notes_url": reverse("week-notes", args=[home.link, work]),
    }
    return score_page(request, "lessons/score.html", music.analysis, context)


@gzip_page
@require_safe
@for_home
def notes(request: HttpRequest, home: Home, work: int) -> JsonResponse:
    if not (analysis := Music(home.entry(work)).analysis):
        raise Http404
    return notes_response(analysis.rendition)


@require_safe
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


def _density(home: Home) -> str:
    """How closely the week must be printed to fit on one page."""
    texts = [home.lesson.note if home.lesson else ""]
    texts += [text for each in home.entries() for text in (each.note, each.work.title)]
    texts += [each.work.title for each in home.entries(Outcome.LEARNED)]
    lines = sum(len(line) // CHARACTERS_A_LINE + 1 for text in texts for line in text.splitlines())
    lines += LINES_AN_ENTRY * len(home.entries())
    return "roomy" if lines <= ROOMY_LINES else "close" if lines <= TIGHT_LINES else "tight"
