from datetime import date
from uuid import uuid4

import pytest

from catalog.models import Piece, RepertoireEntry, Student
from catalog.students.repertoire import hand_over_repertoire, mark_piece, state_level, student_for
from catalog.students.standing import Standing, level_shown
from tests.factories import make_piece, make_user


@pytest.mark.parametrize(
    ("stated", "played", "level"),
    [
        (None, [], None),
        (None, [(3, "want", "")], None),
        (None, [(1, "learned", ""), (4, "learned", ""), (5, "learned", ""), (6, "learned", "")], 5),
        (6, [(2, "learned", "easy"), (3, "learned", "")], 6),
        (4, [(5, "learned", "easy")] * 3, 6),
        (5, [(5, "learning", "hard"), (4, "learned", "hard")], 4),
        (5, [(9, "learning", "hard")], 5),
        (2, [(10, "learning", "")], pytest.approx(7 / 3)),
        (8, [(1, "learned", "hard")], 8),
        (None, [(0, "learned", "hard")], 0),
        (None, [(10, "learned", "easy")], 10),
    ],
)
def test_a_level_is_that_of_the_best_few_pieces_less_what_was_too_hard(stated, played, level):
    entries = [
        RepertoireEntry(piece=Piece(level=n), status=status, feel=feel)
        for n, status, feel in played
    ]
    assert level_shown(entries, stated) == level


def test_a_grade_stated_later_outweighs_harder_pieces_until_they_are_marked_again(db):
    student, hard = student_for(uuid4()), make_piece(published_level=9)
    mark_piece(student, hard, "learned")
    state_level(student, 3)
    assert Standing.of(student).level == 3
    mark_piece(student, hard, "learned")
    assert Standing.of(student).level == 5


def test_progress_and_skills_follow_the_pieces_learned(db):
    student = student_for(uuid4())
    for month, level in ((3, 4), (1, 2)):
        mark_piece(
            student, make_piece(published_level=level), "learned", since=date(2026, month, 1)
        )
    Piece.objects.filter(level=4).update(skills=["leaps"])
    standing = Standing.of(student)
    assert [level for _, level in standing.progress] == [2, 3]
    assert [skill for skill, piece in standing.skills_met.items() if piece] == ["leaps"]


def test_a_visitors_repertoire_joins_the_account_and_the_accounts_word_stands(db):
    visitor, user, (one, two) = uuid4(), make_user(), (make_piece(), make_piece())
    mark_piece(student_for(user), one, "learned")
    for piece in (one, two):
        mark_piece(student_for(visitor), piece, "want")
    hand_over_repertoire(visitor, user)
    assert dict(Student.objects.get().repertoire.values_list("piece", "status")) == {
        one.pk: "learned",
        two.pk: "want",
    }
