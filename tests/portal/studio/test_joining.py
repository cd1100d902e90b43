import pytest
from django.test import Client

from catalog.curricula.editing import create_curriculum
from catalog.models import Item, Pupil, Rendition, Unit
from catalog.studio.progress import progress_in
from tests.factories import make_analysis, make_piece, make_recording, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def teacher():
    teacher = Client()
    teacher.force_login(make_user("clara"))
    teacher.post("/pupils/invite/", {"name": "Ada"})
    return teacher


def test_an_invitation_works_once_and_not_for_its_sender(client, member, teacher, admin_client):
    link = f"/join/{Pupil.objects.get().token}/"
    assert "your own invitation" in teacher.post(link).text
    client.post(link)
    assert admin_client.post(link).status_code == 404
    assert Pupil.objects.get().account == member


@pytest.mark.parametrize("ender", ["teacher", "student"])
def test_a_teacher_sees_only_what_is_assigned_or_shared_until_either_ends_it(
    client, member, teacher, ender
):
    pupil, assigned, private = Pupil.objects.get(), make_piece("Assigned"), make_piece("Secret")
    curriculum = create_curriculum(
        pupil.teacher, "Term", [(Unit(title="A"), [Item(piece=assigned), Item(title="Scales")])]
    )
    shared, kept = make_recording(owner=member), make_recording(owner=member)
    make_analysis(recording=shared)
    Rendition.objects.update(status="done")
    client.post(f"/join/{pupil.token}/")
    teacher.post(f"/pupils/{pupil.pk}/assign/", {"curriculum": curriculum.pk})
    for piece in (assigned, private):
        client.post(f"{piece.get_absolute_url()}mark/", {"status": "learned"})
    client.post(
        f"/assignments/{pupil.assignments.get().pk}/items/{Item.objects.get(title='Scales').pk}/",
        {"status": "learned"},
    )
    client.post(f"/teachers/{pupil.pk}/", {"recording": shared.pk})

    page = teacher.get(pupil.get_absolute_url()).text
    assert ("2 of 2 learned" in page, "Secret" in page) == (True, False)
    assert teacher.post(f"{shared.get_absolute_url()}delete/").status_code == 404

    def seen():
        pages = [teacher.get(f"{each.get_absolute_url()}sound") for each in (shared, kept)]
        return [page.status_code for page in (*pages, client.get(curriculum.get_absolute_url()))]

    assert seen() == [200, 404, 200]
    (teacher if ender == "teacher" else client).post(f"/tuition/{pupil.pk}/end/")
    assert seen() == [404, 404, 404]


def test_a_students_ticks_outlast_the_assignment_and_the_pupil(client, member, teacher):
    clara = Pupil.objects.get().teacher
    curriculum = create_curriculum(clara, "Term", [(Unit(title="A"), [Item(title="Scales")])])

    def assigned():
        pupil = Pupil.objects.get()
        client.post(f"/join/{pupil.token}/")
        teacher.post(f"/pupils/{pupil.pk}/assign/", {"curriculum": curriculum.pk})
        return pupil

    pupil = assigned()
    tick = f"/assignments/{pupil.assignments.get().pk}/items/{Item.objects.get().pk}/"
    client.post(tick, {"status": "learned"})
    teacher.post(f"/pupils/{pupil.pk}/assign/", {"curriculum": curriculum.pk, "withdraw": ""})
    assert "Nothing was changed" in client.post(tick).text
    assert "1 of 1 learned" in teacher.get(assigned().get_absolute_url()).text
    client.post(f"/tuition/{pupil.pk}/end/")
    Pupil.objects.all().delete()
    teacher.post("/pupils/invite/", {"name": "Ada"})
    assert "1 of 1 learned" in teacher.get(assigned().get_absolute_url()).text


def test_the_first_releases_ticks_are_kept(first_release):
    make = first_release.make
    clara, ada = (make("User", username=name) for name in ("clara", "ada"))
    unit = make("Unit", curriculum=make("Curriculum", owner=clara))
    scales, _ = (make("Item", unit=unit, title=title) for title in ("Scales", "Sight-reading"))
    pupil = make("Tuition", teacher=clara, student=ada)
    make("Assignment", tuition=pupil, curriculum=unit.curriculum).done.add(scales)
    first_release.upgrade()
    (progress,) = progress_in(Pupil.objects.get())
    assert [item.title for item, state in progress.states.items() if state] == ["Scales"]
