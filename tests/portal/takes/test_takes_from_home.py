import re
from datetime import date

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from catalog.lessons.home_links import secret_of
from catalog.lessons.writing import Line, WriteUp, save_lesson
from catalog.models import Recording, ReviewItem, Take
from catalog.recordings.uploads import retry_recording
from catalog.retraining.reanalysing import left_to_analyse
from catalog.takes.answering import name_of
from catalog.takes.queries import new_takes
from inference.notes import Notes
from tests.engraving import engrave_all
from tests.factories import make_pupil
from tests.music import minuet_audio, study, write_wav
from tests.scores import TEMPO_120, musicxml, note
from tests.takes import midi, playing, score_file, work

HTMX = {"headers": {"HX-Request": "true"}}


def choose(client, take, file):
    client.post(f"/studies/{take.study_id}/reference/", {"file": file})


def test_a_take_from_home_is_marked_in_the_score_and_is_new_until_it_is_opened(week, client):
    take = week.send(playing(stops=[6], slower=1.5))
    awaited = re.search(r'hx-get="([^"]+)"', week.page(take).text)[1]
    assert week.home.get(awaited, **HTMX).status_code == 204
    engrave_all()
    assert 'class="engraved"' in week.home.get(awaited, **HTMX).text
    assert [(spot.kind, spot.bars) for spot in take.spots] == [("hesitation", "5–6")]
    assert (take.comparison.tempo, take.set_tempo) == (80, 100)
    page = week.page(take)
    assert "The dashed line is the 100 that was set" in page.text
    assert "Dismiss" not in page.text
    assert "Add the comment" not in page.text
    (shown,) = page.context["spots"]
    assert {"5", "6"} <= {name for line in shown.lines["narrow"] for name in line["names"]}
    addresses = set(re.findall(r'(?:src|data-notes|href|action)="(/(?!static)[^"]*)"', page.text))
    assert all(each.startswith(week.url) for each in addresses)
    assert {week.home.get(each).status_code for each in addresses} == {200, 405}

    assert new_takes([week.pupil]) == {week.pupil.pk: [take]}
    client.get(take.get_absolute_url())
    assert new_takes([week.pupil]) == {}
    assert not (Recording.objects.exists())
    assert not (ReviewItem.objects.exists())


def test_comments_and_dismissals_reach_home_and_outlast_another_reference(week, client):
    take = week.send(playing(stops=[4, 9]))
    url, (first, second) = take.get_absolute_url(), take.spots
    client.post(f"{url}comments/", {"at": "0:07", "text": "Lovely <b>tone</b>"})
    client.post(f"{url}spots/", {"spot": name_of(first), "action": "dismiss"})
    choose(client, take, score_file())
    assert "Waiting for the reference" in week.page(take).text
    work()
    assert Take.objects.get().compared_with.recording.name == "étude.musicxml"
    engrave_all()
    page = week.page(take).text
    picture = re.search(r'src="(/week/[^"]+\.svg)"', page)[1]
    assert week.home.get(picture).status_code == 200
    assert week.home.get(picture.replace(week.url, "/")).status_code == 404
    assert "a reference that 1 of your pupils can open" in client.get("/grade/").text
    assert "Lovely &lt;b&gt;tone" in page
    assert 'data-take="7.00"' in page
    assert first.words not in page
    assert second.words in page

    client.post(f"{url}spots/", {"spot": name_of(first), "action": "restore"})
    client.post(f"{url}comments/{take.comments.get().pk}/remove/")
    page = week.page(take).text
    assert first.words in page
    assert "Lovely" not in page


@pytest.mark.parametrize(("at", "said"), [("9:00", "The take ends at 0:24"), ("soon", "like 1:30")])
def test_a_refused_comment_keeps_its_words(week, client, at, said):
    take = week.send()
    page = client.post(f"{take.get_absolute_url()}comments/", {"at": at, "text": "Slower here"})
    assert (page.status_code, take.comments.count()) == (400, 0)
    assert said in page.text
    assert ">Slower here</textarea>" in page.text


def test_a_take_with_no_reference_is_kept_and_is_compared_once_there_is_one(week, client):
    take = week.send(playing(stops=[6]), "Our tune")
    assert "It is kept, and your teacher can hear it" in week.page(take).text
    assert week.home.get(f"{week.url}takes/{take.pk}/notes").json()["pitch"][0] == 48

    choose(client, take, SimpleUploadedFile("tune.pdf", b"%PDF-1.7" + bytes(999)))
    work()
    assert "The reference could not be read" in week.page(take).text

    choose(client, take, midi(playing(last=24), "mine.mid"))
    work()
    (shown,) = week.page(take).context["spots"]
    assert (shown.spot.kind, shown.lines, bool(shown.notes)) == ("hesitation", {}, True)

    Recording.objects.all().delete()
    page = week.page(take)
    assert "a reference that is no longer there" in page.text
    assert [each.of_reference for each in page.context["spots"]] == [""]


