import time
from contextlib import suppress
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from catalog.editing.settling import settle
from catalog.links.checking import check_links
from catalog.models import Piece, Recording, Rendition, Screening, Video
from catalog.recordings import grading
from catalog.recordings.jobs import queued_before
from catalog.recordings.uploads import submit_link
from inference.excerpt import Excerpt
from tests.factories import make_piece, make_pupil, make_user
from tests.fake_site import FakeSite
from tests.music import SAMPLE

pytestmark = pytest.mark.django_db


def test_a_sound_file_is_graded_through_a_redirect_and_not_kept(web, fetch):
    web.pages = {"/old": (302, {"Location": "/take.mp3"}, b""), "/take.mp3": SAMPLE.read_bytes()}
    recording = fetch(f"{web.url}/old")
    assert (
        recording.rendition.status,
        recording.rendition.transcriber[:7],
        bool(recording.rendition.file),
    ) == (
        "done",
        "builtin",
        False,
    )


def test_a_private_address_is_refused_even_after_a_redirect(web, fetch):
    with FakeSite() as private:
        web.pages["/away"] = (302, {"Location": f"{private.url}/secret"}, b"")
        for url in (private.url, private.url.replace("127.0.0.1", "localhost"), f"{web.url}/away"):
            assert "private address" in fetch(url).rendition.error
        assert private.requests == []


def dripping(request):
    request.send_response(200)
    request.end_headers()
    with suppress(OSError):
        for _ in range(100):
            request.wfile.write(b"x")
            time.sleep(0.02)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ((200, {"Content-Length": 300_000_001}, b""), "limit is 300 MB"),
        (dripping, "too slow"),
        ((200, {"Content-Type": "text/html"}, b"<p>"), "a web page"),
        ((404, {}, b""), "nothing at this address"),
        ((302, {"Location": "/page"}, b""), "redirects too many times"),
        ((302, {"Location": "gopher:page"}, b""), "web address"),
    ],
)
def test_a_bad_link_fails_with_its_cause(web, fetch, monkeypatch, page, cause):
    monkeypatch.setattr(grading, "DOWNLOAD_SECONDS", 0.1)
    web.pages["/page"] = page
    assert cause in fetch(f"{web.url}/page").rendition.error


def test_a_busy_site_is_asked_again_when_it_says_and_the_page_says_so(web, fetch, client):
    web.pages["/busy"] = (429, {"Retry-After": 600}, b"")
    recording = fetch(f"{web.url}/busy")
    assert recording.rendition.status == "queued"
    assert recording.rendition.touched > timezone.now() + timedelta(seconds=590)
    client.force_login(recording.user)
    page = client.get(recording.get_absolute_url()).text
    assert "busy or broken (HTTP 429). It will be tried again in 10\xa0minutes." in page
    assert "Waiting for a worker" not in page
    assert "could not be graded" not in client.get("/grade/").text
    assert queued_before(submit_link(f"{web.url}/next", recording.user)) == 0


def test_a_site_that_recovers_leaves_no_error_and_one_that_does_not_is_named(web, fetch, midi):
    web.pages = {"/back": (503, {}, b""), "/down": (503, {}, b"")}
    back, down = (fetch(web.url + path) for path in web.pages)
    web.pages["/back"] = midi(1)
    for recording in (back, down, down):
        grading.grade_recording(recording.pk)
    assert list(Rendition.objects.order_by("pk").values_list("status", "error")) == [
        ("done", ""),
        ("failed", "The other site is busy or broken (HTTP 503). Gradus tried three times."),
    ]


def test_a_failed_link_is_tried_again_for_the_same_piece(web, fetch, midi, client):
    link = fetch(f"{web.url}/air", piece=(piece := make_piece()))
    client.force_login(link.user)
    assert "does not appear on the page of Minuet" in client.get(link.get_absolute_url()).text
    web.pages["/air"] = midi(3)
    client.post(f"{link.get_absolute_url()}excerpt/")
    grading.grade_recording(link.pk)
    assert Recording.objects.values_list("rendition__status", "offered_to").get() == (
        "done",
        piece.pk,
    )


