"""A level such as Faber 2A works wherever a grade is asked for."""

import pytest

from catalog.browsing.browse import Browse
from catalog.browsing.facets import count_facets
from catalog.curricula.plan import Plan
from catalog.curricula.replacing import replace_unlocked
from catalog.imports.sources.sheet import read_sheet_file
from catalog.models import Curriculum
from catalog.recommendations.after import next_after_piece
from catalog.review.levels import doubtful_levels
from inference.eras import Era
from tests.factories import make_book, make_piece, make_user, put_in_book
from tests.lists import brought
from tests.portal.api.caller import Caller

pytestmark = pytest.mark.django_db


@pytest.fixture
def faber():
    """One piece at each of its first levels, which is also its title."""
    codes = ("primer", "1", "2a", "2b", "3a")
    return {code: make_piece(code, listings=[("faber", code)]) for code in codes}


def test_a_method_gives_a_level_only_where_no_board_does():
    books = [("faber", "2a"), ("alfred", "2")]
    assert make_piece(listings=books).level == 0
    assert make_piece(listings=books, published_level=3).difficulty == 3
    for facts in ({}, {"published_level": 4}):
        plain = make_piece(listings=[("abrsm", "4")], **facts)
        both = make_piece(listings=[("abrsm", "4"), *books], **facts)
        assert (both.level, both.difficulty) == (4, plain.difficulty)
        assert list(doubtful_levels(0.01, only=both)) == []


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("grade_min=Faber 2A&grade_max=faber:2a", {"2a"}),
        ("grade_max=Piano Adventures Level 1", {"primer", "1"}),
        ("grade_min=Alfred 1A&grade_max=alfred 1a", {"primer"}),
        ("grade_min=ABRSM Grade 1", {"2b", "3a"}),
        ("listed=Faber 2B", {"2b"}),
    ],
)
def test_it_filters_a_list(client, faber, query, titles):
    assert {each["title"] for each in client.get(f"/api/pieces?{query}").json()["items"]} == titles
    assert {each.title for each in client.get(f"/pieces/?{query}").context["page"]} == titles


def test_a_book_for_two_levels_is_listed_and_counted_at_both(client):
    make_piece("Both", listings=[("faber", "3a/3b")])
    make_piece("Twice", listings=[("faber", "3a/3b"), ("faber", "3a")])
    make_piece("Later", listings=[("faber", "3b")])
    counts = count_facets(Browse()).counts["listed"]
    for grade, titles in (("3a", {"Both", "Twice"}), ("3b", {"Both", "Twice", "Later"})):
        found = client.get(f"/api/pieces?listed=faber:{grade}").json()["items"]
        assert ({each["title"] for each in found}, counts[f"faber:{grade}"]) == (
            titles,
            len(titles),
        )


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("grade_min=Faber 9", "Faber has Primer, 1, 2A"),
        ("grade_min=2A", "Name a board or a method"),
        ("grade_min=Faber 1&grade_max=RCM 2", "of one board"),
    ],
)
def test_a_grade_that_cannot_be_read_is_refused_with_its_cause(client, query, cause):
    refusal = client.get(f"/api/pieces?{query}")
    assert (refusal.status_code, cause in refusal.text) == (422, True)
    assert cause in client.get(f"/pieces/?{query}").text


@pytest.mark.parametrize(
    ("aim", "titles"), [("consolidate", {"primer", "1"}), ("step-up", {"2a"}), ("stretch", {"2b"})]
)
def test_a_student_who_gives_it_moves_by_its_books(client, faber, aim, titles):
    client.post("/start/", {"grade": "faber:1"})
    page = client.get(f"/next/?aim={aim}")
    assert {each.piece.title for each in page.context["advice"].picks} == titles
    assert "From Faber Level 1" in page.text
    assert "You gave Faber Level 1." in client.get("/start/").text


def test_it_is_stated_through_the_api_and_gives_way_to_a_plain_level(faber):
    api = Caller(make_user())
    for stated, titles in (({"grade": "Faber Primer"}, {"1"}), ({"level": 0}, {"2b", "3a"})):
        assert api("put", "repertoire/grade", stated) == {"level": 0}
        assert {each["title"] for each in api("get", "repertoire/next")["items"]} == titles
    api("put", "repertoire/grade", {"grade": "Faber 9"}, 422)


