import io
import json
import zipfile
from uuid import uuid4

import pytest

from catalog.models import Student
from catalog.personal_data.export import export_account
from catalog.students.handing_over import hand_over_repertoire
from catalog.students.repertoire import student_for
from catalog.students.tastes import state_tastes
from tests.factories import make_book, make_user
from tests.portal.api.caller import Caller

pytestmark = pytest.mark.django_db
PAGE = "/repertoire/preferences/"


def said():
    student = Student.objects.get()
    books = [book.title for book in student.books.all()]
    return student.audience, student.styles, student.moods, books


def test_the_start_page_takes_tastes_and_a_bare_grade_keeps_them(client):
    client.post("/start/", {"grade": "own:3", "audience": "adult", "styles": ["games", "film"]})
    client.post("/start/", {"grade": "own:4"})
    assert said() == ("adult", ["games", "film"], [], [])
    assert 'value="games" id="id_styles_10" checked' in client.get("/start/").text


def test_searching_for_a_book_keeps_what_was_chosen_and_offers_the_book(client):
    book, _ = make_book("Microjazz 1"), make_book("Sonatinas")
    page = client.post(PAGE, {"moods": "calm", "book": "microjazz"}, follow=True).text
    assert ("Microjazz 1" in page, "Sonatinas" in page) == (True, False)
    assert said() == ("", [], ["calm"], [])
    assert client.post(PAGE, {"books": book.key}).url == "/next/"
    assert said() == ("", [], [], ["Microjazz 1"])
    assert "No book has the words “zzz”" in client.get(PAGE, {"book": "zzz"}).text


def test_a_wrong_choice_is_refused_and_changes_nothing(client):
    client.post(PAGE, {"styles": "jazz"})
    for wrong in ({"styles": "polka"}, {"audience": "cat"}, {"books": "gone"}):
        assert "Select a valid choice" in client.post(PAGE, wrong).text
    assert said() == ("", ["jazz"], [], [])


def test_a_book_is_owned_and_given_up_on_its_page(client):
    book = make_book()
    address = f"/repertoire/books/{book.key}/"
    assert "I own this" in client.get(book.get_absolute_url()).text
    assert "You own this book" in client.post(address, follow=True).text
    assert "I own this" in client.post(address, {"owns": "no"}, follow=True).text


@pytest.mark.parametrize(("visitor_is_later", "styles"), [(True, ["pop"]), (False, ["jazz"])])
def test_on_signing_in_the_later_taste_stands_and_books_add_up(visitor_is_later, styles):
    user, visitor = make_user(), uuid4()
    words = [
        (user, {"styles": ["jazz"], "moods": ["sad"], "books": [make_book("A")]}),
        (visitor, {"styles": ["pop"], "audience": "child", "books": [make_book("B")]}),
    ]
    for owner, tastes in words[:: 1 if visitor_is_later else -1]:
        state_tastes(student_for(owner), tastes)
    hand_over_repertoire(visitor, user)
    assert said() == ("child", styles, ["sad"], ["A", "B"])


def test_the_api_changes_only_what_is_given_and_the_export_holds_it():
    api, book = Caller(make_user()), make_book()
    assert api("get", "tastes")["styles"] == []
    api("patch", "tastes", {"styles": ["video games"], "books": [book.key], "span": 12})
    for wrong, status in (({"books": ["x"]}, 400), ({"span": 3}, 400), ({"moods": ["x"]}, 422)):
        api("patch", "tastes", wrong | {"styles": []}, status=status)
    assert api("patch", "tastes", {"audience": "adult"}) == {
        "styles": ["games"],
        "moods": [],
        "audience": "adult",
        "span": 12,
        "avoids_famous": False,
        "books": [book.key],
    }
    export_account(api.user, file := io.BytesIO())
    facts = json.loads(zipfile.ZipFile(file).read("account.json"))
    assert facts["preferences"][0]["styles"] == ["games"]
    assert facts["books"] == [{"books__key": book.key, "books__title": book.title}]
