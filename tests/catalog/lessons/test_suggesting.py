import pytest

from catalog.curricula.editing import create_curriculum
from catalog.lessons.suggesting import offers_for
from catalog.models import Item, Unit
from catalog.students.repertoire import mark_piece, state_level
from tests.factories import make_book, make_piece, make_pupil, put_in_book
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
