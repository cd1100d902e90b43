import signal
from contextlib import contextmanager

import requests

from benchmarks import faults
from benchmarks.own_site import recording_id
from catalog.recordings.jobs import GAVE_UP
from tests.installation import eventually, is_alive
from tests.music import SAMPLE


@contextmanager
def down(site, name):
    """With the launcher paused, so that it cannot start the server again."""
    server = eventually(lambda: site.process(name))
    site.launcher.suspend()
    try:
        server.send_signal(signal.SIGINT)
        eventually(lambda: not is_alive(server))
        yield
    finally:
        site.launcher.resume()
        eventually(lambda: requests.get(f"{site.url}/health").ok)


def state(site, recording):
    rows = site.query(
        "SELECT status, attempts, error FROM catalog_rendition WHERE recording_id = %s", recording
    )
    return rows[0] if rows else (None, None, None)


def test_each_accepted_recording_ends_once_whatever_is_killed(running):
    seen = faults.run(running, recordings=12, rounds=1, seconds=6, seed=0, takes=2)
    assert not [what for what in seen if what.startswith("WRONG")]
    assert (seen["accepted"], seen["takes accepted"]) == (12, 2)
    assert seen["graded once"] >= 10, seen  # one is not music, and one may be hit by three kills


def test_with_the_broker_down_browsing_works_and_an_upload_waits(running):
    with down(running, "redis"):
        assert "Sonata" in requests.get(f"{running.url}/pieces/?q=sonata").text
        recording = recording_id(running.upload(SAMPLE.read_bytes()))
        assert state(running, recording)[0] == "queued"
    eventually(lambda: state(running, recording)[0] == "done")


def test_with_the_database_down_every_answer_says_so_and_nothing_is_stored(running):
    before = set(running.home.media.glob("*/*"))
    with down(running, "postgres"):
        answers = [requests.get(running.url + path) for path in ("/pieces/", "/api/pieces")]
        for answer in (*answers, running.upload(SAMPLE.read_bytes())):
            assert answer.status_code == 503
            assert "The database does not answer" in answer.text
    assert set(running.home.media.glob("*/*")) == before


def test_a_recording_that_crashes_its_worker_every_time_is_given_up(running):
    recording = recording_id(running.upload(SAMPLE.read_bytes() * 40))
    for attempt in (1, 2, 3):
        eventually(lambda n=attempt: state(running, recording)[:2] == ("working", n))
        child = eventually(lambda: running.process("child"))
        child.send_signal(signal.SIGSEGV)
        eventually(lambda crashed=child: not is_alive(crashed))
        running.query("UPDATE catalog_rendition SET touched = '2000-01-01' RETURNING id")
    eventually(lambda: state(running, recording)[0] != "working")
    assert state(running, recording) == ("failed", 3, GAVE_UP)
