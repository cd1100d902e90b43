"""The board in which a visitor reads levels. It is kept with their account, or in a cookie."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from catalog.accounts.models import User
from catalog.pieces.boards import BOARDS, Board
from catalog.students.repertoire import choose_board, student_for
from portal.accounts.ownership import lasting_student_of, pupil_of

COOKIE, COOKIE_SECONDS = "gradus_board", 400 * 24 * 3600


def board_of(request: HttpRequest) -> Board | None:
    if (pupil := pupil_of(request)) and pupil.student.board:
        return BOARDS.get(pupil.student.board)
    user = getattr(request, "user", None)  # an error page may be drawn before it is known
    key = request.COOKIES.get(COOKIE, "")
    if isinstance(user, User) and (user.board or (key and _has_chosen(user))):
        key = user.board
    return BOARDS.get(key)


def bring_board_along(request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Gives an account that has never chosen a board the one that this browser shows."""
    if (key := request.COOKIES.get(COOKIE)) in BOARDS and not _has_chosen(user):
        user.board = key
        choose_board(student_for(user), key)


def _has_chosen(user: User) -> bool:
    """Whether they have chosen a board. The plain scale is a choice too."""
    return bool(user.board or (hasattr(user, "student") and user.student.board_chosen))


def remember_board(request: HttpRequest, response: HttpResponse, key: str) -> HttpResponse:
    choose_board(lasting_student_of(request), key)
    if not pupil_of(request):
        response.set_cookie(COOKIE, key, COOKIE_SECONDS, samesite="Lax", httponly=True)
    return response


def my_board(request: HttpRequest) -> dict[str, Board | None]:
    """Give every template the reader's board."""
    return {"my_board": board_of(request)}
