"""What students and teachers are offered from the shipped catalogue."""

from collections import Counter
from itertools import pairwise
from uuid import uuid4

import pytest

from catalog.browsing.browse import Browse
from catalog.curricula.brief import Brief
from catalog.curricula.check import Check
from catalog.curricula.drafting.draft import draft_curriculum
from catalog.curricula.editing import set_locked
from catalog.curricula.plan import Plan
from catalog.curricula.replacing import replace_unlocked
from catalog.models import Composer, Piece, Student
from catalog.paths.finding import find_path
from catalog.paths.readiness import readiness
from catalog.recommendations.for_student import Aim, advice_for_student
from catalog.students.repertoire import mark_piece, student_for
from catalog.students.standing import Standing
from tests.factories import make_user
from tests.lists import brought

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("starter")]


def found(query):
    return Browse(query).pieces[0]


def pieces(suggestions):
    return [each.piece for each in suggestions]


@pytest.mark.parametrize(
    ("aim", "rises"), [(Aim.CONSOLIDATE, (-1, 0)), (Aim.STEP_UP, (1,)), (Aim.STRETCH, (2,))]
)
def test_every_level_gets_ten_pieces_of_the_right_levels_by_four_composers(aim, rises):
    for level in range(11):
        picks = pieces(advice_for_student(Standing.of(None), level, aim).picks)
        assert len(picks) == 10
        assert {piece.level for piece in picks} <= {min(max(level + rise, 0), 10) for rise in rises}
        assert len({piece.composer for piece in picks}) >= 4


def test_picks_respect_the_span_the_exclusions_and_what_is_known_or_refused():
    student = student_for(uuid4())
    student.span = 11
    student.excluded.add(Composer.objects.get(key="johann-sebastian-bach"))
    first = pieces(advice_for_student(Standing.of(student), 5).picks)
    for piece, status in zip(first, ["learned", "refused", "want", "learning"] * 3, strict=False):
        mark_piece(student, piece, status)
    second = pieces(advice_for_student(Standing.of(student), 5).picks)
    assert (len(second), set(first) & set(second)) == (10, set())
    assert all(
        (piece.span or 0) <= 11 and piece.composer.key != "johann-sebastian-bach"
        for piece in first + second
    )


def test_more_like_this_shares_its_era_and_something_different_does_not():
    like = found("invention 8")
    same, other = (
        Counter(
            p.era
            for p in pieces(
                advice_for_student(Standing.of(None), 5, like=like, different=different).picks
            )
        )
        for different in (False, True)
    )
    assert (same["Baroque"] >= 4, other["Baroque"]) == (True, 0)


def test_one_composer_can_be_asked_for():
    only = Browse(composer="frederic-chopin", form="Nocturne")
    picks = pieces(
        advice_for_student(Standing.of(None), 8, like=found("chopin op 9 no 2"), only=only).picks
    )
    assert {(piece.composer.surname, piece.form, piece.level) for piece in picks} == {
        ("Chopin", "Nocturne", 9)
    }


@pytest.mark.parametrize("query", ["clair de lune", "fantaisie impromptu", "maple leaf rag"])
def test_a_path_climbs_a_level_at_a_time_through_the_goals_techniques_and_style(query):
    ready = readiness(Standing(Student(stated_level=4)), goal := found(query))
    steps = find_path(ready)
    levels = [4, *(step.level for step in steps), goal.level]
    assert all(0 <= b - a <= 1 for a, b in pairwise(levels))
    assert set(goal.techniques) <= {name for step in steps for name in step.techniques}
    assert {step.style == "ragtime" for step in steps} == {goal.style == "ragtime"}
    assert goal.composer in {step.composer for step in steps}


def test_an_easy_piece_needs_no_path():
    standing = Standing(Student(stated_level=8))
    ready = readiness(standing, found("bach minuet in g"))
    assert (ready.verdict, find_path(ready)) == ("Yes", [])


def test_a_draft_keeps_to_its_brief_and_replacing_spares_what_is_locked():
    brief = Brief(2, 5, 24, {"Baroque": 1, "Romantic": 2, "Modern": 0}, ["leaps"], span=12)
    plan = Plan.of(draft_curriculum(make_user(), "Mia", brief))
    levels, eras = (
        [piece.level for piece in plan.pieces],
        Counter(piece.era for piece in plan.pieces),
    )
    assert (levels == sorted(levels), levels[0], levels[-1], Check(plan).jumps) == (True, 2, 5, {})
    assert (set(eras), eras["Romantic"] > eras["Baroque"]) == ({"Baroque", "Romantic"}, True)
    assert Check(plan).skills["leaps"] >= len(levels) / 2
    assert all((piece.span or 0) <= 12 for piece in plan.pieces)
    assert [unit.title for unit in plan.units][::5] == ["Weeks 1–4", "Weeks 21–24"]

    set_locked(plan.items[1], True)
    replace_unlocked(plan.curriculum)
    after = Plan.of(plan.curriculum).pieces
    assert (set(after) & set(plan.pieces), after[1]) == ({plan.pieces[1]}, plan.pieces[1])
    assert [piece.level for piece in after] == levels


def test_a_pasted_list_is_matched_and_ordered_and_its_gaps_have_fillers():
    text = "1. Clair de lune\n2) fur elise\n\n- Chopin nocturne\nZeppelin for Mia (Grade 2)"
    text += "\nBurgmuller Ballade"
    plan = brought(make_user(), text)
    assert [(item.level, bool(item.piece), bool(item.candidates)) for item in plan.items] == [
        (2, False, False),
        (4, True, False),
        (5, True, False),
        (8, True, False),
        (None, False, True),
    ]
    assert Piece.objects.get(pk=plan.items[-1].candidates[0]).catalogue == "Op. 9 No. 2"
    gaps = {gap.problem: gap.fillers for gap in Check(plan).gaps}
    assert {piece.level for piece in gaps["A jump from level 5 to 8"]} == {6}
    assert {piece.era for piece in gaps["No Baroque piece"]} == {"Baroque"}
    assert {piece.composer.gender for piece in gaps["No piece by a woman"]} == {"woman"}
