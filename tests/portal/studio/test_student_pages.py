"""A student's pages, for a pupil."""

from urllib.parse import urlsplit

import pytest
from django.urls import resolve
from lxml import html

from catalog.curricula.editing import create_curriculum
from catalog.models import Item, RepertoireEntry, Student, Unit
from catalog.paths.changing import save_path
from catalog.studio.marking import mark_for_pupil
from catalog.studio.pupils import set_grade
from portal.studio.urls import student_pages
from tests.factories import make_piece, make_pupil

pytestmark = pytest.mark.django_db


def marks():
    return set(RepertoireEntry.objects.values_list("student__pupil__name", "status"))


def test_two_tabs_never_mix_and_nothing_lands_on_the_teacher(teacher, clara, mia):
    tom, piece = make_pupil("Tom", clara), make_piece(published_level=2)
    for pupil in (mia, tom):
        teacher.get(f"/pupils/{pupil.pk}/pieces/{piece.slug}/")
    page = teacher.post(
        f"/pupils/{mia.pk}/pieces/{piece.slug}/mark/", {"status": "learned"}, follow=True
    )
    assert "learned, in Mia’s record" in page.text
    answer = teacher.post(f"/pupils/{tom.pk}/start/", {"grade": "rcm:3"})
    teacher.post(f"/pupils/{tom.pk}/repertoire/add/", {"piece": piece.slug, "status": "want"})
    teacher.post(f"/pupils/{tom.pk}/repertoire/preferences/", {"span": 11})

    assert marks() == {("Mia", "learned"), ("Tom", "want")}
    said = Student.objects.values_list("pupil__name", "pupil__grade", "board", "span")
    assert set(said) == {("Mia", "", "", None), ("Tom", "rcm:3", "rcm", 11)}
    assert (answer["Location"], "gradus_board" in answer.cookies) == (
        f"/pupils/{tom.pk}/next/",
        False,
    )
    clara.refresh_from_db()
    assert clara.board == ""


def test_no_link_or_form_of_a_pupils_pages_leads_to_the_teachers_own_record(teacher, clara, mia):
    known, begun, *_, goal = (
        make_piece(f"Minuet {n}", f"Composer N{n}", angle=n, published_level=level)
        for n, level in enumerate((2, 2, 2, 3, 3, 4, 5))
    )
    set_grade(mia, "abrsm:2")
    mark_for_pupil(mia, known, "learned")
    mark_for_pupil(mia, begun, "learning")
    save_path(mia.student, goal, [begun])
    plan = create_curriculum(clara, "Term", [(Unit(title="A"), [Item(piece=goal)])])
    mia.assignments.create(curriculum=plan)
    of_a_student, strays = {each.name for each in student_pages}, set()
    for page in (
        *("", "?q=minuet", "details/", "start/", "next/", "repertoire/", "repertoire/preferences/"),
        *(f"pieces/{known.slug}/", f"pieces/{goal.slug}/ready/"),
        f"ticks/?piece={goal.slug}&to=mark-several",
    ):
        answer = teacher.get(f"/pupils/{mia.pk}/{page}", follow=True)
        assert answer.status_code == 200
        assert answer.request["PATH_INFO"].startswith(f"/pupils/{mia.pk}/")
        main = html.fromstring(answer.text).find(".//main")
        for address in main.xpath(".//a/@href | .//@action | .//@formaction"):
            if address.startswith("/"):
                found = resolve(urlsplit(address).path)
                if found.url_name in of_a_student and found.kwargs.get("pupil") != mia.pk:
                    strays.add((page, address))
    assert strays == set()


def test_a_piece_from_anywhere_goes_to_the_ticked_pupils_only(teacher, clara, mia):
    tom, _, strangers = make_pupil("Tom", clara), make_pupil("Ada", clara), make_pupil("Bo")
    piece = make_piece()
    assert "My own repertoire" in teacher.get(piece.get_absolute_url()).text
    given = {"piece": piece.slug, "status": "learning"}
    assert "Tick at least one pupil" in teacher.post("/pupils/give/", given).text
    teacher.post("/pupils/give/", given | {"pupil": [mia.pk, tom.pk, strangers.pk]})
    assert marks() == {("Mia", "learning"), ("Tom", "learning")}
