"""The score's page: what really sounds, and where the cursor really stands."""

import re
from itertools import cycle, islice, pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.ears import forget, listen, pitches, struck
from tests.browser.people import check
from tests.installation import eventually
from tests.practice import TITLE, bass_of, study

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# The engraved bars, each with its name and its box in the window.
BARS = """async () => {
  const map = await (await fetch(document.querySelector("#sheet").dataset.map)).json();
  const shown = [...document.querySelectorAll("[data-layout]")].find((each) => each.offsetParent);
  const { bars, systems } = map[shown.dataset.layout];
  return bars.map(({ name, system, left, right }) => {
    const { x, y, width } = shown.querySelectorAll("img")[system].getBoundingClientRect();
    const { top, bottom } = systems[system], scale = width / systems[system].width;
    const [across, down] = [(at) => x + at * scale, (at) => y + at * scale];
    return { name, left: across(left), right: across(right), top: down(top), bottom: down(bottom) };
  });
}"""
UNDER_THE_CURSOR = f"""async () => {{
  const bars = await ({BARS})();
  const {{ x, y, width, height }} = document.querySelector(".cursor").getBoundingClientRect();
  const [across, down] = [x + width / 2, y + height / 2];
  const bar = bars.find((bar) =>
    bar.left <= across && across <= bar.right && bar.top < down && down < bar.bottom);
  const floor = document.querySelector(".controls").getBoundingClientRect().top;
  return bar && bar.top >= 0 && bar.bottom <= floor ? Number(bar.name) : null;
}}"""


@pytest.fixture(scope="module")
def score(site):
    site.shell("from tests.practice import bring_study; bring_study()")
    found = eventually(
        lambda: re.search(r"/pieces/[\w-]+/", site.get("/api/pieces?q=staircase+study&has=score"))
    )
    eventually(lambda: "data-map" in site.get(f"{found[0]}score/"))
    eventually(lambda: "/engravings/" in site.get(found[0]))
    return f"{found[0]}score/"


def opened(page, url):
    listen(page).goto(url)
    expect(page.locator(".cursor")).to_be_visible()
    return page


def cursor_reaches(page, *bars):
    """Waits until it is seen in one of these bars, in the window and clear of the controls."""
    eventually(lambda: page.evaluate(UNDER_THE_CURSOR) in bars, 30)


def tap_bar(page, number):
    top = page.evaluate(BARS)[number - 1]["top"]
    page.evaluate("(top) => scrollBy({ top: top - 200, behavior: 'instant' })", top)
    bar = page.evaluate(BARS)[number - 1]
    page.mouse.click(bar["right"] - 15, (bar["top"] + bar["bottom"]) / 2)


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_piece_is_found_heard_and_its_hardest_bars_looped_with_one_hand(visitor, score, device):
    page = listen(visitor(**device))
    page.goto("/pieces/")
    page.get_by_role("searchbox").fill("staircase study")
    page.keyboard.press("Enter")
    row = page.locator(".pieces li", has_text=TITLE)
    row.get_by_role("button", name="Play").click()
    assert pitches(page, 3) == [bass_of(1), 65, 67]

    row.get_by_role("link", name=TITLE).click()
    page.locator("a:has(img.engraved)").click()
    expect(page.locator(".cursor")).to_be_attached()
    check(page)
    hardest = page.locator(".hardest li").first
    first, last = map(int, re.search(r"Bars (\d+)–(\d+)", hardest.inner_text()).groups())
    assert first <= 14 < last

    page.get_by_label("Hands").select_option("Left")
    page.get_by_label("Speed").select_option("150%")
    hardest.get_by_role("button", name=f"Loop bars {first}–{last}", exact=True).click()
    cursor_reaches(page, last - 1, last)
    cursor_reaches(page, first, first + 1)
    count = last - first + 3
    assert pitches(page, count) == list(islice(cycle(map(bass_of, range(first, last + 1))), count))
    assert page.url.endswith(f"{score}?bars={first}-{last}&hand=left&speed=150")


def test_an_address_names_bars_a_hand_and_a_speed(visitor, score):
    page = opened(visitor(**PHONE), f"{score}?bars=13–14&hand=RH&speed=50%25")
    cursor_reaches(page, 13)
    page.get_by_role("button", name="Play", exact=True).tap()
    heard = struck(page, 4)[:4]
    assert [note.pitch for note in heard] == [72, 74, 76, 77]
    assert [b.at - a.at for a, b in pairwise(heard)] == pytest.approx([1 / 3] * 3, abs=0.02)

    page.goto(f"{score}?bars=90-<b>&hand=foot&speed=0")
    expect(page.locator("#misaddressed")).to_have_text(
        "This score has no bars 90–<b>. The hand must be left or right. "
        "The speed must be from 20 to 150 per cent."
    )


