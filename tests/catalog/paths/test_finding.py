import pytest

from catalog.models import Piece, Student
from catalog.paths.demands import Demand, Fit
from catalog.paths.finding import find_path
from catalog.students.repertoire import mark_piece, state_level, student_for
from tests.factories import finding, make_arrangement, make_piece
from tests.paths import outline_of, ready_for, romantic

pytestmark = pytest.mark.django_db


def at(level):
    return Student(stated_level=level)


def test_each_level_between_has_three_steps_and_other_choices():
    pieces = [romantic(level) for level in (3, 4) for _ in range(4)]
    outline = outline_of(romantic(5), at(2))
    sizes = [(each.level, len(each.steps), len(each.others)) for each in outline.stages]
    assert sizes == [(3, 3, 1), (4, 3, 1)]
    others = [each.step.piece for stage in outline.stages for each in stage.others]
    assert {*outline.pieces, *others} == {*pieces}


def test_a_rare_technique_is_met_in_its_hand_though_better_known_pieces_fill_the_level():
    for _ in range(3):
        romantic(5, "octaves:right", renown=12)
    left, crossed = romantic(5, "octaves:left"), romantic(2, "polyrhythm")
    outline = outline_of(romantic(6, "octaves:left", "polyrhythm"), at(4))
    assert [(each.step, each.is_other_hand) for each in outline.coverage] == [
        (left, False),
        (crossed, False),
    ]


def test_a_technique_that_no_easier_piece_has_is_said_to_be_lacking():
    romantic(7, "trills")
    romantic(5, "octaves:right")
    trills, octaves = outline_of(romantic(6, "trills", "octaves:left"), at(4)).coverage
    assert (trills.step, trills.is_lacking) == (None, True)
    assert (octaves.is_other_hand, octaves.is_lacking) == (True, False)


@pytest.mark.parametrize(
    ("technique", "reason"),
    [
        ("arpeggios:left", "Arpeggios in the left hand, for bars 5–8."),
        ("arpeggios:right", "Arpeggios in the right hand, towards the left hand’s in bars 5–8."),
        ("broken-chords", "Broken chords, on the way to the arpeggios in bars 5–8."),
    ],
)
def test_a_step_says_which_bars_it_prepares(technique, reason):
    romantic(5, technique)
    goal = romantic(6, finding("arpeggios", hand="left", places=[(10, 16, "5–8")]))
    assert [each.reason for each in outline_of(goal, at(4)).explained] == [reason]


def test_a_goal_without_bars_is_prepared_by_times_and_another_ratio_is_named():
    romantic(5, finding("polyrhythm", detail="3:2"))
    goal = romantic(6, finding("polyrhythm", detail="4:3"))
    assert outline_of(goal, at(4)).explained[0].reason == (
        "Cross rhythms (three against two), towards the four against three at 0:10–0:16."
    )


def test_a_technique_heard_in_one_passage_of_a_performance_is_not_relied_on():
    romantic(5, finding("polyrhythm", 0.6), renown=15)
    written = romantic(4, finding("polyrhythm", 0.6, places=[(10, 16, "5–8")]))
    plain = [romantic(5) for _ in range(3)]
    assert find_path(ready_for(romantic(6, "polyrhythm"), at(4))) == [written, *plain]


def test_a_technique_is_met_in_a_piece_where_it_is_as_marked():
    romantic(4, finding("trills", 0.4, places=[(10, 16, "5–8")]), renown=15)
    marked = romantic(4, finding("trills", 0.6, places=[(10, 16, "5–8")]))
    assert find_path(ready_for(romantic(5, finding("trills", 0.6)), at(5))) == [marked]


def test_a_rag_without_notes_prepares_syncopation_by_its_form():
    make_piece("Easy Rag", published_level=5, era="Romantic", form="Rag")
    goal = romantic(6, finding("syncopation", places=[(10, 16, "5–8")]))
    assert [each.reason for each in outline_of(goal, at(4)).explained] == [
        "Syncopation, as in any rag, for bars 5–8."
    ]


@pytest.mark.parametrize(("level", "fit"), [(3, Fit.SAME), (2, Fit.NONE)])
def test_quick_notes_prepare_a_goal_only_from_near_its_level(level, fit):
    speed = Demand("speed", "", "", 1, Piece(level=5), [])
    assert speed.fit_of(Piece(level=level, skills=["speed"])) == fit


def test_later_steps_name_the_techniques_that_earlier_ones_named_least():
    three = ("octaves", "chords", "leaps")
    romantic(4, *three), romantic(5, *three[:2]), romantic(6, *three)
    last = outline_of(romantic(7, *three), at(3)).explained[-1]
    assert last.prepares[0].demand.name == "leaps"


def test_a_level_is_searched_whole_when_the_hand_rules_out_its_foremost_pieces(monkeypatch):
    monkeypatch.setattr("catalog.paths.stones.FOREMOST", 2)
    narrow, goal = romantic(5), romantic(6)
    romantic(5, renown=12), romantic(5, renown=12)
    Piece.objects.update(span=14)
    Piece.objects.filter(pk=narrow.pk).update(span=9)
    assert find_path(ready_for(goal, Student(stated_level=4, span=12))) == [narrow]


def test_steps_keep_to_the_goals_world():
    rag = {"style": "ragtime", "era": "20th century", "renown": 14}
    easy_rag = make_piece("Easy Rag", "Scott Joplin", published_level=5, **rag)
    song = romantic(5)
    assert find_path(ready_for(romantic(6), at(4))) == [song]
    hard_rag = make_piece("Hard Rag", "Scott Joplin", published_level=6, **rag)
    assert find_path(ready_for(hard_rag, at(4))) == [easy_rag]


def test_no_step_is_a_duet_a_version_of_the_goal_or_a_piece_that_is_behind_them(member):
    goal, begun, learned, refused = romantic(6), romantic(5), romantic(4), romantic(5)
    romantic(5, is_duet=True)
    make_arrangement(goal, published_level=5, era="Romantic")
    state_level(student := student_for(member), 4)
    for piece, status in ((begun, "learning"), (learned, "learned"), (refused, "refused")):
        mark_piece(student, piece, status)
    assert find_path(ready_for(goal, student)) == [begun]


def test_a_goal_at_their_level_gets_only_its_new_techniques_and_an_easy_one_no_path():
    trills, _ = romantic(4, "trills"), romantic(4)
    goal = romantic(5, "trills")
    assert find_path(ready_for(goal, at(5))) == [trills]
    assert find_path(ready_for(goal, at(7))) == []
