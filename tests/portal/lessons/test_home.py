"""The link for home."""

import logging
import re

import pytest
from django.test import Client
from lxml import html

from catalog.lessons.home_links import secret_of
from catalog.models import Composer, Rendition
from tests.engraving import engrave_all, make_score
from tests.factories import make_book, make_piece, make_pupil, put_in_book
from tests.lessons import aside, learned, line_of, link_of, teach
from tests.takes import score_file, work

BARS = {"starts": [0, 1], "names": ["1", "2"], "places": [0, 1], "printed": 2, "tempos": [120, 80]}


@pytest.fixture
def pupil(member):
    return make_pupil(teacher=member)


def score_url(pupil):
    return html.fromstring(Client().get(link_of(pupil)).text).xpath(
        "//a[@class='button primary']/@href"
    )[0]


def test_home_sees_the_latest_lesson_and_nothing_of_any_other(pupil):
    teach(pupil, 3, "Old study", note="Old note")
    lines = line_of("Scales", bars="1-8", note="<Evenly>"), learned("Gavotte"), aside("Too hard")
    teach(pupil, 10, *lines, note="Lovely playing", private_note="Fees are late")
    teach(make_pupil("Tom", pupil.teacher), 10, "His piece")
    page = (home := Client()).get(link_of(pupil))
    for shown in ("Mia’s week", "Bars 1–8", "&lt;Evenly&gt;", "Gavotte", "Lovely playing"):
        assert shown in page.text
    for hidden in ("Old", "Too hard", "Fees", "Tom", "His piece", "/pupils/", "@example.org"):
        assert hidden not in page.text
    assert "gradus_session" not in home.cookies


def test_a_link_can_be_revoked_and_renewed_and_a_lesson_does_not_revive_it(client, pupil):
    teach(pupil, 3, "Scales")
    first = link_of(pupil)
    client.post(f"/pupils/{pupil.pk}/link/", {"revoke": ""})
    teach(pupil, 10, "Scales")
    assert secret_of(pupil) is None
    client.post(f"/pupils/{pupil.pk}/link/", {"renew": ""})
    gone, renewed = Client().get(first), Client().get(link_of(pupil))
    assert (gone.status_code, renewed.status_code) == (404, 200)
    assert "Ask your teacher" in gone.text
    pupil.is_archived = True
    pupil.save()
    assert Client().get(link_of(pupil)).status_code == 404


def test_a_pupil_who_has_joined_sees_the_week_without_the_teachers_name_for_them(client, member):
    teach(pupil := make_pupil("Mia (slow)", account=member), 3, "Scales", private_note="Fees")
    page = client.get(f"/week/{pupil.pk}/").text
    assert "Scales" in page
    assert not re.search(f"slow|Fees|{secret_of(pupil)}", page)
    pupil.is_archived = True
    pupil.save()
    assert client.get(f"/week/{pupil.pk}/").status_code == 404


@pytest.mark.parametrize(
    ("said", "query", "shortfall"),
    [
        ({"bars": "2", "hands": "left", "tempo": 60}, "bars=2&hand=left&speed=75", ""),
        ({"bars": "1 to end", "hands": "separately", "tempo": 50}, "bars=1-2&speed=50", ""),
        ({"bars": "7-9", "tempo": 300}, "speed=150", "not in this copy"),
    ],
)
def test_the_score_opens_at_the_bars_and_tempo_that_were_set(pupil, said, query, shortfall):
    piece = make_score().piece
    Rendition.objects.update(bars=BARS)
    teach(pupil, 3, line_of(piece, **said))
    assert (url := score_url(pupil)).partition("?")[2] == query
    assert "".join(re.findall("not in this copy", Client().get(url).text)) == shortfall


