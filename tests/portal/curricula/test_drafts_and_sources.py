"""Asking for a draft, reading what to buy, and adding an upload."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from catalog.curricula.check import Check
from catalog.curricula.editing import create_curriculum
from catalog.curricula.plan import Plan
from catalog.curricula.sources import Sources
from catalog.models import Curriculum, Item, Piece, Recording, Unit
from catalog.students.tastes import state_tastes
from catalog.studio.marking import mark_for_pupil
from tests.factories import (
    make_analysis,
    make_book,
    make_piece,
    make_pupil,
    make_recording,
    make_syllabus,
    put_in_book,
    put_on_list,
)

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ({}, "Choose a level, or name a book."),
        ({"book": "zither"}, "Gradus knows no such book."),
        ({"book": "album"}, "Which is it? Gradus has: Album 1; Album 2."),
        ({"book": "Album 1"}, "does not know this book’s level"),
        ({"level_from": "faber:1", "level_to": "abrsm:2"}, "Choose a level of Faber"),
        ({"level_from": "own:1", "starts": "9999-12-31"}, "within five years"),
    ],
)
def test_a_brief_that_cannot_be_met_is_sent_back_with_the_reason(client, member, asked, told):
    make_book("Album 1"), make_book("Album 2")
    assert told in client.post("/curricula/draft/", {"weeks": 8} | asked).text
    assert not Curriculum.objects.exists()


def test_a_methods_level_can_be_typed_as_the_book(client, member):
    page = client.post("/curricula/draft/", {"weeks": 4, "book": "alfred 1b"}, follow=True).text
    assert "Alfred Level 1B, in 4 weeks" in page
    assert "Level 1B (lesson book): begin the book" in page
    assert "Playing time" not in page


def test_a_pupils_draft_is_filled_from_their_record_and_leaves_out_what_they_played(client, member):
    played, *others = (make_piece(f"No. {n}", published_level=3) for n in range(3))
    put_on_list(make_piece("Set piece", published_level=4), make_syllabus(edition="2025"), "3")
    day = timezone.localdate() + timedelta(weeks=20)
    pupil = make_pupil("Mia", member, grade="abrsm:3", exam_date=day)
    state_tastes(pupil.student, {"styles": ["jazz"], "span": 12, "books": [make_book()]})
    mark_for_pupil(pupil, played, "learned")
    url = f"/pupils/{pupil.pk}/draft/"
    form = client.get(url).context["form"]
    filled = [form[name].value() for name in "level_from exam weeks styles span owned".split()]
    assert filled == ["abrsm:3", "abrsm:3:2025", 20, ["jazz"], 12, ["first-album"]]

    client.post(url, {"level_from": "abrsm:3", "level_to": "abrsm:3", "weeks": 1})
    curriculum = pupil.assignments.get().curriculum
    seen = Plan.of(curriculum).pieces
    for _ in range(2):
        client.post(f"/curricula/{curriculum.pk}/change/", {"action": "replace"})
        seen += Plan.of(curriculum).pieces
    assert (set(seen), "Mia" in curriculum.title) == (set(others), False)


def test_a_pupils_place_in_their_book_is_taken_from_what_they_have_learned(client, member):
    book = make_book()
    pieces = [put_in_book(make_piece(f"No. {n}"), book, page=n) for n in range(1, 6)]
    pupil = make_pupil("Mia", member, book=book)
    mark_for_pupil(pupil, pieces[2], "learned")
    form = client.get(f"/pupils/{pupil.pk}/draft/").context["form"]
    assert (form["begun"].value(), form.unfolded) == (50, {"books"})


def test_no_skill_is_said_to_lack_while_most_pieces_have_no_notes(member):
    known, *others = (make_piece(f"No. {n}", published_level=3) for n in range(3))
    Piece.objects.filter(pk=known.pk).update(span=12)

    def lacks_speed(*pieces):
        units = [(Unit(title="One"), [Item(piece=piece) for piece in pieces])]
        check = Check(Plan.of(create_curriculum(member, "Term", units)))
        return "Nothing for speed" in [gap.problem for gap in check.gaps]

    assert (lacks_speed(known, others[0]), lacks_speed(known, *others)) == (True, False)


def test_the_fewest_books_are_named_and_stay_true_after_an_edit(client, member):
    pieces = [make_piece(f"No. {n}", "Ann Living", era="Modern") for n in range(7)]
    for title, held in {"Largest": (0, 1, 3, 4), "Left": (0, 1, 2), "Right": (3, 4, 5)}.items():
        book = make_book(title, publisher="Clef", isbn=f"978-{len(title)}")
        for number in held:
            put_in_book(pieces[number], book)
    for number in (2, 5):
        put_in_book(pieces[number], make_book(f"Single {number}"))
    free = make_piece("Old", imslp="Old_(Haydn)")
    items = [*(Item(piece=piece) for piece in (*pieces, free)), Item(title="My scales")]
    curriculum = create_curriculum(member, "Term", [(Unit(title="One"), items)], share_token="t")

    def to_buy():
        curriculum.refresh_from_db()
        return [volume.title for volume in Sources.of(Plan.of(curriculum)).to_buy]

    assert to_buy() == ["Left", "Right"]
    assert Sources.of(Plan.of(curriculum)).unknown == [items[6], items[8]]
    page = Client().get("/shared/t/").text
    assert ("Clef · ISBN 978-4" in page, "imslp.org/wiki/Old_(Haydn)" in page) == (True, True)
    for number in (2, 5):
        client.post(f"/curricula/items/{items[number].pk}/change/", {"action": "remove"})
    assert to_buy() == ["Largest"]
    client.post(f"/curricula/{curriculum.pk}/change/", {"action": "own", "book": "largest"})
    assert to_buy() == []
    Curriculum.objects.update(is_published=True)
    public = curriculum.get_absolute_url()
    readers = [(client, public), (Client(), "/shared/t/"), (Client(), public)]
    assert ["At home" in each.get(url).text for each, url in readers] == [True, True, False]
    client.post(f"/curricula/{curriculum.pk}/copy/")
    assert Curriculum.objects.exclude(pk=curriculum.pk).get().brief == {}


def test_an_upload_goes_in_as_its_piece_or_in_the_teachers_words_and_stays_private(client, member):
    recording = make_recording(owner=member)
    url = f"/recordings/{recording.pk}/curriculum/"
    assert "no level yet" in client.get(url, follow=True).text
    make_analysis(level=3.2, recording=recording)
    Recording.objects.update(name="Mia at home.mp3")
    assert url in client.get(recording.get_absolute_url()).text
    assert "required" in client.post(url, {}).text
    client.post(url, {"title": "Tarantella"})
    item = Item.objects.get()
    assert (item.title, item.level, item.seconds) == ("Tarantella", 3, 60)

    Recording.objects.update(piece=(piece := make_piece()))
    client.post(url, {"piece": piece.slug, "unit": item.unit_id})
    curriculum = Curriculum.objects.get()
    assert Plan.of(curriculum).pieces == [piece]
    Curriculum.objects.update(is_published=True)
    for address in ("", "export.csv"):
        public = Client().get(curriculum.get_absolute_url() + address).getvalue().decode()
        assert "Tarantella" in public
        assert ("Mia" in public, str(recording.pk) in public) == (False, False)
