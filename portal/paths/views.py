from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from catalog.analyses.skills import SKILLS
from catalog.paths.finding import (
    MOST_STEPS,
    explain_path,
    find_path,
    save_path,
    steps_of,
    swap_step,
)
from catalog.paths.models import SavedPath
from catalog.paths.readiness import readiness
from catalog.pieces.queries import arrangements_by_level, pieces_at
from catalog.students.standing import Standing
from portal.accounts.ownership import lasting_student_of, student_of
from portal.pieces.views import piece_or_404


@never_cache
@require_safe
def ready(request: HttpRequest, slug: str) -> HttpResponse:
    """Show whether the student is ready for a piece, and a path to it.

    A path that is being changed lives in the address, until it is saved.
    """
    goal, student = piece_or_404(slug), student_of(request)
    standing = Standing.of(student)
    if standing.level is None:
        return redirect(reverse("start", query={"next": request.get_full_path()}))
    answer = readiness(standing, goal)
    context: dict[str, object] = {"goal": goal, "answer": answer}
    if not answer:
        context["is_arranged"] = arrangements_by_level(goal).exists()
    else:
        saved = SavedPath.objects.filter(student=student, goal=goal).first()
        kept = steps_of(saved) if saved else None
        steps = (
            pieces_at(request.GET.getlist("step")[:MOST_STEPS])
            or kept
            or find_path(standing, answer)
        )
        passed = pieces_at(request.GET.getlist("passed"))
        if swapped := next((step for step in steps if step.slug == request.GET.get("swap")), None):
            steps = swap_step(standing, answer, steps, swapped, passed)
            if swapped in steps:
                messages.info(request, "The catalogue has no other piece for that step.")
            passed.append(swapped)
        states = {entry.piece_id: entry for entry in standing.entries.filter(piece__in=steps)}
        context |= {
            "gaps": [SKILLS[skill].lower() for skill in answer.gaps],
            "steps": [(step, states.get(step.piece.pk)) for step in explain_path(answer, steps)],
            "passed": passed,
            "saved": saved,
            "is_saved": steps == kept,
            "span": standing.student.span,
        }
    return render(request, "paths/ready.html", context)


@require_POST
def save(request: HttpRequest, slug: str) -> HttpResponse:
    goal = piece_or_404(slug)
    save_path(
        lasting_student_of(request), goal, pieces_at(request.POST.getlist("step")[:MOST_STEPS])
    )
    messages.info(request, "The path is saved with your repertoire.")
    return redirect("ready", goal.slug)


@require_POST
def forget(request: HttpRequest, id: int) -> HttpResponse:
    get_object_or_404(SavedPath, pk=id, student=student_of(request)).delete()
    return redirect("repertoire")