def test_the_methods_own_books_come_before_better_known_pieces(client, faber):
    famous = make_piece("Famous", published_level=0, renown=15)
    client.post("/start/", {"grade": "faber:1"})
    suggested = client.get("/next/").context["advice"].picks
    assert [each.piece for each in suggested] == [faber["2a"], famous]


@pytest.mark.parametrize(
    ("facts", "heading"),
    [
        ({"listings": [("faber", "2a")]}, "Faber Level 2A"),
        ({"listings": [("alfred", "1a")]}, "About Faber Primer"),
        ({"published_level": 7}, "Above Faber Level 5"),
    ],
)
def test_levels_are_shown_in_a_chosen_method(client, facts, heading):
    client.post("/boards/mine/", {"board": "faber"})
    assert f"<h2>{heading}</h2>" in client.get(make_piece(**facts).get_absolute_url()).text


def test_past_its_last_book_a_student_goes_on_by_levels(client):
    beyond = make_piece(published_level=5)
    client.post("/start/", {"grade": "faber:5"})
    assert [each.piece for each in client.get("/next/").context["advice"].picks] == [beyond]


def test_a_first_lessons_piece_leads_only_to_the_next_book(faber):
    assert [each.piece for each in next_after_piece(faber["primer"])] == [faber["1"]]


def test_a_draft_climbs_its_books_and_a_replacement_stays_in_them(client, member, faber):
    client.post("/boards/mine/", {"board": "faber"})
    asked = {"title": "Mia", "level_from": "faber:primer", "level_to": "faber:2a", "weeks": 3}
    client.post("/curricula/draft/", asked | {era.name: 1 for era in Era})
    curriculum = Curriculum.objects.get()
    assert [piece.title for piece in Plan.of(curriculum).pieces] == ["primer", "1", "2a"]
    make_piece("another", listings=[("faber", "1")])
    replace_unlocked(curriculum)
    assert [piece.title for piece in Plan.of(curriculum).pieces] == ["primer", "another", "2a"]


@pytest.mark.parametrize(
    "content",
    [
        "Title,Grade\nFirefly,Faber 2B\n",
        "Title,Faber level\nFirefly,2B\n",
        "Title;Level\nFirefly;Piano Adventures Level 2B\n",
        "Firefly (Faber 2B)\n",
        "Faber 2B: Firefly\n",
        "Faber Level 2B\nFirefly\nRain\n\nFaber Level 3A\nSnow\n",
    ],
)
def test_it_is_read_in_a_teachers_list(content):
    item = brought(make_user(), content.encode()).items[0]
    assert (item.title, item.own_level, item.own_grade[-2:]) == ("Firefly", 1, "2B")


def test_it_is_read_in_an_operators_sheet(tmp_path):
    (sheet := tmp_path / "ours.csv").write_text("Composer,Title,Grade\nAnn Other,Rain,Faber 2A\n")
    assert read_sheet_file(sheet).rows[0].listings[0][:2] == ("faber", "2a")


def test_it_is_proposed_as_a_correction():
    change = {"kind": "listing", "board": "Piano Adventures", "grade": "2A", "source": "The book"}
    proposal = {"piece_id": make_piece().pk, "reason": "So.", "change": change}
    told = Caller(make_user())("post", "corrections", proposal, 201)
    assert told["changes"] == ["Add Faber Level 2A (source: The book)."]


@pytest.mark.parametrize("level", ["3A", "3B"])
def test_a_book_for_two_levels_counts_for_both(client, level):
    book = make_book("FunTime", kind="method", board="faber", grade="3a/3b")
    for other in (1, 2):
        make_piece(published_level=other, renown=15)
    held = put_in_book(make_piece("Held"), book)
    for query in (f"q=faber {level}", f"grade=Faber {level}"):
        assert client.get(f"/api/books?{query}").json()["count"] == 1
    assert client.get(f"/api/pieces?q=faber {level}").json()["items"][0]["id"] == held.pk
    assert "FunTime" in client.get(f"/boards/faber/{level}/", follow=True).text
