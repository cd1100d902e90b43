import re

import numpy as np
import pytest
from playwright.sync_api import expect

from inference.rendering.banks import modelled_piano
from tests.browser.people import sign_up
from tests.music import SAMPLE, minuet_audio, played, write_sound, write_wav
from tests.scores import etude


def test_a_click_on_the_picture_plays_from_there(page):
    page.goto("/")
    page.set_input_files("#file", SAMPLE)
    expect(page.locator("#reasons")).to_contain_text(re.compile("hardest at|as hard throughout"))
    expect(page.locator(".skills tr")).to_have_count(7)
    curve = page.locator(".curve")
    curve.click(position={"x": curve.bounding_box()["width"] * 0.75, "y": 80})
    audio = page.locator("audio")
    assert audio.evaluate("audio => audio.currentTime") == pytest.approx(19, abs=2.5)
    assert not audio.evaluate("audio => audio.paused")


def test_a_part_of_a_recording_can_be_graded(page):
    page.goto("/")
    page.get_by_text("Grade only a part").click()
    page.fill("[name=start]", "0:20")
    page.fill("[name=end]", "0:10")
    page.set_input_files("#file", SAMPLE)
    expect(page.get_by_role("alert")).to_have_text("The end must come after the start.")
    page.fill("[name=start]", "")
    page.set_input_files("#file", SAMPLE)
    expect(page.locator(".facts")).to_contain_text("from 0:00 to 0:10")

    page.get_by_text("Grade only a part").click()
    page.fill("[name=start]", "12")
    page.get_by_role("button", name="Grade again").click()
    expect(page.locator(".facts")).to_contain_text("from 0:12 to 0:25")
    expect(page.locator(".curve .time").first).to_have_text("0:12")


def test_a_score_without_a_tempo_is_graded_and_can_be_given_another(page):
    page.goto("/")
    page.set_input_files(
        "#file",
        {"name": "étude.musicxml", "mimeType": "text/xml", "buffer": etude(tempo="").encode()},
    )
    expect(page.locator("#tempo")).to_contain_text("a moderate tempo")
    page.get_by_label("Quarter notes").fill("120")
    page.get_by_role("button", name="Grade it at this tempo").click()
    expect(page.locator("#tempo")).to_contain_text("120 quarter notes a minute, as you asked")
    page.get_by_role("button", name=re.compile("Play bars 1")).first.click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert 20 <= float(page.locator(".notes-player input").input_value()) < 36


def test_a_techniques_passage_plays_and_stops_at_its_end(page, tmp_path):
    scale = [60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79, 81, 83, 84]
    runs = played(*(scale + scale[-2:0:-1]) * 5, gap=0.12)
    rng = np.random.default_rng(3)
    sound = modelled_piano(rng).play(runs, runs.end + 1, rng)
    page.goto("/")
    page.set_input_files("#file", write_wav(tmp_path / "scales.wav", 0.7 * sound / np.ptp(sound)))
    expect(page.locator("#reasons")).to_contain_text("scale passages")
    passage = page.get_by_role("button", name="Play scales").first
    passage.click()
    audio, end = page.locator("audio"), float(passage.get_attribute("data-play-to"))
    assert not audio.evaluate("audio => audio.paused")
    audio.evaluate("(audio, end) => { audio.currentTime = end - 0.5; }", end)
    expect(audio).to_have_js_property("paused", True)
    assert audio.evaluate("audio => audio.currentTime") == pytest.approx(end, abs=2)


def test_a_take_from_the_microphone_is_graded(launch, site, tmp_path):
    sound = write_sound(tmp_path / "room.wav", minuet_audio(), "pcm_s16le", rate=48_000)
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={sound}"]
    with launch(args=fake) as listening:
        page = listening.new_page(permissions=["microphone"])
        page.goto(site.url)
        page.get_by_role("button", name="Record now").click()
        page.get_by_role("button", name=re.compile(r"Stop and grade \(0:(09|[1-5]\d)")).click()
        expect(page.locator("#level")).to_be_visible()
        assert page.inner_text("h1") == "Microphone take.webm"


def test_a_refused_microphone_is_explained(page):
    page.goto("/")
    page.get_by_role("button", name="Record now").click()
    expect(page.get_by_role("alert")).to_contain_text("microphone could not be used")


def test_a_catalogue_piece_says_why_without_any_notes(visitor):
    page = visitor(java_script_enabled=False)
    page.goto("/pieces/joplin-maple-leaf-rag/")
    expect(page.locator("#reasons")).to_contain_text(re.compile("hardest at|as hard throughout"))
    expect(page.locator(".why")).to_contain_text("Widest span needed at once: an octave")
    expect(page.locator(".why [data-play-from]")).to_have_count(0)


def test_an_excerpt_plays_from_the_same_place_for_its_owner_and_their_teacher(visitor):
    student, teacher = visitor(), visitor()
    sign_up(teacher, "teacher")
    sign_up(student, "student")
    student.goto("/")
    student.get_by_text("Grade only a part").click()
    student.fill("[name=start]", "0:10")
    student.fill("[name=end]", "0:22")
    student.set_input_files("#file", SAMPLE)
    expect(student.locator("#level")).to_be_visible()
    teacher.goto("/curricula/")
    teacher.fill("[name=name]", "Ada")
    teacher.get_by_role("button", name="Add").click()
    teacher.get_by_role("button", name="Invite").click()
    result = student.url
    student.goto(teacher.get_by_label("Invitation link").input_value())
    student.locator("main button").click()
    student.get_by_label("from 0:10 to 0:22").check()
    student.get_by_role("button", name="Share just these").click()
    expect(student.get_by_role("status")).to_be_visible()

    for page, start, length in ((student, 0, 25.4), (teacher, 10, 12)):
        page.goto(result)
        page.wait_for_function("() => document.querySelector('audio').duration")
        audio, curve = page.locator("audio"), page.locator(".curve")
        audio.evaluate("audio => audio.playbackRate = 0")
        curve.click(position={"x": curve.bounding_box()["width"] / 2, "y": 80})
        heard = audio.evaluate("audio => [audio.currentTime, audio.duration]")
        assert heard == pytest.approx([16 - start, length], abs=0.6)
        expect(page.locator(".playhead")).to_have_attribute("x1", re.compile(r"^(49|50)"))
