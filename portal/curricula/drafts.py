"""Drafting a curriculum, for anyone or for one of the teacher's pupils."""

import math
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from catalog.accounts.models import User
from catalog.books.models import Book
from catalog.books.queries import contents_of
from catalog.curricula.drafting.draft import draft_curriculum
from catalog.pieces.boards import OWN_LIST
from catalog.pieces.conversion import grade_with_board
from catalog.students.repertoire import Status
from catalog.students.standing import Standing
from catalog.studio.models import Pupil
from catalog.syllabuses.exams import exams_to_plan
from portal.accounts.signed_in import for_members
from portal.boards.choice import board_of
from portal.curricula.draft_form import MOST_WEEKS, DraftForm, step_of
from portal.students.forms import level_of
from portal.studio.access import pupil_or_404


@for_members
def draft(request: HttpRequest, user: User, id: int | None = None) -> HttpResponse:
    """With a pupil's id, the form is filled from their record, and the draft is assigned."""
    pupil = None if id is None else pupil_or_404(user, id)
    standing = Standing.of(pupil.student if pupil else None)
    initial = _from_the_record(pupil, standing) if pupil else {}
    form = DraftForm(request.POST or None, board_of(request), standing, **initial)
    if not form.is_valid():
        return render(request, "curricula/draft.html", {"form": form, "pupil": pupil})
    with transaction.atomic():
        drafted = draft_curriculum(user, form.title_or_default(), form.brief(), standing.student)
        if pupil:
            pupil.assignments.create(curriculum=drafted)
    whose = f", assigned to {pupil}" if pupil else ""
    told = f"Here is a draft{whose}. Lock the pieces that you like, and replace the others."
    messages.info(request, told)
    return redirect(drafted)


def _from_the_record(pupil: Pupil, standing: Standing) -> dict[str, Any]:
    grade, level = pupil.grade and step_of(pupil.grade), standing.level
    is_there = grade and level in (None, level_of(grade))
    start = grade if is_there else "" if level is None else f"{OWN_LIST.key}:{level}"
    initial: dict[str, Any] = {"level_from": start, "book": pupil.book.title if pupil.book else ""}
    if pupil.book:
        initial["begun"] = _quarters_done(pupil.book, standing) * 25
    days = (pupil.exam_date - timezone.localdate()).days if pupil.exam_date else 0
    if days > 0 and grade:
        board, own = grade_with_board(grade)
        exams = (exam for group in exams_to_plan().values() for exam in group)
        fitting = (each.key for each in exams if (each.board, each.grade) == (board, own))
        initial |= {"exam": next(fitting, ""), "weeks": min(math.ceil(days / 7), MOST_WEEKS)}
    return initial


def _quarters_done(book: Book, standing: Standing) -> int:
    """Judged by the last of its pieces that they have learned, where its order is known."""
    in_order = [entry.piece_id for entry in contents_of(book) if entry.has_a_place]
    learned = set(standing.entries.filter(status=Status.LEARNED).values_list("piece", flat=True))
    last = max((n for n, piece in enumerate(in_order, 1) if piece in learned), default=0)
    return min(4 * last // max(len(in_order), 1), 3)
