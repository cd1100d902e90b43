"""Changing the record that a request is about: the asker's own, or their pupil's."""

from datetime import date

from django.http import HttpRequest

from catalog.pieces.models import Piece
from catalog.students.repertoire import forget_piece, mark_piece, mark_pieces
from catalog.studio.marking import forget_for_pupil, mark_for_pupil, mark_for_pupils
from portal.accounts.ownership import lasting_student_of, pupil_of


def mark_in_record(
    request: HttpRequest,
    piece: Piece,
    status: str,
    feel: str | None = None,
    since: date | None = None,
) -> None:
    if pupil := pupil_of(request):
        mark_for_pupil(pupil, piece, status, feel, since)
    else:
        mark_piece(lasting_student_of(request), piece, status, feel, since)


def mark_all_in_record(request: HttpRequest, pieces: list[Piece], status: str) -> None:
    if pupil := pupil_of(request):
        mark_for_pupils([pupil], pieces, status)
    else:
        mark_pieces(lasting_student_of(request), pieces, status)


def forget_in_record(request: HttpRequest, piece: Piece) -> None:
    if pupil := pupil_of(request):
        forget_for_pupil(pupil, piece)
    else:
        forget_piece(lasting_student_of(request), piece)
