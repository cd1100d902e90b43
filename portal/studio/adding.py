"""Adding pupils: one by name, or a whole list after a look at how it was understood."""

from datetime import date

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from catalog.accounts.models import User
from catalog.books.models import Book
from catalog.pieces.boards import BOARDS
from catalog.studio.pupils import Details, add_pupil
from catalog.studio.roster import Line, enrol, namesakes_of, read_roster
from inference.errors import UnusableInput
from portal.accounts.signed_in import for_members
from portal.boards.choice import board_of
from portal.going_back import refusal_as_message
from portal.studio.forms import NameForm, RosterForm

_SALT = "pupils"


@for_members
def add(request: HttpRequest, user: User) -> HttpResponse:
    """Adds a pupil by name. If there is one of that name, it asks first."""
    form, namesakes = NameForm(request.POST or None), []
    if form.is_valid():
        name = form.cleaned_data["name"]
        namesakes = [] if "another" in request.POST else namesakes_of(user, name)
        if not namesakes:
            with refusal_as_message(request):
                pupil = add_pupil(user, name)
                messages.info(request, f"{pupil} is added.")
                return redirect(pupil)
    return render(request, "studio/add.html", {"form": form, "namesakes": namesakes})


@for_members
def roster(request: HttpRequest, user: User) -> HttpResponse:
    board = board_of(request)
    form = RosterForm(
        request.POST or None, request.FILES or None, initial={"board": board and board.key}
    )
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        try:
            lines = read_roster(
                user,
                form.content(),
                board=BOARDS.get(form.cleaned_data["board"]),
                is_day_first=form.cleaned_data["dates"] != "month",
            )
        except UnusableInput as error:
            form.add_error(None, str(error))
        else:
            context |= {
                "lines": lines,
                "new": sum(line.is_new for line in lines),
                "completed": sum(bool(line.completed) for line in lines),
                "listed": _packed(lines),
            }
    return render(request, "studio/roster.html", context)


@require_POST
@for_members
def enrol_listed(request: HttpRequest, user: User) -> HttpResponse:
    with refusal_as_message(request):
        lines = enrol(user, _unpacked(request.POST.get("listed", "")))
        new = sum(line.is_new for line in lines)
        known = f" You had the other {len(lines) - new} already." if new < len(lines) else ""
        messages.info(request, f"{new} pupil{pluralize(new, ' is,s are')} added.{known}")
        return redirect("pupils")
    return redirect("pupils-list")


def _packed(lines: list[Line]) -> str:
    """What was understood travels in the page, so that the list itself is never stored."""
    listed = (line.details for line in lines if not line.is_left_out)
    rows = [(e.name, e.grade, e.book and e.book.pk, str(e.exam_date or "")) for e in listed]
    return signing.dumps(rows, salt=_SALT, compress=True)


def _unpacked(packed: str) -> list[Details]:
    try:
        rows = signing.loads(packed, salt=_SALT)
    except signing.BadSignature as error:
        raise UnusableInput("Nobody was added. Paste the list again.") from error
    books = Book.objects.in_bulk({book for _, _, book, _ in rows if book})
    return [
        Details(name, grade, books.get(book), date.fromisoformat(day) if day else None)
        for name, grade, book, day in rows
    ]
