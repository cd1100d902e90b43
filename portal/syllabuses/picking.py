"""Picking a programme on a grade's page."""

from dataclasses import dataclass
from typing import Self

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog.accounts.models import User
from catalog.curricula.editing import MOST_ITEMS
from catalog.curricula.models import Curriculum
from catalog.curricula.picking import make_programme, pick_again
from catalog.curricula.plan import Plan
from catalog.pieces.queries import pieces_with_ids
from catalog.syllabuses.exams import Exam, exam_with_key
from portal.accounts.ownership import user_of
from portal.curricula.access import own_curriculum
from portal.going_back import go_back, refusal_as_message
from portal.templatetags.syllabuses import lists_url


@dataclass(frozen=True)
class Picks:
    """What is ticked when a grade's page opens."""

    ids: set[int]
    exam: Exam | None
    curriculum: Curriculum | None = None

    @classmethod
    def asked_for(cls, request: HttpRequest) -> Self:
        """Those of the programme that is being changed, or else those in the address."""
        user, query = user_of(request), request.GET
        if user and (curriculum := _curriculum_in(query, user)):
            ids = {item.piece_id for item in Plan.of(curriculum).programme if item.piece_id}
            return cls(ids, exam_with_key(curriculum.programme), curriculum)
        return cls(set(_ids(query, "pick")), exam_with_key(query.get("exam", "")))


@require_POST
def pick(request: HttpRequest) -> HttpResponse:
    """Makes or changes a programme. A visitor signs in first, and finds their picks ticked."""
    form, user = request.POST, user_of(request)
    if not (exam := exam_with_key(form.get("exam", ""))):
        messages.error(request, "Gradus no longer has this exam’s lists, so nothing was saved.")
        return redirect("syllabuses")
    if not user:
        messages.info(request, "A programme needs an account. Your picks will be waiting.")
        kept = {"exam": exam.key, "pick": _ids(form, "pick")}
        return redirect_to_login(lists_url(exam.edition, exam.grade.code, **kept))
    curriculum, picked = _curriculum_in(form, user), pieces_with_ids(_ids(form, "pick"))
    with refusal_as_message(request):
        if curriculum:
            pick_again(curriculum, exam, pieces_with_ids(_ids(form, "was")), picked)
            return redirect(curriculum)
        if picked:
            return redirect(make_programme(user, exam, picked))
        messages.info(request, "Tick the pieces of the programme first.")
    return go_back(request, "syllabuses")


def _curriculum_in(given: QueryDict, user: User) -> Curriculum | None:
    try:
        id = forms.UUIDField(required=False).clean(given.get("curriculum"))
    except forms.ValidationError as error:
        raise Http404 from error
    return own_curriculum(user, id) if id else None


def _ids(given: QueryDict, name: str) -> list[int]:
    values = given.getlist(name)[:MOST_ITEMS]
    if not all(each.isascii() and each.isdigit() and len(each) < 19 for each in values):
        raise BadRequest
    return list(dict.fromkeys(map(int, values)))
