import io
import json
import zipfile
from datetime import timedelta
from uuid import uuid4

import pytest
import symusic
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from catalog.accounts.tokens import issue_token
from catalog.models import Recording, Study, Take, User
from catalog.personal_data.export import export_account
from catalog.takes.studies import begin_with_piece, expire_visitors_takes
from tests.factories import make_piece, make_pupil, make_recording, make_user
from tests.takes import compared, make_take, midi, piece_with_edition, playing, score_file, work

pytestmark = pytest.mark.django_db


def send(client, **beginning):
    study = client.post("/studies/", beginning)["Location"]
    assert "Record a take" in client.get(study).text
    take = client.post(f"{study}takes/", {"file": midi(playing(stops=[6]))})["Location"]
    work()
    return take


def test_a_visitor_brings_a_score_and_a_take_that_nobody_else_sees(client):
    take = send(client, file=score_file())
    assert "bars 5 and 6" in client.get(take).text
    assert Client().get(take).status_code == 404
    assert "étude</a>" in client.get("/takes/").text


def test_a_visitors_takes_join_the_accounts_at_sign_in_and_otherwise_expire(client):
    piece, user = piece_with_edition(), make_user(password="a long password")
    make_take(own := begin_with_piece(user, piece))
    take = send(client, piece=piece.slug)
    make_take(begin_with_piece(uuid4(), piece))
    client.post("/accounts/login/", {"login": "ada", "password": "a long password"})
    for table in (Take, Study):
        table.objects.update(created=timezone.now() - timedelta(days=31))
    expire_visitors_takes()
    assert (list(Study.objects.all()), own.takes.count()) == ([own], 2)
    assert client.get(take).status_code == 200


def test_anothers_upload_cannot_be_chosen_as_a_reference(client, member):
    study, theirs = begin_with_piece(member, make_piece()), make_recording()
    for named in (theirs.pk, theirs.rendition.pk, "nonsense"):
        page = client.post(f"/studies/{study.pk}/reference/", {"reference": named}, follow=True)
        assert "no longer there" in page.text
    assert Study.objects.get().chosen is None


def test_the_export_holds_a_take_with_its_spots_and_notes(member):
    take = compared(begin_with_piece(member, piece_with_edition()), playing(stops=[6]))
    take.comments.create(at=3, text="Count")
    export_account(member, file := io.BytesIO())
    archive = zipfile.ZipFile(file)
    (facts,) = json.loads(archive.read("account.json"))["takes"]
    assert (facts["spots"][0]["bars"], facts["comments"][0]["text"]) == ("5–6", "Count")
    assert archive.read(facts["file"]) == take.file.read()


@pytest.fixture
def api():
    return Client(headers={"Authorization": f"Bearer {issue_token(make_user(), 'test')}"})


@pytest.mark.parametrize("against", ["piece", "reference"])
def test_the_api_gives_the_tempo_and_the_spots(api, against):
    named = piece_with_edition().pk if against == "piece" else score_file()
    sent = api.post("/api/takes", {"file": midi(playing(stops=[6], slower=2)), against: named})
    assert (sent.status_code, sent.json()["status"], sent.json()["spots"]) == (202, "queued", [])
    work()
    found = api.get(url := f"/api/takes/{sent.json()['id']}").json()
    assert (found["status"], found["tempo"], found["beat"]) == ("done", 60, "crotchet")
    (spot,) = found["spots"]
    assert (spot["bars"], spot["kind"]) == ("5–6", "hesitation")
    assert 17 < spot["start"] < 22 < spot["end"] < 24
    assert api.get("/api/takes").json() == [found]
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)


def test_a_midi_file_from_a_notation_program_gives_bars_and_beats(api):
    file = symusic.Score.from_midi(midi().read())
    file.time_signatures.append(symusic.TimeSignature(0, 4, 4))
    reference = SimpleUploadedFile("étude.mid", file.dumps_midi())
    api.post("/api/takes", {"file": midi(playing(stops=[6], slower=2)), "reference": reference})
    work()
    (found,) = api.get("/api/takes").json()
    assert (found["tempo"], [spot["bars"] for spot in found["spots"]]) == (60, ["5–6"])


def test_a_teacher_comments_and_dismisses_through_the_api(api):
    pupil = make_pupil("Mia", User.objects.get())
    take = compared(begin_with_piece(pupil, piece_with_edition()), playing(stops=[6]))
    before = api.get(url := f"/api/takes/{take.pk}").json()
    assert (before["pupil"], before["is_new"]) == (pupil.pk, True)
    spot = f"{url}/dismissed/{before['spots'][0]['id']}"
    assert [api.put(each).status_code for each in (spot, spot, f"{spot}9")] == [204, 204, 400]
    late, said = (
        api.post(f"{url}/comments", {"at": at, "text": "Count"}, "application/json")
        for at in (99, 3.5)
    )
    assert (late.status_code, said.status_code, said.json()["at"]) == (400, 201, 3.5)
    answered = {"spots": [], "dismissed": before["spots"], "comments": [said.json()]}
    assert api.get(url).json() == before | answered | {"is_new": False}
    api.delete(spot)
    api.delete(f"{url}/comments/{said.json()['id']}")
    assert api.get(url).json() == before | {"is_new": False}


def test_the_api_stores_nothing_of_a_call_that_it_refuses(api):
    calls = {
        "exactly one": {"file": midi()},
        "no edition": {"file": midi(), "piece": make_piece().pk},
        "is a score": {"file": score_file(), "reference": score_file()},
    }
    for cause, form in calls.items():
        answer = api.post("/api/takes", form)
        assert answer.status_code == 400
        assert cause in answer.json()["detail"]
    assert not any(table.objects.exists() for table in (Take, Study, Recording))
