from datetime import date, timedelta

import pytest
from django.test import Client
from django.utils import timezone
from lxml import html

from catalog.curricula.editing import create_curriculum
from catalog.lessons.writing import delete_lesson
from catalog.models import Item, Pupil, Rendition, Unit, User
from catalog.personal_data.leaving import delete_account
from catalog.students.repertoire import mark_piece, student_for
from catalog.studio.marking import forget_for_pupil, mark_for_pupil, tick_for_pupil
from catalog.studio.progress import progress_in
from tests.factories import make_analysis, make_piece, make_pupil, make_recording
from tests.lessons import teach

pytestmark = pytest.mark.django_db


def invitation(teacher, pupil):
    teacher.post(f"/pupils/{pupil.pk}/invite/", {"sender": "Mrs Wieck"})
    pupil.refresh_from_db()
    return f"/join/{pupil.token}/"


def marks(student):
    return dict(student.repertoire.values_list("piece__title", "status"))


def assign(pupil, *items, **unit):
    curriculum = create_curriculum(pupil.teacher, "Term", [(Unit(title="Week 1", **unit), items)])
    return pupil.assignments.create(curriculum=curriculum)


def test_a_long_plan_is_folded_but_for_the_weeks_in_hand(teacher, mia):
    pieces = [make_piece(f"Air {week}") for week in range(8)]
    weeks = [(Unit(title=str(week)), [Item(piece=each)]) for week, each in enumerate(pieces)]
    mia.assignments.create(curriculum=create_curriculum(mia.teacher, "Year", weeks))
    for week, status in {0: "learned", 1: "learned", 2: "learned", 6: "learning"}.items():
        mark_for_pupil(mia, pieces[week], status)

    page = html.fromstring(teacher.get(mia.get_absolute_url()).text)
    assert page.xpath("//details[@open]/summary/h3/text()") == ["2", "3", "4", "6"]
    assert len(page.find_class("weeks")) == 8


def test_an_invitation_says_who_it_is_from_before_signing_in_and_names_no_child(teacher, mia):
    page = Client().get(invitation(teacher, mia)).text
    assert "Mrs Wieck invites you" in page
    assert "the account clara" in page
    assert "Mia" not in page


def test_an_invitation_works_once_and_not_for_its_sender(
    client, member, teacher, mia, admin_client
):
    assert client.post(f"/join/{mia.token}/").status_code == 404  # nobody was invited yet
    earlier, link = invitation(teacher, mia), invitation(teacher, mia)
    assert client.post(earlier).status_code == 404
    assert "your own invitation" in teacher.post(link).text
    client.post(link)
    assert admin_client.post(link).status_code == 404
    assert Pupil.objects.get().account == member
    second = invitation(teacher, make_pupil("Tom", mia.teacher))
    assert "Mrs Wieck is your teacher already" in client.post(second).text


def test_an_invitation_runs_out_and_can_be_withdrawn(client, member, teacher, mia):
    link = invitation(teacher, mia)
    Pupil.objects.update(invited=timezone.now() - timedelta(days=31))
    assert client.post(link).status_code == 404
    link = invitation(teacher, mia)
    teacher.post(f"/pupils/{mia.pk}/end/")
    assert client.post(link).status_code == 404


def test_an_invitation_rests_while_the_pupil_is_archived_or_the_teacher_is_blocked(teacher, mia):
    link = invitation(teacher, mia)
    Pupil.objects.update(is_archived=True)
    assert Client().get(link).status_code == 404
    Pupil.objects.update(is_archived=False)
    assert Client().get(link).status_code == 200
    User.objects.update(is_active=False)
    assert Client().get(link).status_code == 404


@pytest.mark.parametrize("ending", ["teacher", "student", "deleted account"])
def test_a_teacher_sees_what_is_assigned_or_shared_and_keeps_only_their_own_record(
    client, member, teacher, mia, ending
):
    assigned, private, taught = map(make_piece, ("Assigned", "Secret", "Taught"))
    assignment = assign(mia, Item(piece=assigned), scales := Item(title="Scales"))
    shared, kept = make_recording(owner=member), make_recording(owner=member)
    make_analysis(recording=shared)
    Rendition.objects.update(status="done")
    mark_for_pupil(mia, taught, "learning")
    mia.lessons.create(day=timezone.localdate())
    client.post(invitation(teacher, mia))
    for piece in (assigned, private):
        client.post(f"{piece.get_absolute_url()}mark/", {"status": "learned"})
    client.post(f"/assignments/{assignment.pk}/items/{scales.pk}/", {"status": "learned"})
    client.post(f"/teachers/{mia.pk}/", {"recording": shared.pk})

    assert "2 of 2 learned" in teacher.get(mia.get_absolute_url()).text
    for page in ("/pupils/", mia.get_absolute_url(), f"/pupils/{mia.pk}/repertoire/"):
        assert "Secret" not in teacher.get(page).text
    assert teacher.post(f"{shared.get_absolute_url()}delete/").status_code == 404

    def seen():
        pages = [teacher.get(f"{each.get_absolute_url()}sound") for each in (shared, kept)]
        plan = client.get(assignment.curriculum.get_absolute_url())
        return [page.status_code for page in (*pages, plan)]

    assert seen() == [200, 404, 200]
    if ending == "deleted account":
        delete_account(member)
    else:
        ender, side = (teacher, "pupils") if ending == "teacher" else (client, "teachers")
        ender.post(f"/{side}/{mia.pk}/end/")
        assert marks(member.student).keys() == {"Assigned", "Secret", "Taught"}
    assert seen() == [404, 404, 404]
    assert "0 of 2 learned" in teacher.get(mia.get_absolute_url()).text
    assert (marks(mia.student), mia.lessons.count()) == ({"Taught": "learning"}, 1)


