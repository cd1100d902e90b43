from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from catalog.books.models import Book
from catalog.books.queries import (
    books_named,
    books_with_sizes,
    contents_of,
    neighbours_of,
    shelves_of,
)
from catalog.search.query import MAX_QUERY_LENGTH
from catalog.students.standing import Standing
from portal.accounts.ownership import student_of

PAGE_SIZE = 60
ON_A_SHELF = ~Q(board="") & ~Q(kind=Book.Kind.ALBUM)


@require_safe
def books(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")[:MAX_QUERY_LENGTH].strip()
    found = books_with_sizes().filter(books_named(query))
    page = Paginator(found.exclude(ON_A_SHELF), PAGE_SIZE).get_page(request.GET.get("page"))
    shelves = shelves_of(found.filter(ON_A_SHELF)) if page.number == 1 else []
    context = {
        "query": query,
        "methods": [shelf for shelf in shelves if shelf.ladder.is_method],
        "exams": [shelf for shelf in shelves if not shelf.ladder.is_method],
        "page": page,
    }
    return render(request, "books/books.html", context)


@require_safe
def book(request: HttpRequest, key: str) -> HttpResponse:
    book = get_object_or_404(Book, key=key)
    entries = list(contents_of(book))
    placed = [each for each in entries if each.has_a_place]
    previous, following = neighbours_of(book)
    arrangers = {each.piece.arranger for each in entries if each.piece.is_arrangement}
    context = {
        "book": book,
        "is_owned": book in Standing.of(student_of(request)).books,
        "sole_arranger": arrangers.pop() if len(arrangers) == 1 else "",
        "size": len(entries),
        "placed": placed,
        "unplaced": entries[len(placed) :],
        "previous": previous,
        "following": following,
    }
    return render(request, "books/book.html", context)
