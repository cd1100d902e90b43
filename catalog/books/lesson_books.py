"""Which of a method's books is the course itself. The others at its level are supplements."""

import re

from catalog.books.models import Book
from catalog.books.queries import books_at
from catalog.pieces.boards import Board, Grade

_OF_A_COURSE = re.compile(r"\b(Lessons?|All-in-One)\b")


def is_a_lesson_book(book: Book) -> bool:
    if book.kind != Book.Kind.METHOD:
        return False
    is_the_method = book.ladder and book.rung and book.title == _plain_title(book.ladder, book.rung)
    return bool(is_the_method or _OF_A_COURSE.search(book.title))


def lesson_book_at(method: Board, grade: Grade) -> Book | None:
    return next(filter(is_a_lesson_book, Book.objects.filter(books_at(method, grade))), None)


def lesson_book_in_words(method: Board, grade: Grade) -> str:
    """Names one that the catalogue lacks."""
    return f"{_plain_title(method, grade)} (lesson book)"


def _plain_title(method: Board, grade: Grade) -> str:
    return f"{method.full_name}, {grade.name}"
