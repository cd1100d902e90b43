from datetime import date
from uuid import uuid4

import pytest

from catalog.models import Piece
from catalog.paths.readiness import readiness
from catalog.recommendations.for_student import advice_for_student
from catalog.students import standing as module
from catalog.students.repertoire import mark_piece, state_level, student_for
from catalog.students.standing import Standing
from tests.factories import make_piece


@pytest.fixture
def student(db):
    return student_for(uuid4())


def test_a_grade_outweighs_harder_pieces_until_they_are_marked_again_or_it_is_cleared(student):
    pieces = [make_piece(published_level=level) for level in (9, 7)]
    for piece in pieces:
        mark_piece(student, piece, "learned")
    state_level(student, 3)
    assert Standing(student).level == 3
    state_level(student, None)
    assert Standing(student).level == 9
    state_level(student, 3)
    for piece in pieces:
        mark_piece(student, piece, "learned")
    assert Standing(student).level == 7


def test_a_grade_outweighs_what_was_too_hard_even_once_that_is_finished(student):
    pieces = [make_piece(published_level=4) for _ in range(2)]
    for piece in pieces:
        mark_piece(student, piece, "learning", "hard")
    state_level(student, 5)
    for piece in pieces:
        mark_piece(student, piece, "learned")
    assert Standing(student).level == 5


def test_progress_and_skills_follow_the_pieces_mastered(student, monkeypatch):
    for month, level, feel in ((3, 4, ""), (1, 2, ""), (4, 0, ""), (5, 9, "hard")):
        piece = make_piece(published_level=level)
        mark_piece(student, piece, "learned", feel, date(2026, month, 1))
    Piece.objects.filter(level=4).update(skills=["leaps"])
    Piece.objects.filter(level=9).update(skills=["speed"])
    standing = Standing(student)
    assert [level for _, level in standing.progress] == [2, 4, 4]
    assert [skill for skill, piece in standing.skills_met.items() if piece] == ["leaps"]
    monkeypatch.setattr(module, "MOST_IN_PROGRESS", 1)
    assert [(entry.piece.level, level) for entry, level in Standing(student).progress] == [(0, 4)]


@pytest.mark.parametrize("status", ["want", "learning", "learned", "refused"])
@pytest.mark.parametrize("different", [False, True])
def test_a_piece_that_was_too_hard_changes_no_pick(student, status, different):
    ballade = make_piece("Ballade", "Frédéric Chopin", angle=0, published_level=10, era="Romantic")
    make_piece("Minuet", angle=90, published_level=3)
    make_piece("Waltz", "Frédéric Chopin", angle=1, published_level=3, era="Romantic")
    before = advice_for_student(Standing(student), 2, different=different, limit=1).picks
    mark_piece(student, ballade, "learning", "hard")
    mark_piece(student, ballade, status)
    assert advice_for_student(Standing(student), 2, different=different, limit=1).picks == before


def test_a_piece_that_was_too_hard_has_met_no_skill_and_they_are_not_ready_for_it(student):
    for angle in range(5):
        make_piece(angle=angle, published_level=5, measures={"leaps_left": angle})
    goal, tried = (make_piece(angle=9, published_level=5) for _ in range(2))
    state_level(student, 5)
    mark_piece(student, tried, "learned", "hard")
    assert readiness(Standing(student), goal).gaps == ["leaps"]
    assert readiness(Standing(student), tried).verdict == "Not yet"
    mark_piece(student, tried, "learned", "right")
    assert readiness(Standing(student), goal).verdict == "Yes"


def test_no_pick_is_a_known_piece_nor_its_whole_nor_its_part(student):
    sonata, suite, other = (make_piece(title, published_level=3) for title in "ABC")
    movement, _ = (make_piece(parent=work, published_level=3) for work in (sonata, suite))
    for piece in (movement, suite):
        mark_piece(student, piece, "want")
    assert [each.piece for each in advice_for_student(Standing(student), 2).picks] == [other]
