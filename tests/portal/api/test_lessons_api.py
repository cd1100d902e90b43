from django.test import Client

from catalog.students.repertoire import mark_piece
from tests.factories import make_piece, make_pupil


def test_a_lesson_is_written_changed_and_deleted(api):
    pupil, piece = make_pupil(teacher=api.user), make_piece()
    lessons = f"pupils/{pupil.pk}/lessons"
    entries = [{"piece_id": piece.pk, "bars": "1-8", "tempo": 72}, {"title": "Scales"}]
    new = {"day": "2025-03-03", "entries": entries}
    made = api("post", lessons, new, 201)
    assert [(each["title"], each["bars"]) for each in made["entries"]] == [
        ("Haydn, Minuet", "1–8"),
        ("Scales", ""),
    ]
    api("post", lessons, new, 409)
    assert api("get", lessons) == [made]

    made["entries"][0]["outcome"] = "learned"
    api("put", lesson := f"lessons/{made['id']}", made)
    api("put", lesson, made, 409)
    assert pupil.student.repertoire.get().status == "learned"
    api("delete", lesson, status=204)
    assert (api("get", lessons), pupil.student.repertoire.count()) == ([], 0)


def test_suggestions_and_the_link_for_home(api):
    pupil = make_pupil(teacher=api.user)
    mark_piece(pupil.student, piece := make_piece(), "learning")
    [offer] = api("get", f"pupils/{pupil.pk}/suggestions")
    assert (offer["piece"]["id"], offer["reason"]) == (piece.pk, "Already being learned.")
    url = api("post", link := f"pupils/{pupil.pk}/link")["url"]
    assert (api("get", link), Client().get(url).status_code) == ({"url": url}, 200)
    api("delete", link, status=204)
    assert (api("get", link), Client().get(url).status_code) == ({"url": None}, 404)
