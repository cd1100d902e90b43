import pytest

from catalog.changes.merging import merge, unmerge
from catalog.models import Piece
from catalog.paths.changing import add_step, remove_step, save_path, swap_step
from catalog.students.repertoire import forget_piece, state_level, student_for
from tests.paths import mark, outline_of, ready_for, romantic

pytestmark = pytest.mark.django_db


@pytest.fixture
def student(member):
    state_level(student := student_for(member), 4)
    return student


@pytest.fixture
def goal():
    return romantic(7, "trills")


@pytest.fixture
def steps(student, goal):
    save_path(student, goal, steps := [romantic(5), romantic(6, "trills")])
    return steps


def change(action, goal, student, piece):
    ready = ready_for(goal, student)
    action(ready, ready.saved, piece)
    return outline_of(goal, student).pieces


def test_a_step_that_was_too_hard_gives_way_to_an_easier_one_with_its_technique(
    student, goal, steps
):
    romantic(6, "trills"), romantic(5, renown=15)
    easier, easiest = romantic(5, "trills"), romantic(4, "trills")
    mark(student, steps[1], "want", "hard")
    assert outline_of(goal, student).pieces == [steps[0], easier]
    mark(student, easier, "want", "hard")
    assert outline_of(goal, student).pieces == [steps[0], easiest]
    forget_piece(student, easier), forget_piece(student, steps[1])
    assert outline_of(goal, student).pieces == steps


def test_a_replacement_that_was_begun_stays_when_the_mark_is_undone(student, goal, steps):
    easier = romantic(5, "trills")
    mark(student, steps[1], "learning", "hard")
    mark(student, easier, "learning")
    assert outline_of(goal, student).next.step.piece == easier
    mark(student, steps[1], "learning", "")
    assert outline_of(goal, student).pieces == [steps[0], easier, steps[1]]


def test_a_refused_step_gives_way_to_one_of_its_level(student, goal, steps):
    other, _ = romantic(5), romantic(4)
    mark(student, steps[0], "refused")
    assert outline_of(goal, student).pieces == [other, steps[1]]


def test_the_mark_stores_the_replacement_once_however_often_it_is_sent(student, goal, steps):
    easier, _ = romantic(5, "trills", renown=9), romantic(5, "trills")
    for _ in range(2):
        mark(student, steps[1], "want", "hard")
        assert student.paths.get().stand_ins == {str(steps[1].pk): easier.pk}


def test_a_replacement_keeps_a_technique_that_otherwise_only_a_harder_step_has(student, goal):
    save_path(student, goal, [hard := romantic(5, "trills"), later := romantic(6, "trills")])
    _, easier = romantic(4), romantic(3, "trills")
    mark(student, hard, "want", "hard")
    assert outline_of(goal, student).pieces == [easier, later]


def test_a_step_refused_and_then_too_hard_gets_an_easier_piece_after_all(student, goal, steps):
    _, easier = romantic(6, "trills"), romantic(5, "trills")
    mark(student, steps[1], "refused")
    mark(student, steps[1], "want", "hard")
    assert outline_of(goal, student).pieces == [steps[0], easier]


def test_reading_changes_no_path_and_a_swap_mends_one_saved_with_too_hard_a_step(student, goal):
    hard, _, easier = romantic(6), romantic(6), romantic(5)
    mark(student, hard, "want", "hard")
    save_path(student, goal, [hard])
    assert outline_of(goal, student).pieces == [hard]
    assert change(swap_step, goal, student, hard) == [easier]


def test_a_merged_step_is_replaced_when_the_piece_that_absorbed_it_is_too_hard(
    student, goal, steps
):
    merge(steps[1], survivor := romantic(6, "trills"))
    easier = romantic(5, "trills")
    mark(student, survivor, "want", "hard")
    assert outline_of(goal, student).pieces == [steps[0], easier]


def test_a_finished_path_ends_in_ready_until_the_goal_proves_too_hard(student, goal, steps):
    mark(student, goal, "want", "hard")
    mark(student, steps[0], "learned")
    assert ready_for(goal, student).verdict == "Not yet"
    mark(student, steps[1], "learned")
    assert ready_for(goal, student).verdict == "Yes: you are ready"
    mark(student, goal, "learning", "hard")
    assert ready_for(goal, student).verdict == "Not yet"


def test_a_path_that_stops_far_below_its_goal_does_not_make_ready(student):
    save_path(student, goal := romantic(9), [step := romantic(5)])
    mark(student, step, "learned")
    assert ready_for(goal, student).verdict == "Not yet"


def test_steps_follow_a_merge_and_its_undoing_and_outlast_a_deleted_piece(student, goal, steps):
    merge(steps[0], survivor := romantic(5))
    mark(student, survivor, "learned")
    outline = outline_of(goal, student)
    assert (outline.pieces, outline.learned) == ([survivor, steps[1]], 1)
    unmerge(steps[0], survivor)
    assert outline_of(goal, student).pieces == steps
    Piece.objects.filter(pk=steps[0].pk).delete()
    assert outline_of(goal, student).pieces == steps[1:]


def test_swapping_twice_does_not_bring_the_first_piece_back(student, goal, steps):
    second, third = romantic(5, renown=9), romantic(5)
    Piece.objects.filter(pk=steps[0].pk).update(prominence=15)
    assert change(swap_step, goal, student, steps[0]) == [second, steps[1]]
    assert change(swap_step, goal, student, second) == [third, steps[1]]


def test_a_piece_is_added_once_at_its_level_and_a_removed_replacement_stays_away(
    student, goal, steps
):
    added, easier = romantic(5), romantic(5, "trills")
    change(add_step, goal, student, added)
    assert change(add_step, goal, student, added) == [steps[0], added, steps[1]]
    mark(student, steps[1], "want", "hard")
    assert outline_of(goal, student).pieces == [steps[0], added, easier]
    assert change(remove_step, goal, student, easier) == [steps[0], added]
