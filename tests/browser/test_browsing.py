import re

import pytest
from playwright.sync_api import expect


def test_results_follow_the_typing_and_the_address_can_be_shared(page, visitor):
    page.goto("/pieces/")
    page.get_by_role("searchbox").press_sequentially("chopin nocturne")
    page.get_by_label("To level").select_option("7")
    expect(page).to_have_url(re.compile(r"q=chopin%20nocturne.*level_max=7"))
    titles = page.locator(".pieces .title").all_inner_texts()
    assert titles
    assert all("Nocturne" in title for title in titles)

    friend = visitor(java_script_enabled=False)
    friend.goto(page.url)
    assert friend.locator(".pieces .title").all_inner_texts() == titles

    page.locator(".pieces .title").first.click()
    page.go_back()
    expect(page.locator(".pieces .title")).to_have_text(titles)


@pytest.mark.parametrize(
    "path", ["/", "/pieces/?q=sonata", "/pieces/beethoven-fur-elise-woo-59/", "/grade/"]
)
def test_pages_fit_a_phone_and_ask_nothing_of_other_sites(visitor, site, path):
    page, requests = visitor(viewport={"width": 340, "height": 700}), []
    page.on(
        "response",
        lambda response: requests.append((response.url.startswith(site.url), response.status)),
    )
    page.goto(path)
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert set(requests) == {(True, 200)}