def scale(stop=0):
    onset = np.arange(8.0) + stop * (np.arange(8) >= 4)
    return Notes(onset, onset + 0.9, np.array([60, 62, 64, 65, 67, 69, 71, 72]), np.full(8, 70))


def scale_as_a_score():
    notes = [note(name, 2) for name in "C4 D4 E4 F4 G4 A4 B4 C5".split()]
    first, *others = ("".join(notes[at : at + 2]) for at in range(0, 8, 2))
    return SimpleUploadedFile("scale.musicxml", musicxml(TEMPO_120 + first, *others).encode())


@pytest.mark.parametrize(("file", "bars"), [(scale_as_a_score, "2–3"), (lambda: midi(scale()), "")])
def test_an_exercise_that_is_too_short_to_grade_is_still_a_reference(week, client, file, bars):
    take = week.send(scale(stop=3), "Our tune")
    choose(client, take, file())
    work()
    retry_recording((recording := Recording.objects.get()).pk)
    work()
    engrave_all()
    (shown,) = week.page(take).context["spots"]
    assert (shown.spot.kind, shown.spot.bars, bool(shown.lines)) == ("hesitation", bars, bool(bars))
    assert "Hear how it goes" in week.home.get(week.url).text
    assert len(week.home.get(f"{week.url}studies/{take.study_id}/notes").json()["pitch"]) == 8
    assert f'value="{recording.pk}" selected' in client.get(take.study.get_absolute_url()).text
    assert "It has no level, but its notes" in client.get(recording.get_absolute_url()).text
    assert not left_to_analyse("another").filter(recording=recording).exists()


def test_a_take_of_another_piece_is_said_to_be_one(week):
    page = week.page(week.send(study(4))).text
    assert "sounds like another piece" in page
    assert "To work on" not in page


def test_sound_is_set_against_the_teachers_own_recording(week, client, tmp_path):
    sound = write_wav(tmp_path / "a.wav", minuet_audio()[: 10 * 16_000]).read_bytes()
    take = week.send(title="Our tune", file=SimpleUploadedFile("take.wav", sound))
    choose(client, take, SimpleUploadedFile("mine.wav", sound))
    work()
    assert Take.objects.get().comparison.speed == pytest.approx(1, abs=0.02)
    assert week.home.get(f"{week.url}takes/{take.pk}/sound")["Content-Type"] == "audio/mpeg"
    assert week.home.get(f"{week.url}studies/{take.study_id}/sound").getvalue() == sound


def test_a_link_opens_only_this_weeks_takes_of_its_own_pupil(week, client, member):
    take = week.send()
    sibling = make_pupil("Leo", member)
    save_lesson(sibling, WriteUp(date(2026, 3, 2), [Line(take.study.piece)]))
    paths = [f"takes/{take.pk}/{each}" for each in ("", "sound", "notes")]
    paths += [f"studies/{take.study_id}/{each}" for each in ("", "notes")]

    def answers(prefix):
        return {Client().get(prefix + path).status_code for path in paths}

    assert answers(week.url) == {200}
    assert answers(f"/week/{secret_of(sibling)}/") == answers("/") == {404}
    for action in ("comments", "spots"):
        assert week.home.post(f"{week.url}takes/{take.pk}/{action}/").status_code == 404
    save_lesson(week.pupil, WriteUp(date(2026, 3, 9), [Line(title="Scales")]))
    assert answers(week.url) == {404}
    assert "Mia does not see this take" in client.get(take.get_absolute_url()).text


def test_bad_files_and_too_many_takes_are_refused_with_the_cause(week, settings):
    settings.GRADUS_RATE_LIMITS = settings.GRADUS_RATE_LIMITS | {"takes": (3, 86400)}
    files = [SimpleUploadedFile("a.mp3", b""), score_file(), midi(), midi()]
    answers = [week.post("Study", {"file": file}, **HTMX) for file in files]
    assert [(each.status_code, each.text.partition(".")[0]) for each in answers] == [
        (400, "The file is empty"),
        (400, "This file is a score"),
        (200, ""),
        (429, "That is too many: the limit is 3 takes in a day"),
    ]
    assert Take.objects.count() == 1


def test_what_is_no_music_fails_with_its_cause_and_can_be_tried_again(week):
    take = week.send(file=SimpleUploadedFile("letter.mp3", b"Dear teacher"))
    assert "could not be compared. This is not a recording" in week.page(take).text
    week.home.post(f"{week.url}takes/{take.pk}/retry/")
    assert "Waiting for its turn" in week.page(take).text


def test_home_deletes_a_take_with_its_file_only_until_it_is_opened(
    week, client, django_capture_on_commit_callbacks
):
    opened, new = week.send(), week.send()
    client.get(opened.get_absolute_url())
    with django_capture_on_commit_callbacks(execute=True):
        for take in (opened, new):
            week.home.post(f"{week.url}takes/{take.pk}/delete/")
    assert list(Take.objects.all()) == [opened]
    assert [default_storage.exists(take.file.name) for take in (opened, new)] == [True, False]
    with django_capture_on_commit_callbacks(execute=True):
        week.pupil.delete()
    assert not default_storage.exists(opened.file.name)
