import numpy as np
import psycopg
from playwright.sync_api import expect

from inference.readers.midi import write_midi
from tests.installation import eventually
from tests.music import SAMPLE, minuet_audio, study, write_wav


def upload(page, file):
    page.goto("/")
    page.set_input_files("#file", file)


def test_a_recording_goes_in_and_a_level_and_a_next_piece_come_out(page, visitor):
    upload(page, SAMPLE)
    expect(page.locator("#range")).to_contain_text("level")
    level, url = float(page.inner_text("#level")), page.url
    assert 1 <= level <= 3.5
    page.wait_for_function("() => document.querySelector('audio').duration > 25")

    page.reload()
    assert float(page.inner_text("#level")) == level
    assert visitor().goto(url).status == 404

    own = int(page.inner_text(".verdict .badge").split()[-1])
    suggested = [
        int(text.split()[-1]) for text in page.locator("#next ol .badge").all_inner_texts()
    ]
    assert len(suggested) == 8
    assert set(suggested) <= {own, own + 1}

    first = page.locator("#next .title").first
    title = first.inner_text()
    first.click()
    expect(page.get_by_role("heading", name="Board grades")).to_be_visible()
    assert title.startswith(page.inner_text("h1"))
    expect(page.locator("#next > ol > li")).to_have_count(8)


def test_bad_files_get_their_cause_and_the_worker_carries_on(page, tmp_path):
    upload(page, {"name": "empty.mp3", "mimeType": "audio/mpeg", "buffer": b""})
    expect(page.get_by_role("alert")).to_have_text("The file is empty.")
    (tmp_path / "cut.mp3").write_bytes(SAMPLE.read_bytes()[:70_000])
    (tmp_path / "letter.mp3").write_text("Dear teacher")
    write_wav(tmp_path / "silence.wav", np.zeros(160_000))
    for name, cause in [
        ("cut.mp3", "cut off"),
        ("letter.mp3", "not a recording"),
        ("silence.wav", "silent"),
    ]:
        upload(page, tmp_path / name)
        expect(page.locator("#failure")).to_contain_text(cause)

    with (tmp_path / "huge.wav").open("wb") as huge:
        huge.truncate(300_000_001)
    upload(page, tmp_path / "huge.wav")
    expect(page.get_by_role("alert")).to_contain_text("300 MB")

    page.get_by_role("button", name="Try our little minuet").click()
    expect(page.locator("#level")).to_be_visible()


def test_a_dropped_midi_file_is_graded_and_plays(page, tmp_path):
    write_midi(study(3), tmp_path / "study.mid")
    page.goto("/grade/")
    dropped = page.evaluate_handle(
        """bytes => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([new Uint8Array(bytes)], "study.mid"));
            return dropped;
        }""",
        list((tmp_path / "study.mid").read_bytes()),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    page.get_by_role("button", name="Play the notes").click()
    page.wait_for_function("() => document.querySelector('.notes-player input').value > 0")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_grading_works_without_javascript(visitor):
    page = visitor(java_script_enabled=False)
    upload(page, SAMPLE)
    page.get_by_role("button", name="Grade it").click()
    expect(page.locator("#level")).to_be_visible()


def test_results_and_unfinished_jobs_survive_a_crash(page, site, tmp_path):
    upload(page, SAMPLE)
    expect(page.locator("#level")).to_be_visible()
    finished, level = page.url, page.inner_text("#level")

    upload(page, write_wav(tmp_path / "long.wav", np.tile(minuet_audio(), 16)))
    expect(page.locator(".working")).to_contain_text("Listening for the notes")
    for process in (site.process, *site.processes()):
        process.kill()
    site.process.wait()
    site.start()

    expect(page.locator("#level")).to_be_visible()
    with psycopg.connect(site.home.database_url) as database:
        tries = "SELECT attempts FROM catalog_rendition WHERE recording_id IN "
        tries += "(SELECT id FROM catalog_recording WHERE name = 'long.wav')"
        assert database.execute(tries).fetchall() == [(2,)]
    page.goto(finished)
    assert page.inner_text("#level") == level


def test_a_killed_worker_and_broker_are_replaced(page, site):
    for process in site.processes("portal.celery") + site.processes("redis-server"):
        process.kill()
    eventually(lambda: site.output.count("is starting again") == 2)
    upload(page, SAMPLE)
    expect(page.locator("#level")).to_be_visible()
