"""Am I ready for it? A draft of a path lives in the page's address, until it is saved."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from catalog.analyses.skills import SKILLS
from catalog.paths.changing import (
    MOST_PASSED,
    MOST_STEPS,
    add_step,
    remove_step,
    save_path,
    swap_step,
)
from catalog.paths.models import SavedPath
from catalog.paths.outline import Outline
from catalog.paths.readiness import Readiness, readiness
from catalog.pieces.queries import arrangements_by_level, piece_at, pieces_at, pieces_with_ids
from catalog.students.standing import Standing
from portal.accounts.ownership import lasting_student_of, student_of, student_url
from portal.going_back import refusal_as_message
from portal.pieces.views import piece_or_404

CHANGES = {"swap": swap_step, "add": add_step, "remove": remove_step}


@never_cache
@require_safe
def ready(request: HttpRequest, slug: str) -> HttpResponse:
    goal, standing = piece_or_404(slug), Standing.of(student_of(request))
    if standing.level is None:
        return redirect(student_url(request, "start", query={"next": request.get_full_path()}))
    arrangements = arrangements_by_level(goal)
    if not (answer := readiness(standing, goal)):
        context = {"goal": goal, "is_arranged": arrangements.exists()}
        return render(request, "paths/no_level.html", context)
    if draft := _draft_in(request.GET, answer):
        _change(request, request.GET, answer, draft)
    outline = Outline.of(answer, draft, afresh="afresh" in request.GET)
    return render(
        request,
        "paths/ready.html",
        {
            "goal": goal,
            "answer": answer,
            "outline": outline,
            "gaps": [SKILLS[skill].lower() for skill in answer.gaps],
            "passed": [] if outline.is_saved else pieces_with_ids(outline.path.passed),
            "is_arranged": arrangements.filter(level__lte=answer.level + 1).exists(),
        },
    )


@require_POST
def save(request: HttpRequest, slug: str) -> HttpResponse:
    goal = piece_or_404(slug)
    steps = [step for step in pieces_at(request.POST.getlist("step")) if step != goal]
    if not steps:
        messages.error(request, "Nothing was saved, since the path has no steps.")
    else:
        with refusal_as_message(request):
            save_path(lasting_student_of(request), goal, steps)
            messages.info(request, "The path is saved. “What next” will offer its next step.")
    return redirect(student_url(request, "ready", goal.slug))


@require_POST
def change(request: HttpRequest, slug: str) -> HttpResponse:
    goal = piece_or_404(slug)
    answer = readiness(Standing.of(student_of(request)), goal)
    if answer and answer.saved:
        _change(request, request.POST, answer, answer.saved)
    else:
        messages.error(request, "Nothing was changed, since this path is no longer saved.")
    return redirect(student_url(request, "ready", goal.slug))


@require_POST
def forget(request: HttpRequest, id: int) -> HttpResponse:
    get_object_or_404(SavedPath, pk=id, student=student_of(request)).delete()
    messages.info(request, "The path is forgotten. The marks on its pieces stay.")
    return redirect(student_url(request, "repertoire"))


def _draft_in(query: QueryDict, answer: Readiness) -> SavedPath | None:
    if "step" not in query:
        return None
    steps = [piece.pk for piece in pieces_at(query.getlist("step")[:MOST_STEPS])]
    passed = [piece.pk for piece in pieces_at(query.getlist("passed")[-MOST_PASSED:])]
    return SavedPath(goal=answer.goal, steps=steps, passed=passed) if steps else None


def _change(request: HttpRequest, asked: QueryDict, answer: Readiness, path: SavedPath) -> None:
    for name, action in CHANGES.items():
        if name in asked and (piece := piece_at(str(asked[name]))):
            with refusal_as_message(request):
                action(answer, path, piece)