@pytest.mark.parametrize(
    ("excerpt", "is_offered", "shown_to"),
    [
        (Excerpt(), False, ["owner", "teacher", "public"]),
        (Excerpt(), True, ["owner", "teacher"]),
        (Excerpt(1, 15), False, ["owner"]),
        (Excerpt(1, 15), True, ["owner"]),
    ],
)
def test_a_links_address_goes_only_to_those_who_were_given_all_of_it(
    web, fetch, midi, excerpt, is_offered, shown_to
):
    piece, web.pages["/secret/a.mid"] = make_piece(), midi(3)
    link = fetch(f"{web.url}/secret/a.mid", excerpt=excerpt, piece=None if is_offered else piece)
    owner, teacher, page = Client(), Client(), piece.get_absolute_url()
    owner.force_login(link.user)
    teacher.force_login(clara := make_user("clara"))
    make_pupil("Ada", clara, account=link.user).recordings.add(link)
    if is_offered:
        owner.post(f"{page}link/", {"recording": link.pk})
    seen = {
        "owner": owner.get(link.get_absolute_url()).text,
        "teacher": teacher.get(link.get_absolute_url()).text,
        "public": "".join(
            teacher.get(page + each).text for each in ("", "history/", "correct/?kind=recording")
        ),
    }
    assert "level and notes are public" in seen["owner"]
    assert [who for who, text in seen.items() if "secret" in text] == shown_to


def test_a_commons_page_keeps_its_licence_and_credit(web, fetch, midi, settings):
    settings.GRADUS_CONTACT = "operator@example.org"
    facts = {"LicenseShortName": {"value": "CC BY-SA 4.0"}, "Artist": {"value": "<a>A &amp; B</a>"}}
    file = {"url": f"{web.url}/air", "extmetadata": facts}
    web.pages = {"/w/api.php": {"query": {"pages": [{"imageinfo": [file]}]}}, "/air": midi(3)}
    recording = fetch("https://commons.wikimedia.org/wiki/File:An_air.mid")
    assert (recording.name, recording.rendition.licence, recording.rendition.credit) == (
        "An air.mid",
        "CC BY-SA 4.0",
        "A & B",
    )
    assert "operator@example.org" in web.requests[0][1]["User-Agent"]


def test_an_archive_item_needs_a_licence_and_one_track(web, fetch, midi):
    item = {
        "metadata": {"creator": ["A", "B"]},
        "files": [{"name": "one.mid"}, {"name": "two b.mid"}],
    }
    web.pages = {"/metadata/recital": item, "/download/recital/two%20b.mid": midi(3)}
    assert "states no licence" in fetch("https://archive.org/details/recital").rendition.error
    item["metadata"]["licenseurl"] = "https://creativecommons.org/licenses/by/4.0/"
    assert "2 tracks" in fetch("https://archive.org/details/recital").rendition.error
    recording = fetch("https://archive.org/details/recital/two+b.mid")
    assert (recording.rendition.status, recording.rendition.credit) == ("done", "A, B")


def test_a_pieces_recordings_combine_and_an_excerpt_does_not_count(
    web, fetch, midi, client, django_capture_on_commit_callbacks
):
    piece = make_piece()
    web.pages = {f"/{level}": midi(level) for level in (1, 5, 9)}
    easy, middle, hard = (fetch(web.url + path, piece=piece) for path in web.pages)
    fetch(f"{web.url}/9", piece=piece, excerpt=Excerpt(1, 15))
    assert Piece.objects.get().analysis.level == easy.analysis.level  # the others disagree with it
    Screening.objects.update(is_accepted=True), settle([piece.pk])
    assert Piece.objects.get().analysis.level == middle.analysis.level
    assert "3 recordings were graded from" in client.get(piece.get_absolute_url()).text
    with django_capture_on_commit_callbacks(execute=True):
        for recording in (easy, middle, hard):
            recording.delete()
    assert Piece.objects.get().level is None


@pytest.mark.parametrize(
    ("status", "health", "failed"),
    [
        (200, "alive", False),
        (401, "no_embedding", False),
        (404, "gone", False),
        (403, "gone", False),
        (503, "alive", True),
        (418, "alive", True),
    ],
)
def test_a_check_tells_gone_from_could_not_check(web, status, health, failed):
    Video.objects.create(piece=make_piece(), video_id="abcdefghijk", health="alive")
    web.pages["/oembed"] = (status, {}, {})
    check_links()
    check_links()
    video = Video.objects.get()
    assert (video.health, bool(video.check_failure), len(web.requests)) == (health, failed, 1)


def test_a_gone_recording_no_longer_gives_a_level(web, fetch, midi):
    web.pages["/air"] = midi(3)
    fetch(f"{web.url}/air", piece=make_piece())
    Recording.objects.update(checked=None)
    web.pages.clear()
    check_links()
    assert (Recording.objects.get().health, Piece.objects.get().level) == ("gone", None)
