"""A form or a call that is sent twice happens once."""

import re
from copy import deepcopy
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from catalog import models
from catalog.accounts.tokens import holder_of, issue_token
from catalog.curricula.editing import create_curriculum
from catalog.plumbing.receipts import KEPT_FOR, forget_old_receipts
from tests.factories import make_piece, make_user
from tests.forms import Browser
from tests.races import at_once

pytestmark = pytest.mark.django_db
NEWCOMER = {"username": "bea", "email": "bea@example.org", "password1": "a long enough password"}


@pytest.fixture
def browser():
    return Browser(make_user(is_superuser=True, is_staff=True))


@pytest.mark.django_db(transaction=True)
def test_a_double_click_makes_one_of_each(browser):
    piece = make_piece(published_level=3).get_absolute_url()
    clicks = [
        (models.Correction, f"{piece}correct/", {"level": 5, "reason": "Fast"}),
        (models.Comment, "/corrections/{correction}/comment/", {"text": "Quite so"}),
        (models.Video, f"{piece}link/", {"url": "https://youtu.be/" + "x" * 11}),
        (models.Piece, "/propose/", {"composer": "Amy Beach", "title": "Dreaming", "level": 7}),
        (models.Curriculum, "/curricula/new/", {}),
        (models.Pupil, "/pupils/add/", {"name": "Mia"}),
        (models.ApiToken, "/account/tokens/", {"name": "Script"}),
        (models.SiteHead, "/learning/act/", {"action": "refit"}),
        (models.Recording, "/grade/sample/", {}),
    ]
    for model, address, fields in clicks:
        address = address.format(correction=getattr(models.Correction.objects.first(), "pk", ""))
        before, form = model.objects.count(), browser.drawn(fields)
        first, second = at_once(*(partial(browser.twin().post, address, form) for _ in "12"))
        assert first.status_code < 400, address
        assert (first.get("Location"), first.text) == (second.get("Location"), second.text)
        assert model.objects.count() == before + 1, address

    visitor = Browser()
    form, twins = visitor.drawn(NEWCOMER), [visitor.twin(), visitor.twin()]
    at_once(*(partial(each.post, "/accounts/signup/", form) for each in twins))
    assert [each.get("/account/").status_code for each in twins] == [200, 200]

    rivals, fields = [Browser(), Browser()], NEWCOMER | {"username": "cy", "email": "c@example.org"}
    answers = at_once(*(partial(e.post, "/accounts/signup/", e.drawn(fields)) for e in rivals))
    assert sorted(each.status_code for each in answers) == [200, 302]


def test_a_repeat_that_comes_with_the_cookies_of_the_first_answer_is_known():
    browser = Browser()
    form = browser.drawn(NEWCOMER)
    assert [browser.post("/accounts/signup/", form).status_code for _ in "12"] == [302, 302]
    assert browser.get("/account/").status_code == 200


def test_the_same_words_from_a_fresh_page_are_meant(browser):
    for _ in "12":
        browser.post("/curricula/new/", browser.drawn({}))
    assert models.Curriculum.objects.count() == 2


def test_going_back_and_forth_on_one_page_is_no_repeat(browser):
    mark, page = f"{make_piece().get_absolute_url()}mark/", browser.drawn({})
    for status in ("learned", "want", "learned"):
        browser.post(mark, page | {"status": status})
    assert models.RepertoireEntry.objects.get().status == "learned"


def test_files_are_told_apart_by_what_they_hold(browser):
    page = browser.drawn({})
    for content in (b"one", b"one", b"two"):
        browser.post("/grade/", page | {"file": SimpleUploadedFile("take.mp3", content)})
    assert [each.rendition.file.read() for each in models.Recording.objects.all()] == [
        b"two",
        b"one",
    ]


def test_another_browser_is_not_given_the_answer(browser):
    form = browser.drawn({"name": "Script"})
    browser.post("/account/tokens/", form)
    assert Browser().post("/account/tokens/", form).status_code == 403
    signed_out = Client(enforce_csrf_checks=True)
    signed_out.cookies["gradus_csrf"] = deepcopy(browser.cookies["gradus_csrf"])
    assert signed_out.post("/account/tokens/", form).url.startswith("/accounts/login/")


def test_a_kept_answer_cannot_be_read_and_goes_after_a_day(browser):
    form = browser.drawn({"name": "Script"})
    token = re.search(r"gradus_[\w-]{40,}", browser.post("/account/tokens/", form).text)[0]
    assert token in browser.post("/account/tokens/", form).text
    receipt = models.Receipt.objects.get()
    assert holder_of(token)
    assert token.encode() not in bytes(receipt.answer)
    models.Receipt.objects.update(created=receipt.created - KEPT_FOR)
    forget_old_receipts()
    assert not models.Receipt.objects.exists()


def test_a_request_that_failed_can_be_sent_again_from_its_error_page(browser, monkeypatch):
    browser.raise_request_exception = False
    with monkeypatch.context() as broken:
        broken.setattr("catalog.curricula.editing.check_size", None)
        page = browser.post("/curricula/new/", browser.drawn({"title": 'Spring "<term>"'}))
    assert page.status_code == 500
    browser.send_again(page)
    assert models.Curriculum.objects.get().title == 'Spring "<term>"'


def test_a_form_from_before_signing_out_is_held_and_offered_again(browser):
    mark, stale = f"{make_piece().get_absolute_url()}mark/", browser.drawn({"status": "want"})
    browser.post("/accounts/logout/", browser.drawn({}))
    foreign = browser.post(mark, stale, HTTP_ORIGIN="https://elsewhere.example")
    assert (foreign.status_code, "Send it again" in foreign.text) == (403, False)
    page = browser.post(mark, stale, HTTP_ORIGIN="http://testserver")
    assert ("not signed in now" in page.text, models.Student.objects.count()) == (True, 0)
    browser.send_again(page)
    assert models.RepertoireEntry.objects.get().status == "want"


def test_a_collision_is_not_called_an_outage(browser, monkeypatch):
    curriculum = create_curriculum(browser.user, "Term")
    browser.raise_request_exception = False
    monkeypatch.setattr("catalog.curricula.sharing.share_by_link", lambda each: make_user())
    answer = browser.post(f"/curricula/{curriculum.pk}/change/", browser.drawn({"action": "share"}))
    assert (answer.status_code, "at the same moment" in answer.text) == (409, True)


def test_a_program_repeats_safely_under_an_idempotency_key():
    ada, bea = (f"Bearer {issue_token(make_user(name), 'Script')}" for name in ("ada", "bea"))

    def make(title, token=ada, **headers):
        client = Client(HTTP_AUTHORIZATION=token, **headers)
        return client.post("/api/curricula", {"title": title}, "application/json")

    key = {"HTTP_IDEMPOTENCY_KEY": "one"}
    first = make("Term", **key).json()
    assert make("Term").json()["id"] != make("Term").json()["id"]
    assert make("Term", **key).json() == first
    assert make("Term", bea, **key).json()["id"] != first["id"]
    assert make("Year", **key).status_code == 422
    assert models.Curriculum.objects.count() == 4
    models.ApiToken.objects.all().delete()
    assert make("Term", **key).status_code == 401
