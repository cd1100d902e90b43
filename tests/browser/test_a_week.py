"""A week between two lessons, on the teacher's phone and on the family's."""

import re
from datetime import date, timedelta
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from catalog.lessons.models import LONGEST_ENTRY_NOTE, LONGEST_NOTE, LONGEST_TITLE, MOST_ENTRIES
from tests.browser.ears import listen, pitches
from tests.browser.people import check, click, sign_up
from tests.practice import bass_of
from tests.takes import midi, playing, score_file

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
AS_A_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PIECE = "Für Elise"  # it has a video; the étude stands in for its score


@pytest.fixture
def teacher(visitor):
    """On the page of a new pupil."""
    page = visitor(**PHONE, timezone_id="Pacific/Kiritimati")
    sign_up(page, "teacher")
    page.goto("/pupils/")
    page.get_by_label("Pupil’s name").fill("Mia")
    click(page, "Add")
    click(page, "Mia", "link")
    return page


def as_chosen(file):
    return {"name": file.name, "mimeType": "application/octet-stream", "buffer": file.read()}


def printed_pages(page):
    return [
        len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")
    ]


def at_home(visitor, site, link):
    """The family's phone, and all that it sends to other sites, for which a mock answers."""
    page, elsewhere = listen(visitor(**PHONE)), []

    def mock(route):
        elsewhere.append((route.request.url, route.request.all_headers()))
        route.fulfill(body="A video")

    page.route(lambda url: not url.startswith(site.url), mock)
    page.goto(link)
    return page, elsewhere


def write_first_lesson(teacher):
    click(teacher, "Write up a lesson", "link")
    today = teacher.evaluate("new Date().toLocaleDateString('sv')")
    expect(teacher.get_by_label("Day of the lesson")).to_have_value(today)
    teacher.get_by_label("Day of the lesson").fill(str(date.fromisoformat(today) - timedelta(7)))
    teacher.get_by_label("What to practise").fill("G major scale")
    teacher.get_by_label("Find a piece").fill("fur elise woo 59")
    teacher.get_by_label("Find a piece").press("Enter")
    row = teacher.locator("#found .row").first
    row.get_by_role("checkbox", name=PIECE).check()
    row.get_by_label("Bars").fill("5-8")
    row.get_by_label("Hands").select_option("left")
    row.get_by_label("Metronome").fill("90")
    teacher.get_by_label("A note for home").fill("Slowly, and count aloud.")
    check(teacher)
    click(teacher, "Save the lesson")
    return teacher.get_by_label("The link for home").input_value()


def bring_the_score(teacher):
    click(teacher, "Write up a lesson", "link")
    click(teacher, f"Takes and reference for {PIECE}", "link")
    teacher.locator("#reference .scripted input[type=file]").set_input_files(
        as_chosen(score_file())
    )
    expect(teacher.locator("#reference")).to_contain_text("your file étude")


def test_a_week_from_one_lesson_to_the_next(visitor, site, teacher):
    pupils_page, link = teacher.url, write_first_lesson(teacher)
    bring_the_score(teacher)

    home, elsewhere = at_home(visitor, site, link)
    expect(home.get_by_role("heading", name="G major scale")).to_be_visible()
    expect(home.locator(".directions")).to_have_text("Bars 5–8Left handMetronome 90")
    home.get_by_role("button", name="Watch a video").click()
    expect(home.frame_locator("#dock iframe").locator("body")).to_have_text("A video")
    click(home, "Stop")
    work = home.locator(".to-practise > li", has_text=PIECE)
    work.get_by_label("A recording or MIDI file").set_input_files(
        as_chosen(midi(playing(stops=[6], slower=1.3)))
    )
    expect(home.locator("#spots")).to_contain_text("6")

    click(home, "This week", "link")
    check(home)
    assert printed_pages(home) == [1, 1]
    click(home, "Score and sound", "link")
    expect(home.locator(".cursor")).to_be_visible()
    expect(home.get_by_label("Speed")).to_have_value("75")
    home.get_by_role("button", name="Play").click()
    assert pitches(home, 1) == [bass_of(5)]
    click(home, "This week", "link")

    teacher.goto("/pupils/")
    expect(teacher.get_by_role("link", name="1 new take")).to_be_visible()
    click(teacher, "Write up Mia’s lesson", "link")
    teacher.get_by_role("group", name=PIECE).locator(".takes li", has_text="New").locator(
        "a"
    ).click()
    expect(teacher.locator("#spots .spot")).to_have_count(1)
    expect(teacher.locator("#spots .spot rect.marked").first).to_be_attached()
    teacher.get_by_role("textbox", name="Comment").fill("Look ahead into bar 6.")
    click(teacher, "Add the comment")
    home.reload()
    work.locator(".takes a").click()
    expect(home.locator("#comments")).to_contain_text("Look ahead into bar 6.")

    teacher.goto(pupils_page)
    click(teacher, "Write up a lesson", "link")
    teacher.get_by_role("group", name=PIECE).get_by_label("Learned").check()
    suggested = teacher.locator(".row.suggested").first
    next_piece = suggested.locator(".name").inner_text()
    suggested.get_by_role("checkbox").check()
    click(teacher, "Save the lesson")
    teacher.goto(f"{pupils_page}repertoire/?status=learned")
    expect(teacher.locator("main")).to_contain_text(PIECE)

    home.goto(link)
    expect(home.locator(".learned")).to_contain_text(PIECE)
    expect(home.locator(".to-practise h2")).to_contain_text(["G major scale", next_piece])
    assert [headers["referer"] for _, headers in elsewhere] == [f"{site.url}/"]
    assert link.split("/")[-2] not in str(elsewhere) + site.output


def test_a_week_of_any_length_prints_on_one_page(teacher):
    def words(length):
        return ("Wrists low, and warm sound. " * 40)[:length]

    click(teacher, "Write up a lesson", "link")
    writing, token = teacher.url, teacher.locator("[name=csrfmiddlewaretoken]").input_value()
    for day, entries in enumerate((1, 2, 5, 10, MOST_ENTRIES), 1):
        fields = {"csrfmiddlewaretoken": token, "day": f"2025-03-0{day}", "save": ""}
        fields |= {"note": words(LONGEST_NOTE), "row": [f"set{n}" for n in range(entries)]}
        for row in fields["row"]:
            said = {"title": f"{row} {words(LONGEST_TITLE - 6)}", "note": words(LONGEST_ENTRY_NOTE)}
            said |= {"bars": words(40), "hands": "separately", "tempo": 100}
            fields |= {f"{row}-{name}": text for name, text in said.items()}
        saved = teacher.request.post(writing, data=urlencode(fields, True), headers=AS_A_FORM)
        teacher.goto(saved.url.replace("/pupils/", "/week/"))
        expect(teacher.locator(".to-practise > li")).to_have_count(entries)
        assert printed_pages(teacher) == [1, 1], entries
