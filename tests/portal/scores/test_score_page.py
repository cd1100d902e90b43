import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from lxml import html

from catalog.editing.settling import settle
from catalog.models import Composer, Engraving, Piece, Recording, Rendition
from catalog.recordings.grading import grade_recording
from inference.readers.midi import write_midi
from tests import music
from tests.engraving import engrave_all
from tests.factories import make_piece, make_pupil, make_user
from tests.library import read_all
from tests.practice import add_edition, make_study, study

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


@pytest.fixture
def piece():
    add_edition(piece := make_study())
    read_all()
    return Piece.objects.get(pk=piece.pk)


@pytest.fixture
def url(piece):
    return f"/pieces/{piece.slug}/score/"


def page_at(client, url, **headers):
    answer = client.get(url, headers=headers)
    assert answer.status_code == 200
    return html.fromstring(answer.text)


def text_of(page, id):
    return page.get_element_by_id(id).text_content()


def upload(client, **form):
    client.post("/grade/", {"file": SimpleUploadedFile("<b>.musicxml", study().encode())} | form)
    grade_recording((recording := Recording.objects.latest("created")).pk)
    return recording


def test_a_score_plays_while_it_is_engraved_and_then_shows_its_marked_passage(client, piece, url):
    waiting = page_at(client, url)
    assert "is being engraved" in text_of(waiting, "engraving")
    assert len(waiting.xpath("//li[@data-place]")) == 24
    assert json.loads(text_of(waiting, "timeline"))["places"] == [*range(4), *range(24)]
    assert client.get(url, headers=HTMX).status_code == 204

    engrave_all()
    sheet, passage = page_at(client, url, **HTMX), piece.shown_analysis.findings.passages[0]
    assert sheet.get("id") == "sheet"
    first, last = map(int, passage.bars.split("–"))
    assert first <= 14 < last
    bars = Engraving.objects.get(part="whole").map["wide"]["bars"][first - 1 : last]
    label = sheet.xpath("//*[@data-layout='wide']/p")[0]
    assert f"Bars {passage.bars}: " in label.text_content()
    assert label.getnext().find("img").get("src").endswith(f"/wide/{bars[0]['system']}.svg")
    assert float(label.getnext().find("svg/rect").get("x")) == bars[0]["left"]
    assert "Our own engraving" in page_at(client, url).find_class("credit")[0].text_content()


def test_the_curve_and_the_list_on_the_pieces_page_lead_to_the_passage(client, piece, url):
    bars = piece.shown_analysis.findings.passages[0].bars
    why = page_at(client, piece.get_absolute_url()).find_class("why")[0]
    assert f"It is hardest in bars {bars}" in why.text_content()
    for part in ("curve", "passages"):
        link = why.find_class(part)[0].find(".//a")
        assert link.get("href") == f"{url}?bars={bars.replace('–', '-')}"


def test_a_failed_engraving_says_why_and_leaves_the_bars_to_play(client, url):
    client.get(url)
    Engraving.objects.update(status="failed", error="This score could not be drawn.")
    page = page_at(client, url)
    assert text_of(page, "engraving").startswith("This score could not be drawn.")
    assert (len(page.xpath("//li[@data-place]")), page.xpath("//*[@hx-get]")) == (24, [])
    assert client.get(page.find_class("score")[0].get("data-score-notes")).json()["staff"]


def test_a_picture_that_counts_other_bars_is_matched_by_their_numbers_or_not_at_all(client, url):
    client.get(url)
    engrave_all()
    whole = Engraving.objects.get(part="whole")
    for drawn in whole.map.values():
        drawn["bars"].insert(0, drawn["bars"][0] | {"name": ""})
    whole.save(update_fields=["map"])
    assert json.loads(text_of(page_at(client, url), "ordinals"))["12"] == 13

    whole.map["wide"]["bars"][5]["name"] = "9"
    whole.save(update_fields=["map"])
    page = page_at(client, url)
    assert "counts its bars differently" in text_of(page, "engraving")
    assert page.xpath("//img[@class='engraved']")
    assert not page.xpath("//rect[@class='marked']")


def test_another_edition_can_be_chosen_and_a_midi_one_goes_by_time(client, piece, url, tmp_path):
    write_midi(music.study(3), tmp_path / "study.mid")
    midi = add_edition(piece, (tmp_path / "study.mid").read_bytes(), "A performer", preference=1)
    read_all()
    (link,) = page_at(client, url).get_element_by_id("editions").iterfind(".//a")
    page = page_at(client, url + link.get("href"))
    assert "A performer" in page.find_class("credit")[0].text_content()
    assert page.xpath("//li[@data-place]/text()")[0] == "0:00"
    assert not page.xpath("//select[@name='hand']")
    heard = client.get(page.find_class("score")[0].get("data-score-notes")).json()
    assert heard["pitch"] == Rendition.objects.get(pk=midi.pk).read_notes().pitch.tolist()

    midi.delete()
    assert (
        "The edition that this address names is not here" in client.get(url + link.get("href")).text
    )


def test_a_merged_pieces_address_leads_on_with_what_it_asked_for(client, piece, url):
    former = make_piece("Study")
    Piece.objects.filter(pk=former.pk).update(merged_into=piece)
    answer = client.get(f"/pieces/{former.slug}/score/?bars=9-12&hand=left")
    assert (answer.status_code, answer.url) == (302, f"{url}?bars=9-12&hand=left")


def test_music_in_copyright_and_a_piece_without_notes_have_no_score(client, piece, url):
    notes = f"{url}{piece.renditions.get().pk}/notes"
    other = make_piece("Another")
    assert client.get(notes).status_code == 200
    assert client.get(notes.replace(piece.slug, other.slug)).status_code == 404
    assert "No score here" in client.get(f"/pieces/{other.slug}/score/").text

    Composer.objects.update(born=1950, died=2020)
    settle([piece.pk])
    assert [client.get(each).status_code for each in (url, notes)] == [404, 404]


def test_an_upload_has_the_page_for_its_owner_and_the_teacher_who_has_all_of_it(client, member):
    whole, part = upload(client), upload(client, start="0:20")
    pupil, teacher = make_pupil("Ada", make_user("clara"), account=member), Client()
    teacher.force_login(pupil.teacher)
    urls = [f"/recordings/{each.pk}/score/" for each in (whole, part)]
    assert [teacher.get(url).status_code for url in urls] == [404, 404]
    pupil.recordings.add(whole, part)
    assert [teacher.get(url).status_code for url in urls] == [200, 404]
    assert urls[0] in teacher.get(whole.get_absolute_url()).text
    assert urls[1] not in teacher.get(part.get_absolute_url()).text

    page = page_at(client, urls[1])
    assert page.findtext(".//h1") == "<b>.musicxml"
    assert page.xpath("//li[@data-place]/text()")[0] == "7"


def test_an_offered_score_plays_for_everybody_and_is_shown_to_nobody(client, member):
    piece = make_study()
    Recording.objects.filter(pk=upload(client).pk).update(offered_to=piece)
    settle([piece.pk])
    engrave_all()
    page = Client().get(f"/pieces/{piece.slug}/score/")
    assert "data-place" in page.text
    assert not re.search("/engravings/|musicxml", page.text)
    assert "the notes of a member’s recording, and not an edition" in page.text


def test_notes_that_are_no_edition_keep_their_credit(client, piece, url):
    piece.renditions.update(source="A sheet", credit="Ada Quillon", licence="CC BY 4.0")
    assert "Ada Quillon · CC BY 4.0" in client.get(url).text
