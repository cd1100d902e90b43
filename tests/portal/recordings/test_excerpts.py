"""An excerpt gives others only the excerpt, and its owner keeps the whole."""

import io
import zipfile
from datetime import timedelta
from pathlib import Path

import av
import numpy as np
import pytest
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils import timezone
from scipy.signal import correlate

from catalog.models import PendingCut, Recording, Rendition
from catalog.recordings import excerpts
from catalog.recordings.grading import grade_recording
from inference.readers.audio import SAMPLE_RATE, decode
from inference.readers.midi import write_midi
from tests.factories import make_analysis, make_recording
from tests.music import SAMPLE, minuet_audio, study, write_sound
from tests.scores import etude

pytestmark = pytest.mark.django_db
PART = {"start": "0:10", "end": "0:20"}


def sound_of(recording, client, **headers):
    return client.get(f"{recording.get_absolute_url()}sound", headers=headers)


def place_in_the_minuet(answer, tmp_path):
    """From which second to which the sound that was sent lies."""
    (tmp_path / "sent").write_bytes(answer.getvalue())
    sent = decode(tmp_path / "sent")
    start = np.argmax(correlate(minuet_audio(), sent, "valid")) / SAMPLE_RATE
    return pytest.approx((start, start + len(sent) / SAMPLE_RATE), abs=0.06)


def test_a_teacher_gets_the_part_alone_even_of_a_video_whose_original_is_deleted(
    client, graded, share, tmp_path, django_capture_on_commit_callbacks
):
    lesson = write_sound(tmp_path / "a.mp4", minuet_audio(), "aac", video=True).read_bytes()
    whole = graded(lesson, "lesson.mp4")
    client.post(f"{whole.get_absolute_url()}excerpt/", PART)
    grade_recording((part := Recording.objects.latest("created")).pk)
    teacher = share(part)
    with django_capture_on_commit_callbacks(execute=True):
        assert (
            "Its file stays" in client.post(f"{whole.get_absolute_url()}delete/", follow=True).text
        )

    assert place_in_the_minuet(sound_of(part, teacher), tmp_path) == (10, 20)
    with av.open(str(tmp_path / "sent")) as sent:
        assert [stream.type for stream in sent.streams] == ["audio"]
    past_its_end = f"bytes={(tmp_path / 'sent').stat().st_size}-"
    assert sound_of(part, teacher, Range=past_its_end).status_code == 416
    onsets = teacher.get(f"{part.get_absolute_url()}notes").json()["onset"]
    assert 10 <= min(onsets) < max(onsets) < 20
    exported = zipfile.ZipFile(io.BytesIO(teacher.get("/account/export.zip").getvalue()))
    assert [Path(name).name for name in exported.namelist()] == ["account.json", "pupil.json"]
    assert sound_of(part, client).getvalue() == lesson

    part.refresh_from_db()
    names = part.rendition.file.name, part.cut.name
    with django_capture_on_commit_callbacks(execute=True):
        client.post(f"{part.get_absolute_url()}delete/")
    assert [default_storage.exists(name) for name in names] == [False, False]


def test_a_student_can_tell_the_part_from_the_whole_when_sharing(client, member, stored, share):
    share(stored())
    page = client.get(f"/teachers/{member.teachers.get().pk}/").text
    assert "take.mp3, from 0:10 to 0:20" in page


def test_no_tag_comes_along(graded, share):
    title = b"\0Lesson at 4 Elm Road"
    frame = b"TIT2" + len(title).to_bytes(4) + bytes(2) + title
    tagged = b"ID3\3\0\0" + len(frame).to_bytes(4) + frame + SAMPLE.read_bytes()
    part = graded(tagged, "lesson.mp3", **PART)
    answer = sound_of(part, share(part))
    assert (answer["Content-Type"], b"Elm Road" in answer.getvalue()) == ("audio/mpeg", False)
    assert answer["Content-Disposition"] == 'inline; filename="lesson (part).mp3"'


def test_of_a_midi_file_or_a_score_others_get_only_the_parts_notes(client, graded, share, tmp_path):
    write_midi(study(3), tmp_path / "a.mid")
    for name, content in [
        ("a.mid", (tmp_path / "a.mid").read_bytes()),
        ("a.xml", etude().encode()),
    ]:
        teacher = share(part := graded(content, name, **PART))
        assert sound_of(part, teacher).status_code == 404
        assert "Download" not in teacher.get(part.get_absolute_url()).text
        onsets = teacher.get(f"{part.get_absolute_url()}notes").json()["onset"]
        assert 10 <= min(onsets) < max(onsets) < 20
        assert sound_of(part, client).getvalue() == content
    excerpts.call_worker()
    assert not PendingCut.objects.exists()


@pytest.mark.parametrize("status", ["queued", "failed"])
def test_an_ungraded_excerpt_gives_others_nothing_to_hear_or_to_press(member, share, status):
    teacher = share(part := make_recording(owner=member))
    Recording.objects.update(end=20)
    Rendition.objects.update(status=status)
    page = teacher.get(part.get_absolute_url()).text
    assert sound_of(part, teacher).status_code == 404
    assert [text for text in ("<audio", "Delete it", "Your recording") if text in page] == []


@pytest.fixture
def stored(member):
    """Makes an excerpt that was graded and never cut."""

    def excerpt(content=None):
        recording = make_recording(content, member)
        make_analysis(recording=recording, transcriber="builtin")
        Recording.objects.filter(pk=recording.pk).update(start=10, end=20)
        excerpts.call_worker()
        return recording

    return excerpt


def test_a_stored_excerpt_is_withheld_until_a_worker_has_cut_it(client, stored, share, tmp_path):
    stored()
    teacher = share(part := stored())
    assert sound_of(part, teacher).status_code == 404
    assert "is not ready" in teacher.get(part.get_absolute_url()).text
    assert excerpts.cut_next()  # the shared one first
    assert place_in_the_minuet(sound_of(part, teacher), tmp_path) == (10, 20)
    assert sound_of(part, client).getvalue() == SAMPLE.read_bytes()
    assert [excerpts.cut_next(), excerpts.cut_next()] == [True, False]


def test_cutting_outlasts_an_outage_but_not_a_bad_file_or_three_crashes(stored, monkeypatch):
    def fail(*arguments):
        raise ConnectionRefusedError

    long_ago = timezone.now() - timedelta(hours=1)
    stored(b"no sound")
    assert (excerpts.cut_next(), PendingCut.objects.get().status) == (True, "failed")
    stored()
    with monkeypatch.context() as outage:
        outage.setattr(FileSystemStorage, "_open", fail)
        for _ in range(4):
            assert not excerpts.cut_next()
            assert PendingCut.objects.filter(touched__gt=timezone.now()).update(touched=long_ago)
    monkeypatch.setattr(excerpts, "store_cut", fail)
    for _ in range(3):
        with pytest.raises(ConnectionRefusedError):
            excerpts.cut_next()
        assert not excerpts.cut_next()
        PendingCut.objects.update(touched=long_ago)
        excerpts.call_worker()
    assert [each.status for each in PendingCut.objects.all()] == ["failed"] * 2
