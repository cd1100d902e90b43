"""A pupil's record can be exported and deleted, and stays out of all that is public."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone
from lxml import html

from catalog.curricula.editing import create_curriculum
from catalog.lessons.home_links import renew_link, secret_of
from catalog.models import Item, Pupil, Student, Take, Unit
from catalog.paths.changing import save_path
from catalog.personal_data.leaving import delete_account
from catalog.recordings.uploads import submit_recording
from catalog.review.queue import refresh_queue
from catalog.students.repertoire import mark_piece, student_for
from catalog.studio.marking import mark_for_pupil, tick_for_pupil
from catalog.studio.pupils import set_grade
from catalog.takes.studies import begin_with_work
from catalog.upkeep.housekeeping import expire_visitors_things
from catalog.upkeep.stored_files import held_files
from tests.factories import make_piece, make_pupil
from tests.takes import make_take, score_file

pytestmark = pytest.mark.django_db


@pytest.fixture
def piece():
    return make_piece(angle=0, published_level=3)


@pytest.fixture
def plan(clara):
    return create_curriculum(clara, "Term", [(Unit(title="A"), [Item(title="Scales")])])


@pytest.fixture
def teach(clara, piece, plan):
    def teach(name):
        """Makes a pupil who has something of every kind."""
        pupil = make_pupil(name, clara)
        set_grade(pupil, "abrsm:8")
        mark_for_pupil(pupil, piece, "learned", feel="hard")
        save_path(pupil.student, piece, [piece])
        pupil.assignments.create(curriculum=plan)
        tick_for_pupil(pupil, Item.objects.get(), True)
        lesson = pupil.lessons.create(day=timezone.localdate(), private_note=f"{name} is shy")
        lesson.entries.create(work=pupil.works.create(piece=piece, title="Minuet"), note="Slowly")
        make_take(begin_with_work(pupil.works.get()))
        return pupil

    return teach


def unzipped(answer):
    archive = zipfile.ZipFile(io.BytesIO(answer.getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def counts():
    models = apps.get_app_config("catalog").get_models()
    uncounted = ("Receipt", "Tally", "LooseFile")
    return {each: each.objects.count() for each in models if each.__name__ not in uncounted}


def test_a_record_is_exported_alone_and_with_the_teachers_account(teacher, teach):
    mia, tom = teach("Mia"), teach("Tom")
    files = unzipped(teacher.get(f"/pupils/{mia.pk}/export.zip"))
    facts = json.loads(files["pupil.json"])
    assert (facts["name"], facts["grade"], facts["curricula"]) == ("Mia", "abrsm:8", ["Term"])
    assert [len(facts[each]) for each in ("repertoire", "ticks", "paths", "lessons")] == [1] * 4
    assert files[facts["takes"][0]["file"]] == Take.objects.get(study__pupil=mia).file.read()
    assert len(files) == 3  # with the plan
    assert not any(b"Tom" in content for content in files.values())
    whole = unzipped(teacher.get("/account/export.zip"))
    assert json.loads(whole[f"pupils/mia-{mia.pk}/pupil.json"]).keys() == facts.keys()
    assert b"Tom is shy" in whole[f"pupils/tom-{tom.pk}/pupil.json"]
    assert sum("/takes/" in name for name in whole) == 2
    assert json.loads(whole["account.json"])["repertoire"] == []


def test_an_export_has_the_comments_and_the_reference_of_that_pupils_takes(teacher, teach):
    mia, tom = teach("Mia"), teach("Tom")
    for pupil in (mia, tom):
        brought = submit_recording(score_file(f"for {pupil}.musicxml"), pupil.teacher)
        pupil.studies.update(chosen=brought.rendition)
        pupil.studies.get().takes.get().comments.create(at=1, text=f"Well done, {pupil}")
    files = unzipped(teacher.get(f"/pupils/{mia.pk}/export.zip"))
    facts = json.loads(files["pupil.json"])
    (reference,), (comment,) = facts["references"], facts["takes"][0]["comments"]
    assert (reference["name"], comment["text"]) == ("for Mia.musicxml", "Well done, Mia")
    name = f"recordings/{reference['recording']}.musicxml"
    assert (files[name], len(files)) == (score_file().read(), 4)
    assert name in unzipped(teacher.get("/account/export.zip"))


def test_each_sides_export_leaves_out_what_is_the_others(teacher, teach, client, member):
    Pupil.objects.filter(pk=teach("Mia").pk).update(account=member)
    mark_piece(student_for(member), make_piece("Secret"), "learned")
    assert b"Secret" not in b"".join(unzipped(teacher.get("/account/export.zip")).values())
    own = unzipped(client.get("/account/export.zip"))["account.json"]
    assert (b"Slowly" in own, b"Mia" in own) == (True, False)


def test_deleting_a_pupil_leaves_nothing_of_them_and_all_of_the_others(
    teacher, teach, django_capture_on_commit_callbacks
):
    teach("Tom")
    before, mia = counts(), teach("Mia")
    assert "gone for good" in teacher.get(f"/pupils/{mia.pk}/delete/").text
    assert counts() != before
    file = Take.objects.get(study__pupil=mia).file
    assert file.name in held_files()  # which a backup copies, beside the whole database
    with django_capture_on_commit_callbacks(execute=True):
        teacher.post(f"/pupils/{mia.pk}/delete/")
    assert (counts(), file.storage.exists(file.name)) == (before, False)


@pytest.mark.parametrize("by", ["themselves", "an admin"])
def test_pupils_go_with_their_teachers_account(
    clara, teach, admin_client, by, django_capture_on_commit_callbacks
):
    before = counts()
    renew_link(teach("Mia"))
    take = Take.objects.get()
    take.comments.create(at=1, text="Well done")
    with django_capture_on_commit_callbacks(execute=True):
        if by == "an admin":
            admin_client.post(f"/admin/catalog/user/{clara.pk}/delete/", {"post": "yes"})
        else:
            delete_account(clara)
    assert [model for model, count in counts().items() if count > before[model]] == []
    assert not take.file.storage.exists(take.file.name)


def test_the_admins_tables_list_no_name_and_show_no_link_or_private_note(admin_client, teach):
    renew_link(mia := teach("Mia"))
    for name in "pupil assignment student lesson lessonentry work homelink study take".split():
        table, row = f"/admin/catalog/{name}/", apps.get_model("catalog", name).objects.get()
        listed = html.fromstring(admin_client.get(table).text).get_element_by_id("result_list")
        assert "Mia" not in listed.text_content(), name
        page = admin_client.get(f"{table}{row.pk}/change/")
        assert page.status_code == 200, name
        assert not any(each in page.text for each in (secret_of(mia), mia.token, "is shy")), name


def test_a_record_does_not_expire_as_a_visitors_does(teach):
    teach("Mia")
    Student.objects.update(changed=timezone.now() - timedelta(days=800))
    expire_visitors_things()
    assert Student.objects.count() == 1


def test_nothing_of_a_pupil_reaches_the_catalogue_or_the_review_queue(piece, teach):
    public = "Piece Analysis Rendition Recording Opinion Correction Edit Listing ReviewItem".split()

    def catalogue():
        refresh_queue()
        rows = [str(list(apps.get_model("catalog", each).objects.values())) for each in public]
        return rows, Client().get(f"/api/pieces/{piece.pk}").json()

    before = catalogue()
    for name in ("Mia", "Tom", "Ada"):
        teach(name)
    assert catalogue() == before
