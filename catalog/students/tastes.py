"""Changing what a student says of their hands, their tastes and their books."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from catalog.books.models import Book
from catalog.students.models import Student

TASTES = ("styles", "moods", "audience")
_SETS = ("books", "excluded")


@transaction.atomic
def state_tastes(student: Student, said: Mapping[str, Any]) -> None:
    """Stores the fields that are given, and notes when the span or a taste last changed."""
    stored = Student.objects.select_for_update().get(pk=student.pk)
    changed = {}
    for name, value in said.items():
        if name in _SETS:
            getattr(student, name).set(value)
        elif value != getattr(stored, name):
            changed[name] = value
    if "span" in changed:
        changed["span_given"] = timezone.now()
    if changed.keys() & TASTES:
        changed["tastes_given"] = timezone.now()
    Student.objects.filter(pk=student.pk).update(**changed, changed=timezone.now())
    student.refresh_from_db()


def own_book(student: Student, book: Book, *, owns: bool = True) -> None:
    if owns:
        student.books.add(book)
    else:
        student.books.remove(book)
