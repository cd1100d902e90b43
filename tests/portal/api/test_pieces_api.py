import pytest

from tests.factories import make_piece

pytestmark = pytest.mark.django_db


def test_a_piece_has_its_public_fields(client):
    piece = make_piece("Sonata", catalogue="Hob. XVI:8", published_level=3)
    expected = {
        "id": piece.pk,
        "key": piece.key,
        "url": "/pieces/haydn-sonata-hob-xvi-8/",
        "composer": "Joseph Haydn",
        "title": "Sonata",
        "catalogue": "Hob. XVI:8",
        "version": "",
        "is_arrangement": False,
        "is_duet": False,
        "style": "",
        "mood": "",
        "era": "Classical",
        "level": 3,
        "level_source": "published",
        "sound": "",
        "has_score": False,
        "techniques": [],
    }
    nothing_to_add = {"note": "", "suggestion": "", "filters": [], "books": []}
    assert client.get("/api/pieces").json() == {
        "items": [expected | {"arranged": None}],
        "count": 1,
        **nothing_to_add,
    }


@pytest.mark.parametrize(
    ("query", "levels", "count"),
    [
        ("q=&level_min=&level_max=&era=&limit=", [0, 1, 2, 3], 4),
        ("level_min=2&level_max=1", [1, 2], 2),
        ("level_min=0.5&level_max=2.5", [1, 2], 2),
        ("limit=1&offset=2", [2], 4),
        ("era=classical&q=op+3", [3], 1),
        ("era=20th+Century", [], 0),
    ],
)
def test_filters_and_limits(client, query, levels, count):
    for level in range(4):
        make_piece(catalogue=f"Op. {level}", published_level=level)
    found = client.get(f"/api/pieces?{query}").json()
    assert ([item["level"] for item in found["items"]], found["count"]) == (levels, count)


@pytest.mark.parametrize(
    "query",
    ["limit=-1", "level_min=x", "level_max=nan", "era=Jazz", "q=" + "a" * 201],
    ids=lambda q: q[:13],
)
def test_a_bad_parameter_is_named(client, query):
    response = client.get(f"/api/pieces?{query}")
    assert response.status_code == 422
    assert query.partition("=")[0] in response.json()["detail"][0]["loc"]


def test_next_pieces_come_with_a_reason(client):
    piece, other = make_piece(angle=0), make_piece(angle=5, published_level=6)
    (item,) = client.get(f"/api/pieces/{piece.pk}/next?limit=").json()["items"]
    assert (item["id"], item["reason"]) == (other.pk, "A step up. Another minuet by Haydn.")
    assert client.get(f"/api/pieces/{10**30}/next").status_code == 404


def test_the_documentation_needs_no_other_site(client):
    assert "/static/ninja/" in client.get("/api/docs").text
    assert "/api/pieces/{id}/next" in client.get("/api/openapi.json").json()["paths"]
