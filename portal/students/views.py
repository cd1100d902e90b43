from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils.text import capfirst
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from catalog.analyses.skills import SKILLS
from catalog.books.models import Book
from catalog.pieces.visibility import public_composers
from catalog.students.models import RepertoireEntry, Student
from catalog.students.repertoire import (
    Status,
    state_grade,
    state_level,
)
from catalog.students.standing import SHELVES, Standing
from catalog.students.tastes import TASTES, own_book, state_tastes
from catalog.studio.pupils import set_grade
from portal.accounts.ownership import lasting_student_of, pupil_of, student_of, student_url
from portal.boards.choice import board_of, remember_board
from portal.going_back import go_back
from portal.pieces.ticks import chosen_pieces, untick
from portal.pieces.views import visible_piece
from portal.students.forms import MarkForm, PreferencesForm, StartForm, TastesForm
from portal.students.marking import forget_in_record, mark_all_in_record, mark_in_record

PAGE_SIZE = 50


@never_cache
def start(request: HttpRequest) -> HttpResponse:
    form = StartForm(board_of(request), request.POST or None)
    if pupil := pupil_of(request):
        form.fields["grade"].label = "The grade that they play at"
    known = student_of(request)
    tastes = TastesForm(request.POST or None, known or Student())
    if not (form.is_valid() and tastes.is_valid()):
        context = {"form": form, "tastes": tastes, "student": known}
        return render(request, "students/start.html", context)
    student, response = lasting_student_of(request), go_back(request, student_url(request, "next"))
    if request.POST.keys() & TASTES:
        state_tastes(student, tastes.cleaned_data)
    grade = form.cleaned_data["grade"]
    if grade and pupil:
        set_grade(pupil, grade)
    elif grade:
        state_grade(student, grade)
        if not (board_of(request) or student.board_chosen) and not grade.startswith("own:"):
            remember_board(request, response, grade.partition(":")[0])
    for piece in form.played:
        mark_in_record(request, piece, Status.LEARNED)
        messages.info(request, f"Noted as learned: {piece.composer.surname}, {piece}.")
    return response


@require_POST
def clear_grade(request: HttpRequest) -> HttpResponse:
    student = student_of(request)
    if student and student.stated_level is not None:
        if pupil := pupil_of(request):
            set_grade(pupil, "")
        else:
            state_level(student, None)
        shown = "Their pieces show their level" if pupil else "Your pieces show your level"
        messages.info(request, f"The grade that you gave is cleared. {shown}.")
    return redirect(student_url(request, "repertoire"))


@never_cache
@require_safe
def repertoire(request: HttpRequest) -> HttpResponse:
    standing = Standing.of(student_of(request))
    sizes = standing.shelf_sizes
    shelf = request.GET["status"] if request.GET.get("status") in sizes else ""
    context = {
        "standing": standing,
        "shelf": shelf,
        "shelves": [(each, sizes[each]) for each in SHELVES if each in sizes],
        "page": Paginator(standing.shelved(shelf), PAGE_SIZE).get_page(request.GET.get("page")),
        "skills": [(skill, SKILLS[skill], piece) for skill, piece in standing.skills_met.items()],
        "paths": standing.student.paths.filter(goal__merged_into=None).select_related(
            "goal__composer"
        )
        if standing.student.pk
        else [],
        "statuses": Status.choices,
        "feels": RepertoireEntry.Feel.choices,
    }
    return render(request, "students/repertoire.html", context)


@require_POST
def mark(request: HttpRequest, slug: str) -> HttpResponse:
    """Mark a piece. An empty status takes it out of the repertoire."""
    piece, form = visible_piece(request, slug), MarkForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(str(error[0]) for error in form.errors.values()))
    elif status := form.cleaned_data["status"]:
        feel = form.cleaned_data["feel"] if "feel" in request.POST else None
        mark_in_record(request, piece, status, feel, form.cleaned_data["since"])
        how = ", but too hard" if feel == RepertoireEntry.Feel.HARD else ""
        messages.info(request, f"{piece}: {_said(request, Status(status))}{how}.")
    else:
        forget_in_record(request, piece)
        messages.info(request, f"{piece} is no longer in {_whose(request)} repertoire.")
    return go_back(request, student_url(request, "piece", piece.slug))


def mark_several(request: HttpRequest) -> HttpResponse:
    pieces = chosen_pieces(request)
    if request.POST.get("status") not in Status.values:
        return render(request, "students/add.html", {"pieces": pieces, "statuses": Status.choices})
    status = Status(request.POST["status"])
    mark_all_in_record(request, pieces, status)
    messages.info(request, f"{len(pieces)} piece{pluralize(pieces)}: {_said(request, status)}.")
    return untick(request, redirect(student_url(request, "repertoire")), pieces)


@never_cache
def preferences(request: HttpRequest) -> HttpResponse:
    is_post = request.method == "POST"
    student = lasting_student_of(request) if is_post else student_of(request) or Student()
    form = PreferencesForm(request.POST if is_post else None, student, request.GET.get("book", ""))
    if form.is_valid():
        form.save()
        search = form.next_search
        return redirect(request.path + search if search else student_url(request, "next"))
    return render(request, "students/preferences.html", {"form": form})


@require_POST
def exclude(request: HttpRequest, key: str) -> HttpResponse:
    composer = get_object_or_404(public_composers(), key=key)
    lasting_student_of(request).excluded.add(composer)
    messages.info(
        request,
        f"{capfirst(_whose(request))} next pieces will have no {composer.surname}. "
        "Undo this under “Hands and tastes”.",
    )
    return go_back(request, student_url(request, "next"))


@require_POST
def own(request: HttpRequest, key: str) -> HttpResponse:
    book, owns = get_object_or_404(Book, key=key), request.POST.get("owns") != "no"
    own_book(lasting_student_of(request), book, owns=owns)
    messages.info(
        request, f"{book} is {'now' if owns else 'no longer'} among {_whose(request)} books."
    )
    return go_back(request, book.get_absolute_url())


def _whose(request: HttpRequest) -> str:
    return f"{pupil}’s" if (pupil := pupil_of(request)) else "your"


def _said(request: HttpRequest, status: RepertoireEntry.Status) -> str:
    """A status in a message, which names the record if it is a pupil's."""
    if not (pupil := pupil_of(request)):
        return status.label.lower()
    if status == Status.REFUSED:
        return f"not for {pupil}"
    return f"{status.label.lower()}, in {pupil}’s record"