def test_a_scores_files_stop_with_the_link(client, pupil):
    teach(pupil, 3, make_score().piece)
    (home := Client()).get(url := score_url(pupil))
    engrave_all()
    files = html.fromstring(home.get(url).text).xpath("//@data-score-notes | (//img/@src)[1]")
    assert [each.startswith(link_of(pupil)) for each in files] == [True] * 2
    assert [home.get(each).status_code for each in (url, *files)] == [200] * 3
    client.post(f"/pupils/{pupil.pk}/link/", {"revoke": ""})
    assert [home.get(each).status_code for each in (url, *files)] == [404] * 3


def test_music_in_copyright_is_not_played_though_the_teacher_is_a_moderator(client, pupil):
    piece = make_score().piece
    Composer.objects.update(born=1950, died=None)
    type(pupil.teacher).objects.update(is_staff=True)
    id = teach(pupil, 3, piece).entries.get().work_id
    assert "/scores/" not in client.get(link_of(pupil)).text
    assert client.get(f"{link_of(pupil)}scores/{id}/").url == link_of(pupil)
    assert client.get(f"{link_of(pupil)}scores/{id}/notes").status_code == 404


def test_a_score_that_the_teacher_brought_opens_for_that_pupil_alone(client, pupil):
    classmate = make_pupil("Tom", pupil.teacher)
    ours, his = (teach(each, 3, "A new song").entries.get().work_id for each in (pupil, classmate))
    study = client.get(f"/studies/of-work/{ours}/").url
    client.post(f"{study}reference/", {"file": score_file()})
    work(), engrave_all()
    page = html.fromstring(Client().get(score_url(pupil)).text)
    notes, picture = page.xpath("//@data-score-notes | (//img/@src)[1]")
    assert [Client().get(each).status_code for each in (notes, picture)] == [200] * 2
    assert "sandbox" in Client().get(picture)["Content-Security-Policy"]
    of_tom = link_of(classmate)
    elsewhere = [picture.replace(link_of(pupil), start) for start in ("/", of_tom)]
    elsewhere += [f"{of_tom}scores/{each}/notes" for each in (ours, his)]
    assert [Client().get(each).status_code for each in elsewhere] == [404] * 4


def test_a_piece_that_is_no_longer_public_is_not_linked(pupil):
    teach(pupil, 3, piece := make_piece())
    type(piece).objects.update(is_proposal=True, sound="incipit")
    assert piece.slug not in Client().get(link_of(pupil)).text


def test_a_short_week_prints_large_enough_for_the_music_stand(pupil):
    teach(pupil, 3, "Scales", "Study", "Song", "Duet", note="Ten minutes a day.")
    assert "in-16pt" in Client().get(link_of(pupil)).text


def test_home_is_told_where_a_piece_stands_in_their_own_books(pupil):
    piece, theirs = make_piece(), make_book("Their Album")
    put_in_book(piece, make_book("Another Album"), page=2), put_in_book(piece, theirs, page=14)
    pupil.student.books.add(theirs)
    teach(pupil, 3, piece)
    assert "Haydn · in Their Album, page 14<" in Client().get(link_of(pupil)).text


def test_an_invitation_is_kept_as_private_as_a_link_also_while_signing_up(pupil, caplog):
    for url in (f"/join/{pupil.token}/", f"/accounts/signup/?next=%2Fjoin%2F{pupil.token}%2F"):
        assert Client().get(url)["Referrer-Policy"] == "strict-origin"
        logging.getLogger("gunicorn.access").warning("GET %s", url)
    assert (caplog.text.count("GET /"), pupil.token in caplog.text) == (2, False)


def test_no_log_has_the_link(pupil, caplog):
    teach(pupil, 3, "Scales")
    Client().get(f"{link_of(pupil)}mistyped")
    Client(enforce_csrf_checks=True).post(link_of(pupil))
    logging.getLogger("gunicorn.access").warning("%(r)s", {"r": f"GET {link_of(pupil)}"})
    assert (caplog.text.count("/week/…/"), secret_of(pupil) in caplog.text) == (3, False)
