"""A student's and a teacher's whole way, on a phone in the dark and at a desk in the light."""

import pytest
from playwright.sync_api import expect

from tests.browser.people import check, click, settle, sign_up

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"},
    "desk": {"viewport": {"width": 1280, "height": 900}},
}


@pytest.fixture(params=SCREENS)
def person(request, visitor):
    return lambda: visitor(**SCREENS[request.param])


def names(page, within=""):
    return page.locator(f"{within} .pieces .name").all_inner_texts()


def test_a_student_finds_next_pieces_and_a_path_and_keeps_them(person):
    page = person()
    page.goto("/")
    check(page)
    click(page, "My music", "link")
    check(page)
    for label, typed in {
        "One piece": "fur elise",
        "Another piece": "chopin prelude",
        "A third": "gymnopedie 1",
    }.items():
        page.get_by_label(label).fill(typed)
    click(page, "Show me what to play")
    check(page)
    page.get_by_label("Op. 28 No. 4").check()
    click(page, "Show me what to play")
    expect(page.locator(".lead")).to_contain_text("From level 5")
    check(page)
    refused, wanted, *_ = names(page)
    click(page, "Not for me")
    assert refused not in names(page)
    page.get_by_role("link", name=wanted).click()
    click(page, "Learned")
    click(page, "Too easy")
    expect(page.get_by_role("button", name="Too easy")).to_have_attribute("aria-pressed", "true")
    check(page)

    click(page, "My music", "link")
    click(page, "Hands and tastes", "link")
    page.get_by_label("Widest comfortable span").select_option("An octave")
    page.get_by_label("Liszt, Franz").check()
    check(page)
    click(page, "Save")

    page.goto("/pieces/?q=chopin+ballade+1")
    check(page)
    page.locator(".pieces .title").first.click()
    click(page, "Am I ready for it?", "link")
    expect(page.locator("#answer")).to_contain_text("Not yet")
    before = names(page)
    click(page, "Swap")
    swapped = names(page)
    assert (swapped[0] != before[0], swapped[1:]) == (True, before[1:])
    check(page)
    click(page, "Save this path")

    page.goto("/accounts/login/")
    check(page)
    sign_up(page, "student")
    page.goto("/repertoire/")
    expect(page.locator("main")).to_contain_text("Für Elise")
    check(page)
    click(page, "To Chopin’s Ballade", "link")
    assert names(page) == swapped


def test_a_teacher_drafts_edits_shares_and_follows_a_student(person):
    page, student = person(), person()
    page.goto("/curricula/")
    click(page, "Draft one for me", "link")
    sign_up(page, "teacher")
    page.get_by_label("Title").fill("Spring term")
    page.get_by_label("From", exact=True).select_option("Level 3")
    page.get_by_label("To", exact=True).select_option("Level 4")
    page.get_by_label("Weeks").fill("8")
    check(page)
    click(page, "Draft it")
    check(page)
    first, second, *_ = names(page)
    click(page, "Lock")
    click(page, "Replace all that are not locked")
    assert (names(page)[0], second in names(page)) == (first, False)

    page.get_by_role("button", name=f"Move {first} down").focus()
    for place in (1, 1, 2):  # its second move takes it into the next unit
        page.keyboard.press("Enter")
        settle(page)
        expect(page.locator(".pieces .name").nth(place)).to_have_text(first)
    page.locator(".handle").nth(2).evaluate(
        "handle => handle.scrollIntoView({block: 'end'}) || scrollBy(0, 90)"
    )
    page.locator(".handle").nth(2).hover()
    page.mouse.down()
    page.mouse.move(100, page.locator("[data-item]").first.bounding_box()["y"] + 5, steps=4)
    page.mouse.up()
    settle(page)
    page.reload()
    assert names(page)[0] == first
    click(page, f"Remove {first}")
    page.get_by_role("status").get_by_role("button", name="Undo").click()
    settle(page)
    assert names(page)[0] == first

    page.get_by_label("Find a piece to add").fill("Scales in thirds")
    click(page, "Find")
    click(page, "in my own words")
    page.goto("/pieces/?q=chopin+ballade+1")
    page.locator(".tick input").first.check()
    click(page, "To a curriculum")
    click(page, "Weeks 5–8")
    expect(page.locator("#gaps")).to_contain_text("A jump from level 4 to 10")
    planned = names(page)
    with page.expect_download() as download:
        click(page, "Excel", "link")
    click(page, "Make a link")
    student.goto(page.get_by_label("Link for reading it").input_value())
    assert names(student) == planned
    check(student)

    page.goto("/curricula/import/")
    page.get_by_label("Or choose a CSV").set_input_files(download.value.path())
    click(page, "Match it")
    click(page, "Make the curriculum")
    assert names(page) == planned
    page.goto("/curricula/import/")
    page.get_by_label("Paste your list").fill("Chopin nocturne\nFur Elise")
    click(page, "Match it")
    expect(page.get_by_role("button", name="Make the curriculum").first).to_be_visible()
    check(page)
    click(page, "Make the curriculum")
    click(page, "Op. 9 No. 2")
    assert names(page) == ["Für Elise, WoO 59", "Nocturne in E-flat major, Op. 9 No. 2"]

    click(page, "Teach", "link")
    check(page)
    page.get_by_label("Pupil’s name").fill("Mia")
    click(page, "Add")
    click(page, "Invite")
    page.get_by_label("Curriculum").select_option("My list")
    click(page, "Assign")
    student.goto(page.get_by_label("Invitation link").input_value())
    student.locator("main").get_by_role("link", name="sign in").click()
    sign_up(student, "pupil")
    click(student, "Accept")
    click(student, "I have learned Für Elise")
    check(student)
    page.reload()
    expect(page.locator("main")).to_contain_text("1 of 2 learned")
    check(page)