def test_a_tapped_bar_starts_there_and_the_cursor_takes_the_repeat(visitor, score):
    page = opened(visitor(**PHONE), f"{score}?hand=left&speed=150")
    tap_bar(page, 4)
    cursor_reaches(page, 1, 2)
    assert pitches(page, 3) == [bass_of(4), bass_of(1), bass_of(2)]


def test_two_taps_choose_a_loop_and_a_tap_outside_it_ends_it(visitor, score):
    page = opened(visitor(**PHONE), f"{score}?hand=left&speed=150")
    page.get_by_role("button", name="Loop", exact=True).tap()
    tap_bar(page, 4)
    expect(page.locator("#hint")).to_have_text("Tap the last bar")
    tap_bar(page, 6)
    assert pitches(page, 4) == [bass_of(bar) for bar in (4, 5, 6, 4)]  # without the repeat
    assert "bars=4-6" in page.url
    tap_bar(page, 10)
    cursor_reaches(page, 10, 11)
    assert "bars" not in page.url


def test_keys_move_loop_and_play_and_a_pause_keeps_the_place(visitor, score):
    page = opened(visitor(**DESKTOP), score)
    for key in ("ArrowRight", "[", "ArrowRight", "]", "h", "h", "-", "0"):
        page.keyboard.press(key)
    assert page.url.endswith("?bars=2-3&hand=left&speed=90")
    expect(page.locator("#said")).to_have_text("Bar 2")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    assert pitches(page, 1) == [bass_of(3)]
    cursor_reaches(page, 2)
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    resting = page.locator(".cursor").get_attribute("style")
    page.keyboard.press("h")
    assert page.locator(".cursor").get_attribute("style") == resting


def test_the_page_follows_the_cursor_but_not_a_reader_who_scrolls_away(visitor, score):
    page = opened(visitor(viewport={"width": 390, "height": 500}), f"{score}?speed=150")
    page.emulate_media(reduced_motion="reduce")  # or the wheel may meet a glide that is under way
    tap_bar(page, 13)
    cursor_reaches(page, 16, 17)
    page.mouse.wheel(0, -5000)
    page.wait_for_function("() => scrollY === 0")
    where = page.get_by_title("Show this place")
    expect(where).to_have_text(re.compile("Bar 2[01]"))
    assert page.evaluate("scrollY") == 0
    where.click()
    cursor_reaches(page, *range(20, 25))


def test_the_music_shows_without_a_script_and_prints_with_its_title_and_credit(visitor, score):
    page = visitor(java_script_enabled=False, **PHONE)
    page.goto(score)
    expect(page.locator("[data-layout=narrow] img").first).to_be_visible()
    expect(page.locator("main button:visible")).to_have_text(["Check my playing"])  # a plain form

    page = opened(visitor(color_scheme="dark", **PHONE), score)
    page.emulate_media(media="print")
    picture = page.locator("[data-layout=wide] img").first
    expect(picture).to_be_visible()
    expect(picture).to_have_css("filter", "none")
    printed = re.sub(r"\s+", " ", page.inner_text("body"))
    assert printed == f"JOSEPH HAYDN {TITLE} Edition: Our own engraving. Source · CC0 1.0"


def test_an_upload_plays_while_it_is_engraved_and_goes_on_when_the_picture_comes(page, site):
    listen(page).goto("/")
    file = {"name": "study.musicxml", "mimeType": "text/xml", "buffer": study().encode()}
    page.set_input_files("#file", file)
    expect(page.locator("#level")).to_be_visible()
    score = f"{page.url}score/"
    eventually(lambda: "data-map" in page.request.get(score).text())
    set_status = (
        f"Engraving.objects.filter(rendition__recording='{page.url.split('/')[-2]}')"
        ".update(status='{}', touched='2999-01-01T00:00Z')"
    ).format
    site.shell(set_status("working"))
    page.goto(f"{score}?bars=6-7&hand=left")
    expect(page.locator("#engraving")).to_contain_text("is being engraved")
    page.locator(".steps").get_by_text("7", exact=True).click()
    assert pitches(page, 1) == [bass_of(7)]

    site.shell(set_status("done"))
    expect(page.locator(".cursor")).to_be_visible()
    cursor_reaches(page, 6, 7)
    forget(page)
    assert sorted(pitches(page, 2)) == [bass_of(6), bass_of(7)]
