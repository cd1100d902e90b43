import pytest

from catalog.browsing.browse import Browse
from catalog.models import Piece
from catalog.recommendations import columns
from catalog.recommendations.for_student import advice_for_student
from catalog.students.repertoire import mark_piece, student_for
from catalog.students.standing import Standing
from catalog.students.tastes import state_tastes
from tests.factories import make_book, make_piece, make_user, put_in_book

pytestmark = pytest.mark.django_db


@pytest.fixture
def student():
    return student_for(make_user())


def modern(title, style, level=3, **facts):
    return make_piece(title, title, style=style, era="Modern", published_level=level, **facts)


def reasons(student, level=2, **wanted):
    picks = advice_for_student(Standing.of(student), level, **wanted).picks
    return {each.piece.title: each.reason for each in picks}


def test_each_taste_has_its_turn_and_the_reason_says_which(student):
    mark_piece(student, modern("Old Quest", "games", 2), "learned")
    modern("New Quest", "games")
    for number in range(7):
        mark_piece(student, make_piece(f"Minuet No. {number}", published_level=2), "learned")
        make_piece(f"Minuet No. 1{number}", published_level=3)
    found = reasons(student, limit=3)
    assert found.pop("New Quest") == "A step up. After Old Quest: more game music."
    assert [reason[:31] for reason in found.values()] == ["A step up. After Haydn’s Minuet"] * 2


def test_with_nothing_played_the_named_styles_and_moods_lead(student):
    modern("Famous", "pop", renown=15, mood="calm")
    modern("Stomp", "jazz", renown=15, mood="lively")
    modern("Haze", "jazz", mood="calm")
    state_tastes(student, {"styles": ["jazz"], "moods": ["calm"]})
    found = reasons(student)
    assert list(found) == ["Haze", "Stomp"]
    assert found["Haze"] == "A step up. You like jazz and blues: a calm jazz piece."
    changes = advice_for_student(Standing.of(student), 2).changes
    assert [each.piece.title for each in changes] == ["Famous"]


def test_a_piece_in_a_book_that_they_own_comes_first_and_says_so(student):
    modern("Famous", "pop", renown=15)
    put_in_book(modern("Owned", "pop"), book := make_book("Hits"))
    state_tastes(student, {"books": [book]})
    title, reason = next(iter(reasons(student).items()))
    assert (title, reason) == ("Owned", "A step up. A pop song. You have it in Hits.")


def test_last_winters_carol_brings_no_more_unless_they_are_asked_for(student):
    for title, style in [("Holly Bough", "christmas"), ("Hit", "pop")]:
        mark_piece(student, modern(title, style, 2), "learned")
        modern(f"Next {title}", style)
    assert list(reasons(student)) == ["Next Hit"]
    assert list(reasons(student, only=Browse(style="christmas"))) == ["Next Holly Bough"]


def test_after_primer_pieces_a_step_up_is_the_next_book_and_not_level_1(student):
    played, *_ = (
        make_piece(grade, style="teaching", listings=[("faber", grade)])
        for grade in ("primer", "1", "2b")
    )
    mark_piece(student, played, "learned")
    assert list(reasons(student, level=0)) == ["1"]


def test_the_page_and_the_api_keep_a_change_apart(client):
    played = modern("Hit", "pop")
    make_piece("Gavotte", era="Baroque", published_level=3)
    answer = client.get(f"/api/pieces/{played.pk}/next").json()
    assert (answer["items"], [each["title"] for each in answer["changes"]]) == ([], ["Gavotte"])
    for address, emptiness in [
        (played.get_absolute_url(), "that is much like this one"),
        (f"/next/?like={played.slug}&aim=consolidate", "Nothing at this level is much like"),
    ]:
        before, _, after = client.get(address).text.partition("For a change</h")
        assert (emptiness in before, "Gavotte" in before, "Gavotte" in after) == (True, False, True)


def test_a_remembered_catalogue_never_brings_back_what_is_ruled_out(student, monkeypatch):
    monkeypatch.setattr(columns, "WORTH_REMEMBERING", 1)
    refused, hidden, moved, _ = (modern(title, "pop") for title in ("A", "B", "C", "Kept"))
    assert len(reasons(student)) == 4
    mark_piece(student, refused, "refused")
    Piece.objects.filter(pk=hidden.pk).update(is_proposal=True)
    Piece.objects.filter(pk=moved.pk).update(level=9)
    modern("Too new to be remembered", "pop")
    assert list(reasons(student)) == ["Kept"]


def test_a_pick_from_their_method_that_follows_no_piece_claims_no_likeness(student):
    primer, first = ({"listings": [("faber", grade)], "mood": "calm"} for grade in ("primer", "1"))
    mark_piece(student, make_piece("Hit", "Ada", style="games", era="Modern", **primer), "learned")
    make_piece("Air", era="Baroque", **first)
    assert reasons(student, level=0) == {
        "Air": "A step up. A calm Baroque piece, in Faber Level 1."
    }
