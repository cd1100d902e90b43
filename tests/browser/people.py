from itertools import count

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PASSWORD = "a long enough password"
_numbers = count(1)


def sign_up(page, name):
    """From the sign-in page or any other. Returns the user name."""
    name = f"{name}{next(_numbers)}"
    if "/accounts/" not in page.url:
        page.goto("/accounts/login/")
    page.get_by_role("link", name="sign up").click()
    page.get_by_label("Username").fill(name)
    page.get_by_label("Email").fill(f"{name}@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign Up").click()
    expect(page.get_by_role("link", name="Account")).to_be_visible()
    return name


def check(page):
    """No serious fault of accessibility, and nothing wider than the window."""
    page.wait_for_load_state()
    found = Axe().run(page).response["violations"]
    serious = [
        (each["id"], each["nodes"][0]["html"])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]
    assert serious == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def click(page, name, role="button"):
    """And waits until htmx, if it took the click, has drawn the answer."""
    page.get_by_role(role, name=name).first.click()
    settle(page)


def settle(page):
    expect(
        page.locator(".htmx-request, .htmx-swapping, .htmx-settling, .htmx-added")
    ).to_have_count(0)
    page.wait_for_load_state()