def test_a_teachers_mark_reaches_the_student_and_taking_it_back_spares_their_own(member, clara):
    mia, own = make_pupil("Mia", clara, account=member), student_for(member)
    new, theirs, unwanted = map(make_piece, ("New", "Theirs", "Unwanted"))
    mark_piece(own, theirs, "want")
    mark_piece(own, unwanted, "learned")
    for piece in (new, theirs):
        mark_for_pupil(mia, piece, "learning")
        mark_for_pupil(mia, piece, "learned", feel="hard")
    mark_for_pupil(mia, unwanted, "refused")
    assert marks(own) == dict.fromkeys(("New", "Theirs", "Unwanted"), "learned")
    assert not own.repertoire.exclude(feel="").exists()
    for piece in (new, theirs, unwanted):
        forget_for_pupil(mia, piece)
    assert marks(own).keys() == {"Theirs", "Unwanted"}


def test_the_later_word_stands_and_the_teacher_is_told_whose_it_is(member, teacher, clara):
    mia, piece = make_pupil("Mia", clara, account=member), make_piece()
    assign(mia, Item(piece=piece))
    mark_for_pupil(mia, piece, "learning")
    mark_piece(student_for(member), piece, "learned")
    assert "Learned, they say" in teacher.get(mia.get_absolute_url()).text
    assert "learned, they say" in teacher.get("/pupils/").text
    teacher.post(f"/pupils/{mia.pk}/pieces/{piece.slug}/mark/", {"status": "learning"})
    assert "0 of 1 learned" in teacher.get(mia.get_absolute_url()).text
    assert marks(member.student) == {"Minuet": "learning"}


def test_setting_a_piece_spares_a_learned_that_the_teacher_never_saw(member, clara):
    mia, piece = make_pupil("Mia", clara, account=member), make_piece()
    mark_piece(student_for(member), piece, "learned", "easy", date(2019, 5, 1))
    before = list(member.student.repertoire.values())
    mark_for_pupil(mia, piece, "learning")
    lesson = teach(mia, 3, piece)
    assert marks(mia.student) == {"Minuet": "learning"}
    delete_lesson(lesson)
    assert list(member.student.repertoire.values()) == before


def test_the_pupils_side_has_the_plans_weeks_and_notes_and_the_teachers_ticks(
    client, member, teacher, mia
):
    assign(mia, scales := Item(title="Scales", notes="Two octaves"), notes="Slowly at first")
    tick_for_pupil(mia, scales, True)
    client.post(invitation(teacher, mia))
    page = client.get(f"/teachers/{mia.pk}/").text
    for words in ("Mrs Wieck", "Week 1", "Slowly at first", "Two octaves", "1 of 1 learned"):
        assert words in page
    assert "Mia" not in page
    assert member.student.ticks.get().item == scales


def test_ticks_outlast_the_assignment(client, member, teacher, clara):
    mia = make_pupil("Mia", clara, account=member)
    assignment = assign(mia, scales := Item(title="Scales"))
    tick = f"/assignments/{assignment.pk}/items/{scales.pk}/"
    chosen = {"curriculum": assignment.curriculum_id}
    client.post(tick, {"status": "learned"})
    teacher.post(f"/pupils/{mia.pk}/assign/", chosen | {"withdraw": ""})
    assert "Nothing was changed" in client.post(tick).text
    assert "1 of 1 learned" in teacher.post(f"/pupils/{mia.pk}/assign/", chosen, follow=True).text


def test_the_first_releases_ticks_and_invitations_are_kept(first_release, client):
    make = first_release.make
    clara, ada, bo = (make("User", username=name) for name in ("clara", "ada", "bo"))
    unit = make("Unit", curriculum=make("Curriculum", owner=clara))
    scales, _ = (make("Item", unit=unit, title=title) for title in ("Scales", "Sight-reading"))
    joined = make("Tuition", teacher=clara, student=ada, name="Ada")
    make("Assignment", tuition=joined, curriculum=unit.curriculum).done.add(scales)
    sent, old = (make("Tuition", teacher=clara, name=name) for name in ("Bo", "Cy"))
    make("Assignment", tuition=sent, curriculum=unit.curriculum)
    type(old).objects.filter(pk=old.pk).update(created=timezone.now() - timedelta(days=31))
    first_release.upgrade()

    (progress,) = progress_in(Pupil.objects.get(name="Ada"))
    assert [item.title for item in progress.learned] == ["Scales"]
    client.force_login(User.objects.get(pk=bo.pk))
    assert client.get(f"/join/{old.token}/").status_code == 404
    assert "0 of 2 learned" in client.post(f"/join/{sent.token}/", follow=True).text
