"""Reading curricula, and making new ones."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, Min, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from catalog.accounts.models import User
from catalog.analyses.skills import SKILLS
from catalog.curricula.check import Check
from catalog.curricula.editing import copy_curriculum, create_curriculum
from catalog.curricula.models import Curriculum
from catalog.curricula.picking import make_programme
from catalog.curricula.plan import Plan
from catalog.curricula.programmes import (
    RECITAL,
    check_programme,
    programme_name,
    programmes_to_plan,
)
from catalog.curricula.sharing import is_own_or_assigned, readable_by
from catalog.curricula.sheets import curriculum_rows
from catalog.curricula.sources import Sources
from catalog.hiding import shown
from catalog.lists.preview import surviving
from catalog.syllabuses.exams import exam_with_key
from portal.accounts.ownership import user_of
from portal.accounts.signed_in import for_members
from portal.downloads import sheet_response
from portal.pieces.forms import BrowseForm


@never_cache
@require_safe
def teach(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    context = {
        "curricula": user and _summarised(user.curricula.all()),
        "programmes": programmes_to_plan(),
    }
    return render(request, "curricula/teach.html", context)


@require_safe
def published(request: HttpRequest) -> HttpResponse:
    page = Paginator(_summarised(readable_by(None)), 25).get_page(request.GET.get("page"))
    return render(request, "curricula/published.html", {"page": page})


@require_POST
@for_members
def create(request: HttpRequest, user: User) -> HttpResponse:
    programme = request.POST.get("programme", "")
    if programme == RECITAL:
        return redirect(create_curriculum(user, "Recital", programme=programme))
    if exam := exam_with_key(programme):
        return redirect(make_programme(user, exam, []))
    title = request.POST.get("title", "").replace("\0", "").strip()
    return redirect(create_curriculum(user, title or "New curriculum"))


@never_cache
@require_safe
def show(request: HttpRequest, id: UUID | None = None, token: str = "") -> HttpResponse:
    curriculum = _readable(request, id, token)
    plan, exam = Plan.as_read_by(user_of(request), curriculum), exam_with_key(curriculum.programme)
    is_theirs = bool(token) or is_own_or_assigned(curriculum, user_of(request))
    context = {
        "curriculum": curriculum,
        "plan": plan,
        "check": Check(plan),
        "sources": Sources.of(plan, for_the_pupil=is_theirs),
        "skills": SKILLS,
        "programme": str(exam or programme_name(curriculum.programme)),
        "exam": exam,
        "findings": check_programme(plan, exam),
    }
    if curriculum.owner_id != request.user.pk or token:
        return render(request, "curricula/read.html", context)
    search = BrowseForm({"q": request.GET.get("q", "")}).browse()
    doubted = {pk for item in plan.items for pk in item.candidates}
    context |= {
        "search": search,
        "found": search.with_arrangements[:6] if search and search.query else [],
        "candidates": surviving(doubted),
    }
    return render(request, "curricula/edit.html", context)


@never_cache
@require_safe
def export(
    request: HttpRequest, kind: str, id: UUID | None = None, token: str = ""
) -> HttpResponseBase:
    curriculum = _readable(request, id, token)
    plan = Plan.as_read_by(user_of(request), curriculum)
    return sheet_response(curriculum_rows(plan), curriculum.title, kind)


@require_POST
@for_members
def copy(request: HttpRequest, user: User, id: UUID | None = None, token: str = "") -> HttpResponse:
    made = copy_curriculum(_readable(request, id, token), user)
    messages.info(request, "This is your own copy.")
    return redirect(made)


def _readable(request: HttpRequest, id: UUID | None, token: str) -> Curriculum:
    if token:
        return get_object_or_404(shown(Curriculum.objects.all()), share_token=token)
    return get_object_or_404(readable_by(user_of(request)), pk=id)


def _summarised(curricula: QuerySet[Curriculum]) -> QuerySet[Curriculum]:
    present = Q(units__removed=None, units__items__removed=None)
    return (
        curricula.select_related("owner")
        .annotate(
            size=Count("units__items", filter=present),
            lowest=Min("units__items__piece__level", filter=present),
            highest=Max("units__items__piece__level", filter=present),
        )
        .order_by("-changed")
    )
