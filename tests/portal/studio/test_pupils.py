"""Adding pupils, their details, and the overview."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog.curricula.editing import create_curriculum
from catalog.models import Item, Pupil, Take, Unit
from catalog.students.repertoire import mark_piece, student_for
from catalog.students.standing import Standing
from catalog.studio import pupils
from catalog.studio.marking import mark_for_pupil
from catalog.takes.studies import begin_with_piece
from tests.factories import make_book, make_piece, make_pupil, make_user
from tests.takes import make_take

pytestmark = pytest.mark.django_db


def in_days(days):
    return timezone.localdate() + timedelta(days)


def shown(teacher, view=""):
    glances = teacher.get("/pupils/", {"show": view}).context["glances"]
    return {each.pupil.name: each for each in glances}


def test_a_name_is_enough_and_a_namesake_is_asked_about(teacher):
    assert teacher.get("/teach/")["Location"] == "/curricula/"
    assert "Mia is added" in teacher.post("/pupils/add/", {"name": " Mia "}, follow=True).text
    assert teacher.get("/teach/")["Location"] == "/pupils/"
    assert "of that name already" in teacher.post("/pupils/add/", {"name": "mia"}).text
    assert "at most 100" in teacher.post("/pupils/add/", {"name": "M" * 101}).text
    assert Pupil.objects.count() == 1
    teacher.post("/pupils/add/", {"name": "Mia", "another": ""})
    assert Pupil.objects.count() == 2


def test_a_list_is_looked_over_and_then_added_once(teacher, mia):
    text = b"Name;Grade;Parent\nMia;ABRSM 2;mum@example.org\nTom;3;dad@example.org\n"
    for told in ("1 pupil is added. You had the other 1", "0 pupils are added"):
        sent = {"file": SimpleUploadedFile("list.csv", text), "board": "rcm"}
        page = teacher.post("/pupils/list/", sent)
        assert "example.org" not in page.text
        listed = {"listed": page.context["listed"]}
        assert told in teacher.post("/pupils/list/add/", listed, follow=True).text
    assert dict(Pupil.objects.values_list("name", "grade")) == {"Mia": "abrsm:2", "Tom": "rcm:3"}
    assert "Paste some names" in teacher.post("/pupils/list/", {"text": " "}).text
    assert "Nobody was added" in teacher.post("/pupils/list/add/", follow=True).text


def test_a_full_studio_takes_nobody(teacher, mia, monkeypatch):
    monkeypatch.setattr(pupils, "MOST_PUPILS", 2)
    listed = teacher.post("/pupils/list/", {"text": "Tom\nAda"}).context["listed"]
    assert "at most 2" in teacher.post("/pupils/list/add/", {"listed": listed}, follow=True).text
    assert Pupil.objects.count() == 1


def test_a_method_book_gives_the_level_and_the_next_book_moves_it_on(teacher, mia):
    def saved(**details):
        teacher.post(f"/pupils/{mia.pk}/details/", {"name": "Mia"} | details)
        pupil = Pupil.objects.get()
        return pupil.grade, Standing(pupil.student).level

    first, second = (
        make_book(f"Lessons {grade}", kind="method", board="faber", grade=grade)
        for grade in ("2a", "3b")
    )
    assert saved(book=first.pk) == ("faber:2a", 0)
    assert saved(book=second.pk, grade="faber:2a") == ("faber:3b", 2)
    assert saved(book=second.pk, grade="abrsm:3") == ("abrsm:3", 3)
    assert saved(exam_date="0202-03-01") == ("abrsm:3", 3)
    assert saved() == ("", None)
    assert set(mia.student.books.all()) == {first, second}


def test_the_overview_says_who_needs_what(teacher, clara, mia):
    piece, stale = make_piece(), in_days(-7 * 13)
    busy, long_on_it = make_pupil("Émile", clara, exam_date=in_days(-1)), make_pupil("tom", clara)
    later, sooner = (make_pupil(n, clara, exam_date=in_days(d)) for n, d in (("A", 70), ("Z", 1)))
    make_pupil("Gone", clara, is_archived=True), make_pupil("Another’s")
    mark_for_pupil(busy, piece, "learning", since=in_days(-15))
    for pupil in (long_on_it, later, sooner):
        mark_for_pupil(pupil, piece, "learning", since=stale)

    assert list(shown(teacher)) == ["A", "Émile", "Mia", "tom", "Z"]
    assert [each.weeks for each in shown(teacher)["Émile"].in_hand] == [2]
    assert list(shown(teacher, "exams")) == ["Z", "A"]
    assert {name: each.why_a_new_piece for name, each in shown(teacher, "new-piece").items()} == {
        "Mia": "nothing is in hand",
        "tom": "nothing new for 13 weeks",
    }
    page = teacher.get("/pupils/").text
    assert ("Exam tomorrow" in page, "in 10 weeks" in page) == (True, True)


def test_a_take_is_new_until_the_teacher_opens_it(teacher, clara, mia):
    make_pupil("Tom", clara)
    take = make_take(begin_with_piece(mia, make_piece()))
    assert {name: each.new_takes for name, each in shown(teacher, "takes").items()} == {"Mia": 1}
    assert take.get_absolute_url() in teacher.get(mia.get_absolute_url()).text
    Take.objects.update(opened=timezone.now())
    assert "new take" not in teacher.get("/pupils/").text


def test_what_a_lesson_set_in_the_teachers_words_is_in_hand(teacher, mia):
    work = mia.works.create(title="Scales in thirds")
    for days in (-21, -14):
        mia.lessons.create(day=in_days(days)).entries.create(work=work)
    glance = shown(teacher)["Mia"]
    assert [(each.title, each.weeks) for each in glance.in_hand] == [("Scales in thirds", 3)]
    assert glance.last_lesson == in_days(-14)


def test_the_overview_takes_no_more_queries_for_more_pupils(teacher, clara):
    piece, counts = make_piece(), []
    book, assigned = make_book(), make_piece("Assigned")
    plan = create_curriculum(clara, "Term", [(Unit(title="A"), [Item(piece=assigned)])])
    for number in range(4):
        account = make_user(f"child{number}")
        pupil = make_pupil(f"Child {number}", clara, account=account, book=book)
        pupil.assignments.create(curriculum=plan)
        mark_piece(student_for(account), assigned, "learning")
        mark_for_pupil(pupil, piece, "learning")
        pupil.lessons.create(day=in_days(0)).entries.create(work=pupil.works.create(piece=piece))
        pupil.studies.create(piece=piece).takes.create()
        with CaptureQueriesContext(connection) as queries:
            assert len(shown(teacher)[pupil.name].in_hand) == 2
        counts.append(len(queries))
    assert len(set(counts)) == 1


def test_a_former_pupil_can_come_back(teacher, mia):
    teacher.post(f"/pupils/{mia.pk}/archive/")
    assert (list(shown(teacher)), "Former pupils" in teacher.get("/pupils/").text) == ([], True)
    teacher.post(f"/pupils/{mia.pk}/archive/", {"back": ""})
    assert list(shown(teacher)) == ["Mia"]
