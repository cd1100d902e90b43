import pytest

from catalog.students.repertoire import mark_piece, state_level, student_for
from tests.factories import make_piece
from tests.paths import outline_of, ready_for, romantic

pytestmark = pytest.mark.django_db


@pytest.fixture
def student(member):
    state_level(student := student_for(member), 6)
    return student


def test_a_technique_is_met_in_its_hand_and_near_the_goals_level(student):
    goal = romantic(6, "octaves:left")
    for piece in (romantic(6, "octaves:right"), romantic(2, "octaves:left")):
        mark_piece(student, piece, "learned")
    assert ready_for(goal, student).verdict == "Yes, with some new things to learn"
    mark_piece(student, romantic(4, "octaves"), "learned")
    assert ready_for(goal, student).verdict == "Yes"


def test_a_whole_sonata_learned_counts_its_movements_but_for_one_that_was_too_hard(student):
    sonata, goal = romantic(6), romantic(7, "trills")
    finale = romantic(6, "trills", parent=sonata)
    assert ready_for(goal, student).verdict == "Nearly: prepare for it first"
    mark_piece(student, sonata, "learned")
    assert list(ready_for(goal, student).met.values()) == [finale]
    assert ready_for(goal, student).verdict == "Nearly: it is your next step"
    mark_piece(student, finale, "learning", "hard")
    assert ready_for(goal, student).met == {}


def test_a_whole_sonata_is_as_hard_as_its_hardest_movement_and_names_the_movement(student):
    sonata = make_piece("Sonata", "Clara Schumann", era="Romantic", published_level=7)
    romantic(5, "voicing", parent=sonata, title="Sonata: I. Adagio")
    romantic(8, "tremolo", parent=sonata, title="Sonata: II. Presto")
    romantic(7, "tremolo")
    outline = outline_of(sonata, student)
    assert (outline.ready.rise, [each.name for each in outline.ready.techniques]) == (
        2,
        ["tremolo", "voicing"],
    )
    assert [each.reason for each in outline.explained] == [
        "Tremolo, for the passage at 0:10–0:16 of movement II."
    ]


def test_the_top_levels_harder_pieces_take_a_year_more(student):
    plain, summit = romantic(10), romantic(10)
    plain.difficulty, summit.difficulty = 9.6, 11
    assert [ready_for(goal, student).years for goal in (plain, summit)] == [4, 5]


def test_a_goal_that_they_have_learned_needs_no_path(student):
    romantic(8)
    mark_piece(student, goal := romantic(9, "trills"), "learned")
    outline = outline_of(goal, student)
    assert (outline.ready.verdict, outline.steps) == ("Yes: you have learned it", [])
