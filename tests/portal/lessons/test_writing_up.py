from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from catalog.lessons.reading import lessons_of
from catalog.students.repertoire import mark_piece
from tests.factories import make_book, make_piece, make_pupil
from tests.lessons import WritingPage, line_of, march, teach


@pytest.fixture
def pupil(member):
    return make_pupil(teacher=member)


def latest(pupil):
    entries = lessons_of(pupil).first().entries.all()
    return [(str(each.work), each.outcome, *each.directions, each.note) for each in entries]


def test_last_weeks_is_carried_over_and_one_save_keeps_all_that_was_done(client, pupil):
    minuet, gavotte, begun, found = map(make_piece, ("Minuet", "Gavotte", "Sonatina", "Arietta"))
    mark_piece(pupil.student, begun, "learning")
    teach(pupil, 3, minuet, gavotte, line_of("Scales", tempo=60, note="Thumb under"), note="Old")
    page = WritingPage.of(client, pupil, march(10))
    page.fill(set0_learned=True, set1_aside=True, set2_tempo="66", note="Lovely")
    page.fill(suggested0_taken=True, suggested0_bars="1-8", own0_title="Sight-reading")
    page = page.fill(q="arietta").send()
    page = page.fill(**{f"found{found.pk}_taken": True, f"found{found.pk}_hands": "left"})
    page = page.fill(q="nothing like it").send()
    assert "Nothing in the catalogue fits" in page.answer.text
    assert pupil.lessons.count() == 1
    assert page.fill(own1_title="Clapping").save().answer.url == pupil.get_absolute_url()
    assert latest(pupil) == [
        ("Minuet", "learned", ""),
        ("Gavotte", "aside", ""),
        ("Scales", "set", "Metronome 66", "Thumb under"),
        ("Sonatina", "set", "Bars 1–8", ""),
        ("Arietta", "set", "Left hand", ""),
        ("Sight-reading", "set", ""),
        ("Clapping", "set", ""),
    ]
    assert [each.note for each in pupil.lessons.all()] == ["Lovely", "Old"]
    assert pupil.student.repertoire.get(piece=minuet).status == "learned"
    assert "Thumb under" in client.get(f"/pupils/{pupil.pk}/lessons/").text


def test_opening_a_day_again_changes_its_lesson(client, pupil):
    teach(pupil, 3, "Scales", "A slip")
    WritingPage.of(client, pupil, march(3)).fill(set1_removed=True, day="2025-03-04").save()
    assert (pupil.lessons.get().day, latest(pupil)) == (march(4), [("Scales", "set", "")])


def test_a_second_tab_is_shown_the_first_ones_lesson_before_it_may_replace_it(client, pupil):
    one, other = (WritingPage.of(client, pupil, march(3)) for _ in range(2))
    one.fill(note="From the phone").save()
    warned = other.fill(note="From the tablet").save()
    assert (warned.answer.status_code, pupil.lessons.get().note) == (409, "From the phone")
    assert "From the phone" in warned.answer.text
    warned.save()
    assert pupil.lessons.get().note == "From the tablet"


def test_a_lesson_and_its_piece_that_were_deleted_meanwhile_are_saved_anew(client, pupil):
    lesson = teach(pupil, 3, piece := make_piece())
    page = WritingPage.of(client, pupil, march(3))
    client.post(f"/lessons/{lesson.pk}/delete/"), piece.delete()
    assert not pupil.lessons.all()
    page.save()
    assert latest(pupil) == [("Haydn, Minuet", "set", "")]


def test_a_fault_is_named_and_loses_nothing(client, pupil):
    page = WritingPage.of(client, pupil, march(3))
    page = page.fill(own0_bars="1-4", own0_tempo="9000", note="<b>Keep me").save()
    assert (page.answer.status_code, pupil.lessons.count()) == (400, 0)
    assert "Say what this is" in page.answer.text
    assert "Metronome: Ensure this value is less than or equal to 400" in page.answer.text
    page.fill(own0_title="Scales", own0_tempo="90").save()
    assert pupil.lessons.get().note == "<b>Keep me"
    assert client.get(f"/pupils/{pupil.pk}/lesson/?day=soon").status_code == 400


def test_a_back_dated_lesson_says_that_home_sees_the_later_one(client, pupil):
    teach(pupil, 10, "Scales")
    WritingPage.of(client, pupil, march(10 - 7)).fill(note="Forgotten").save()
    assert "Home still sees the later one, of 10 March" in client.get("/boards/").text


@pytest.mark.parametrize(
    ("zone", "day"), [("America/Vancouver", 3), ("Pacific/Auckland", 4), ("../no zone", 4)]
)
def test_a_lesson_is_dated_in_the_teachers_day(client, pupil, zone, day):
    client.cookies["gradus_zone"] = zone
    with patch("django.utils.timezone.now", lambda: datetime(2025, 3, 4, 2, tzinfo=UTC)):
        WritingPage.of(client, pupil).fill(note="An evening lesson").save()
    assert pupil.lessons.get().day == march(day)


def test_a_book_is_set_by_its_pages_and_its_weeks_are_counted_on_them(client, member):
    book = make_book("First Steps")
    pupil = make_pupil(teacher=member, book=book)
    WritingPage.of(client, pupil, march(3)).fill(suggested0_taken=True, suggested0_bars="4").save()
    assert latest(pupil) == [("First Steps", "set", "Page 4", "")]
    WritingPage.of(client, pupil, march(10)).fill(set0_bars="pp. 5 - 7").send().save()
    assert latest(pupil) == [("First Steps", "set", "Pages 5–7", "")]
    page = WritingPage.of(client, pupil, march(17)).answer.text
    assert (">Pages<" in page, "1 week on these pages" in page) == (True, True)
