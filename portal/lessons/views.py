"""A teacher's pages: writing up a lesson, the lessons so far, and the link for home."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from catalog.accounts.models import User
from catalog.browsing.browse import Browse
from catalog.lessons.home_links import renew_link, revoke_link
from catalog.lessons.models import Lesson
from catalog.lessons.reading import as_written, carried_over, current_work, lessons_of
from catalog.lessons.suggesting import offers_for
from catalog.lessons.writing import SavedAlready, delete_lesson, save_lesson
from catalog.pieces.boards import BOARDS
from catalog.search.query import MAX_QUERY_LENGTH
from catalog.studio.models import Pupil
from inference.errors import UnusableInput
from portal.accounts.signed_in import for_members
from portal.boards.choice import board_of
from portal.lessons.access import lesson_or_404
from portal.lessons.days import today_for
from portal.lessons.forms import DayField, LessonForm
from portal.studio.access import pupil_or_404

MOST_FOUND, LESSONS_A_PAGE = 8, 20


@require_http_methods(["GET", "HEAD", "POST"])
@for_members
def write(request: HttpRequest, user: User, id: int) -> HttpResponse:
    """Opens the lesson of `day`, or of today, or starts one. Only *Save* stores anything."""
    pupil = pupil_or_404(user, id)
    try:
        day = DayField().clean(request.GET.get("day") or today_for(request))
    except ValidationError as error:
        raise UnusableInput(error.messages[0]) from None
    before = lessons_of(pupil).filter(day__lt=day).first()
    context: dict[str, Any] = {"pupil": pupil, "day": day, "before": before}
    if request.method != "POST":
        lesson = lessons_of(pupil).filter(day=day).first()
        written = as_written(lesson) if lesson else carried_over(before, day)
        return _writing_page(
            request, LessonForm.opened(written, lesson, offers_for(pupil)), context
        )

    form = LessonForm.posted(request.POST, pupil)
    if "save" not in request.POST:
        return _writing_page(request, form, context | _search(form))
    if form.is_valid():
        mends, seen = form.cleaned_data["mends"], form.cleaned_data["seen"]
        try:
            lesson = save_lesson(pupil, form.written(), mends=mends, seen=seen)
        except SavedAlready as error:
            form.replace_next_time(error.lesson)
            context["rival"] = lessons_of(pupil).filter(pk=error.lesson.pk).first()
            return _writing_page(request, form, context, status=409)
        except UnusableInput as error:
            form.add_error(None, str(error))
        else:
            messages.info(request, _saved(lesson))
            return redirect(pupil)
    return _writing_page(request, form, context | {"is_refused": True}, status=400)


@require_safe
@for_members
def history(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil = pupil_or_404(user, id)
    page = Paginator(lessons_of(pupil), LESSONS_A_PAGE).get_page(request.GET.get("page"))
    context = {"pupil": pupil, "page": page, "today": today_for(request)}
    return render(request, "lessons/history.html", context)


@require_POST
@for_members
def delete(request: HttpRequest, user: User, id: int) -> HttpResponse:
    delete_lesson(lesson := lesson_or_404(user, id))
    latest = lesson.pupil.lessons.first()
    shown = f"the lesson of {latest}" if latest else "nothing yet"
    messages.info(request, f"The lesson of {lesson} is deleted. The link for home shows {shown}.")
    return redirect(lesson.pupil)


@require_POST
@for_members
def link(request: HttpRequest, user: User, id: int) -> HttpResponse:
    pupil = pupil_or_404(user, id)
    if "revoke" in request.POST:
        revoke_link(pupil)
        messages.info(request, "The link for home no longer works.")
    elif "renew" in request.POST:
        renew_link(pupil)
        messages.info(request, "Here is a new link to send home. No earlier one works.")
    return redirect(f"{pupil.get_absolute_url()}#home-link")


def _search(form: LessonForm) -> dict[str, Any]:
    query = (form["q"].value() or "").replace("\0", " ").strip()
    if len(query) > MAX_QUERY_LENGTH:
        form.add_error("q", f"A search has at most {MAX_QUERY_LENGTH} characters.")
        return {}
    search = Browse(query) if query else None
    found = list(search.with_arrangements[:MOST_FOUND]) if search else []
    set_already = [row.piece for row in form.rows if row.is_chosen and row.piece in found]
    form.show_found(found)
    return {"asked": search and search.asked, "found": found, "set_already": set_already}


def _writing_page(
    request: HttpRequest, form: LessonForm, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    pupil: Pupil = context["pupil"]
    day: date = context["day"]
    current = current_work([pupil]).get(pupil.pk, [])
    context |= {
        "form": form,
        "my_board": BOARDS.get(pupil.student.board) or board_of(request),
        "parts": form.parts,
        "today": today_for(request),
        "works": pupil.works.select_related("piece").in_bulk([row.work for row in form.rows]),
        "weeks": {each.work.pk: max((day - each.since).days // 7, 0) for each in current},
    }
    return render(request, "lessons/write.html", context, status=status)


def _saved(lesson: Lesson) -> str:
    if (latest := lesson.pupil.lessons.first()) == lesson:
        return f"The lesson of {lesson} is saved, and is now {lesson.pupil}’s week."
    return f"The lesson of {lesson} is saved. Home still sees the later one, of {latest}."
