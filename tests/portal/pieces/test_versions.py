"""Tunes, arrangements and duets, as their pages and the lists show them."""

import lxml.html
import pytest

from tests.factories import (
    make_arrangement,
    make_book,
    make_piece,
    make_syllabus,
    put_in_book,
    put_on_list,
)

pytestmark = pytest.mark.django_db


def words_of(page, id="main"):
    return " ".join(lxml.html.fromstring(page.text).get_element_by_id(id).text_content().split())


def titles(client, query):
    return {item["title"] for item in client.get(f"/api/pieces?{query}").json()["items"]}


def test_a_tune_lists_its_arrangements_by_level_with_arranger_and_book(client):
    tune = make_piece("Ode to Joy")
    hard = make_arrangement(tune, "Lanning", listings=[("abrsm", "3")])
    easy = make_arrangement(tune, "Faber", make_book("PreTime", board="faber", grade="primer"))
    page = client.get(tune.get_absolute_url())
    assert words_of(page, "arrangements") == (
        "Two arrangements easiest first 0 PreTime arr. Faber · Faber Primer "
        "3 Arranged by Lanning ABRSM Grade 3"
    )
    assert "No level of its own" in page.text
    assert "In this work" not in page.text
    assert "Am I ready" not in page.text
    told = client.get(f"/api/pieces/{tune.pk}").json()["arrangements"]
    assert [(each["id"], each["version"]) for each in told] == [
        (easy.pk, "arr. Faber, PreTime"),
        (hard.pk, "arr. Lanning"),
    ]


def test_an_arrangement_names_its_original_and_is_not_called_a_part(client):
    original = make_piece("Für Elise", published_level=5, imslp="Für Elise (Beethoven)")
    simple = make_arrangement(original, "Agay", make_book("Joy of Piano"), page=12)
    page = client.get(simple.get_absolute_url())
    assert words_of(page, "version") == "An arrangement by Agay, in Joy of Piano"
    assert "The original, at level 5, is Für Elise." in words_of(page)
    assert words_of(page, "score") == "In this book Joy of Piano, page 12"
    assert "Part of" not in page.text
    assert "This is the original" in client.get(original.get_absolute_url()).text


@pytest.fixture
def duet():
    make_piece("Solo", published_level=2)
    duet = make_piece("Berceuse", published_level=2, is_duet=True)
    return put_on_list(put_in_book(duet, make_book("Dolly")), make_syllabus(), "2")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", {"Solo"}),
        ("level_min=2&era=Classical", {"Solo"}),
        ("duets=with", {"Solo", "Berceuse"}),
        ("duets=only", {"Berceuse"}),
        ("q=berceuse", {"Berceuse"}),
        ("book=dolly", {"Berceuse"}),
        ("syllabus=abrsm-2025-26:2", {"Berceuse"}),
    ],
)
def test_a_duet_is_listed_only_when_asked_for(client, duet, query, expected):
    assert titles(client, query) == expected
    assert {piece.title for piece in client.get(f"/pieces/?{query}").context["page"]} == expected


def test_a_duet_is_marked_and_suggested_only_when_asked_for(client, duet):
    easier = make_piece("Easier", published_level=1)
    after = client.get(f"/api/pieces/{easier.pk}/next").json()["items"]
    assert [each["title"] for each in after] == ["Solo"]
    page = client.get("/next/?level=1&duets=only")
    assert [each.piece for each in page.context["advice"].picks] == [duet]
    assert '<b class="mark">Duet</b>' in page.text
    client.post("/start/", {"grade": "own:1"})
    path = client.get(f"/pieces/{make_piece('Goal', published_level=3).slug}/ready/")
    assert [step.title for step in path.context["outline"].pieces] == ["Solo"]


def test_a_list_can_keep_to_originals_or_to_arrangements(client):
    make_arrangement(make_piece("Real", published_level=6), title="Easy", published_level=1)
    assert titles(client, "version=original") == {"Real"}
    assert titles(client, "version=arrangement") == {"Easy"}
    assert "Original pieces (1)" in client.get("/pieces/").text
