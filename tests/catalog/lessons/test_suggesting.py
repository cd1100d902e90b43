from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.curricula.editing import create_curriculum
from catalog.curricula.slots import Purpose, Slot
from catalog.lessons.suggesting import offers_for
from catalog.models import Item, Unit
from catalog.students.repertoire import mark_piece, state_level
from tests.factories import (
    make_book,
    make_piece,
    make_pupil,
    make_syllabus,
    put_in_book,
    put_on_list,
)
from tests.lessons import aside, learned, teach

pytestmark = pytest.mark.django_db


def offered(pupil):
    return [(line.name, reason) for line, reason in offers_for(pupil)]


def test_what_is_planned_comes_first_and_moves_on_with_the_lessons():
    pupil = make_pupil(book=make_book())
    begun, planned, step, goal, *pages = map(make_piece, "ABCDEFG")
    mark_piece(pupil.student, begun, "learning")
    items = [Item(piece=planned), Item(title="Scales in thirds")]
    term = create_curriculum(pupil.teacher, "Term", [(Unit(title="One"), items)])
    pupil.assignments.create(curriculum=term)
    for page, piece in enumerate(pages, 4):
        put_in_book(piece, pupil.book, page=page)
    pupil.student.paths.create(goal=goal, steps=[step.pk])
    assert offered(pupil) == [
        ("Haydn, A", "Already being learned."),
        ("Haydn, B", "Next in “Term”."),
        ("Haydn, E", "Next in First Album, on page 4."),
        ("Haydn, C", "The next step towards D."),
    ]
    teach(pupil, 3, begun, aside(planned), pages[1], learned(step))
    assert offered(pupil) == [
        ("Scales in thirds", "Next in “Term”."),
        ("Haydn, G", "Next in First Album, on page 6."),
        ("Haydn, D", "The goal of their path."),
    ]


def test_with_no_plan_pieces_at_their_level_and_just_above_are_offered_with_reasons():
    pupil = make_pupil()
    level, above, _ = (make_piece(f"Level {n}", f"Ada {n}", published_level=n) for n in (2, 3, 9))
    assert offered(pupil) == []
    state_level(pupil.student, 2)
    offers = [(line.piece, bool(reason)) for line, reason in offers_for(pupil)]
    assert offers == [(level, True), (above, True)]
    pupil.exam_date = timezone.localdate()
    assert [line.piece for line, _ in offers_for(pupil)] == [level]


def test_a_pupil_in_a_method_is_offered_its_lesson_book_until_it_is_set():
    [(book, _)] = offers_for(pupil := make_pupil(grade="faber:primer"))
    assert (book.name, book.is_a_book) == ("Faber Piano Adventures, Primer (lesson book)", True)
    teach(pupil, 3, book)
    assert offered(pupil) == []


def test_a_curriculum_offers_its_books_in_turn_and_not_how_far_to_get_in_them():
    pupil, first, second = make_pupil(), make_book("Book 1"), make_book("Book 2")
    items = [
        Slot(Purpose.BOOK, 0).item(None, "", book, title=f"{book}: on to about 30% of the way")
        for book in (first, first, second)
    ]
    items.append(Item(piece=make_piece()))
    term = create_curriculum(pupil.teacher, "Term", [(Unit(title="One"), items)])
    pupil.assignments.create(curriculum=term)
    book = offers_for(pupil)[0].line
    assert list(dict(offered(pupil))) == ["Book 1", "Haydn, Minuet"]
    teach(pupil, 3, book)
    assert list(dict(offered(pupil))) == ["Haydn, Minuet"]
    teach(pupil, 10, learned(book))
    assert list(dict(offered(pupil))) == ["Book 2", "Haydn, Minuet"]


def test_a_candidate_is_offered_a_piece_of_each_list_that_they_lack():
    day = timezone.localdate() + timedelta(days=70)
    rules = [{"grades": ["3"], "pieces": ["A", "B"]}]
    syllabus = make_syllabus(edition="2020", rules=rules)
    a1, a2, b1 = (put_on_list(make_piece(n), syllabus, "3", n[0]) for n in ("A1", "A2", "B1"))
    pupil = make_pupil(grade="abrsm:3", exam_date=day)

    def for_the_exam():
        return {line.piece: why for line, why in offers_for(pupil) if "their exam" in why}

    assert for_the_exam() == {
        a1: "For their exam: List A of ABRSM 2020, Grade 3.",
        b1: "For their exam: List B of ABRSM 2020, Grade 3.",
    }
    teach(pupil, 3, aside(a1), b1)
    assert list(for_the_exam()) == [a2]
    syllabus.ends = day - timedelta(days=1)
    syllabus.save()
    assert "Check that this edition holds" in for_the_exam()[a2]
    pupil.exam_date = None
    assert for_the_exam() == {}
