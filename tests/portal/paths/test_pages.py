import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Piece, Rendition, SavedPath
from catalog.paths.changing import MOST_STEPS, save_path
from catalog.renditions.models import LIBRARY
from catalog.students.repertoire import state_level, student_for
from tests.factories import finding, make_arrangement, make_pupil
from tests.paths import committed, romantic
from tests.portal.api.caller import Caller

pytestmark = pytest.mark.django_db


@pytest.fixture
def student(client, member):
    state_level(student := student_for(member), 4)
    return student


@pytest.fixture
def goal():
    return romantic(6, finding("trills", places=[(10, 16, "5–8")]), title="Goal")


def ready(goal):
    return f"/pieces/{goal.slug}/ready/"


def test_the_page_gives_the_years_and_says_what_no_easier_piece_has(client, student, goal):
    romantic(5)
    page = client.get(ready(goal)).text
    assert "some <b>two years</b>. Take it as a rough guide" in page
    assert "Gradus knows no easier piece with this" in page


def test_a_passage_leads_to_the_score_only_where_its_notes_may_be_played(client, student, goal):
    assert f'href="/pieces/{goal.slug}/#techniques"' in client.get(ready(goal)).text
    Rendition.objects.update(notes=b"notes", source=LIBRARY)
    Piece.objects.update(sound="whole")
    page = client.get(ready(goal)).text
    assert f'href="/pieces/{goal.slug}/score/?bars=5-8"' in page


def test_an_arrangement_borrows_no_techniques_from_its_original(client, student, goal):
    page = client.get(ready(make_arrangement(goal, published_level=5))).text
    assert "Gradus has no notes of this arrangement" in page
    assert "The original is level 6" in page
    assert "Trills" not in page


def test_a_draft_changes_in_the_address_and_a_saved_path_for_good(client, student, goal):
    first, second = romantic(5), romantic(5)
    draft = client.get(ready(goal), {"step": first.slug, "swap": first.slug})
    assert (draft.context["outline"].pieces, SavedPath.objects.count()) == ([second], 0)
    client.post(f"{ready(goal)}save/", {"step": second.slug})
    client.post(f"{ready(goal)}change/", {"swap": second.slug})
    assert student.paths.get().steps == [first.pk]
    again = client.post(f"{ready(goal)}change/", {"swap": first.slug}, follow=True)
    assert "The catalogue has no other piece for that step." in again.text


def test_saving_no_steps_leaves_the_saved_path_alone(client, student, goal):
    save_path(student, goal, [step := romantic(5)])
    page = client.post(f"{ready(goal)}save/", {"step": "gone"}, follow=True)
    assert "Nothing was saved" in page.text
    assert student.paths.get().steps == [step.pk]


def test_what_next_offers_the_next_step_then_the_goal_then_nothing(client, student, goal):
    save_path(student, goal, [step := romantic(5, "trills")])
    assert "0 of 1 step learned" in client.get("/next/").text
    client.post(f"/pieces/{step.slug}/mark/", {"status": "learned"})
    assert "The path is finished. You are ready" in client.get("/next/").text
    client.post(f"/pieces/{goal.slug}/mark/", {"status": "learned"})
    assert "On the way to" not in client.get("/next/").text


def test_a_teacher_keeps_a_path_in_a_pupils_record(client, member, goal):
    pupil, step, easier = make_pupil("Mia", member), romantic(5, "trills"), romantic(4, "trills")
    state_level(pupil.student, 4)
    within = f"/pupils/{pupil.pk}"
    client.post(f"{within}{ready(goal)}save/", {"step": step.slug})
    with committed():
        client.post(f"{within}/pieces/{step.slug}/mark/", {"status": "want", "feel": "hard"})
    page = client.get(within + ready(goal))
    assert (page.context["outline"].pieces, "Mia plays at" in page.text) == ([easier], True)
    assert SavedPath.objects.get().student == pupil.student
    client.post(f"{within}/pieces/{easier.slug}/mark/", {"status": "learned"})
    assert "Yes: they are ready" in client.get(within + ready(goal)).text


def test_a_longer_path_costs_no_more_queries(client, student):
    goal, counts = romantic(9, "trills"), []
    for levels in ([5, 5, 5, 5], [6, 6, 7, 7, 8, 8]):
        for level in levels:
            romantic(level)
        client.get(ready(goal))
        with CaptureQueriesContext(connection) as queries:
            client.get(ready(goal))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_api_suggests_saves_follows_and_forgets_a_path(member, student, goal):
    api, step, address = Caller(member).client, romantic(5, "trills"), f"/api/paths/{goal.pk}"
    path = api.get(address).json()
    assert (path["is_saved"], path["is_ready"], path["next_step"]) == (False, False, step.pk)
    assert path["steps"][0]["prepares"][0]["place"]["bars"] == "5–8"
    assert api.put(address, {}, "application/json").json()["is_saved"]
    too_many = {"steps": [step.pk] * (MOST_STEPS + 1)}
    assert api.put(address, too_many, "application/json").status_code == 422
    api.put(f"/api/repertoire/{step.pk}", {"status": "learned"}, "application/json")
    assert api.get(address).json()["verdict"] == "Yes: you are ready"
    assert [each["id"] for each in api.get("/api/paths").json()["items"]] == [goal.pk]
    assert (api.delete(address).status_code, SavedPath.objects.count()) == (204, 0)
