"""All that a site of the first release held is whole after an upgrade, and after a restore."""

import re
from itertools import product

import pytest
from django.test import Client
from lxml import html

from catalog.models import (
    Analysis,
    Piece,
    Reanalysis,
    Recording,
    ReviewItem,
    SiteEncoder,
    SiteHead,
    User,
)
from catalog.pieces.queries import pieces_by_key
from catalog.search.recognition import recognise
from catalog.starter.entries import SHIPPED, Starter
from inference.weights import SHIPPED as SHIPPED_WEIGHTS
from inference.weights import version_of_encoder
from tests.portal.test_every_route import ROUTES
from tests.upgrade import old_site
from tests.upgrade.commands import gradus
from tests.upgrade.make_old_site import PASSWORD, SHEET
from tests.upgrade.old_site import notes_in, row, rows

pytestmark = pytest.mark.usefixtures("upgraded")
TOKEN = {"Authorization": "Bearer gradus_ada"}
ELISE = "Für Therese"  # since a correction


def api(path):
    answer = Client().get(f"/api/{path}", headers=TOKEN)
    assert answer.status_code == 200, answer.text
    return answer.json()


def signed_in(name):
    (client := Client()).force_login(User.objects.get(username=name))
    return client


def words(answer):
    assert answer.status_code == 200
    return " ".join(html.fromstring(answer.text).find(".//main").text_content().split())


def piece(title):
    return api(f"pieces/{row('piece', title=title)['id']}")


def recording(name, **more):
    return row("recording", name=name, **more)["id"]


def played(client, address):
    notes = client.get(f"{address}notes").json()
    return {name: notes[name] for name in ("onset", "offset", "pitch", "velocity")}


def repertoire():
    return {
        each["piece"]["title"]: (each["status"], each["feel"])
        for each in api("repertoire")["items"]
    }


def test_a_password_a_token_and_a_visitors_cookie_still_let_in():
    ada, visitor = Client(), Client()
    ada.post("/accounts/login/", {"login": "ada@example.org", "password": PASSWORD})
    assert "Her program" in words(ada.get("/account/tokens/"))
    assert len(api("recordings")) == 10
    visitor.cookies["gradus_session"] = old_site.recorded()["django_session"][0]["session_key"]
    theirs = f"/recordings/{recording('visitor.mid')}/"
    assert [each.get(theirs).status_code for each in (visitor, ada)] == [200, 404]


def test_each_graded_recording_has_its_file_its_notes_and_its_level(upgraded):
    ada = signed_in("ada")
    for each in rows("recording", status="done", visitor=None):
        address, then = f"/recordings/{each['id']}/", row("analysis", recording_id=each["id"])
        now = api(f"recordings/{each['id']}")
        assert (now["name"], now["status"]) == (each["name"], "done")
        stored = Analysis.objects.get(recording=each["id"])
        level = then["level"] if upgraded == "meanwhile" else stored.level
        assert now["analysis"]["level"] == pytest.approx(level, abs=0.02)
        assert each["name"] in words(ada.get(address))
        assert played(ada, address) == notes_in(then)
        assert ada.get(f"{address}sound").getvalue() == old_site.uploads()[each["file"]]
        assert Client().get(address).status_code == 404


def test_stored_notes_are_analysed_as_a_new_upload_of_them_would_be(upgraded, analyser, tmp_path):
    heard = Analysis.objects.filter(rendition__notes__isnull=False)
    if upgraded == "meanwhile":
        assert heard.filter(encoder__startswith=old_site.ENCODER, overview=None).count() > 10
        return
    assert {each.encoder for each in heard} == {version_of_encoder(SHIPPED_WEIGHTS)}
    assert not Reanalysis.objects.exists()
    for name, tempo in (("marked.musicxml", None), ("given.musicxml", 72), ("first.mid", None)):
        (tmp_path / name).write_bytes(old_site.uploads()[row("recording", name=name)["file"]])
        fresh = analyser.analyse(tmp_path / name, tempo=tempo)
        stored = heard.get(recording=recording(name))
        assert stored.level == pytest.approx(fresh.estimate.level, abs=0.05)
        assert stored.findings.passages == fresh.explanation.passages
        assert stored.findings.techniques == fresh.explanation.techniques
        assert bool(stored.rendition.bars) == bool(fresh.bars)


@pytest.mark.parametrize("upgraded", ["meanwhile"], indirect=True)
def test_no_page_fails_for_what_still_has_the_former_encoders_analysis(upgraded):
    former = Analysis.objects.filter(overview=None)
    pieces = list(Piece.objects.filter(shown_analysis__in=former))
    recordings = [each["id"] for each in rows("recording", status="done", visitor=None)]
    values = {
        "slug:slug": [each.slug for each in pieces],
        "id": [*(each.pk for each in pieces), *recordings],
        "uuid:id": recordings,
        "uuid:recording_id": recordings,
        "int:item_id": ReviewItem.objects.filter(piece__in=pieces).values_list("pk", flat=True),
    }
    both = "&".join(f"piece={each.slug}" for each in pieces)
    addresses = [f"/compare/?{both}", f"/next/?level=3&like={pieces[0].slug}"]
    for route in ROUTES:
        fillings = [values.get(name, []) for name in re.findall("<(.*?)>", route)]
        addresses += [
            "/" + re.sub("<.*?>", "{}", route).format(*each) for each in product(*fillings)
        ]
    User.objects.filter(username="ada").update(is_staff=True, is_superuser=True)
    try:
        ada = signed_in("ada")  # a fault in a view is raised here
        shown = {each for each in addresses if ada.get(each, headers=TOKEN).status_code == 200}
    finally:
        User.objects.filter(username="ada").update(is_staff=False, is_superuser=False)
    assert shown >= {
        *addresses[:2],
        *(each.get_absolute_url() for each in pieces),
        *(f"/api/pieces/{each.pk}/next" for each in pieces),
        *(f"/recordings/{each}/" for each in recordings),
        *(f"/api/recordings/{each}/next" for each in recordings),
    }


def test_what_was_waiting_is_graded_and_what_failed_says_why():
    found = {each["name"]: each for each in api("recordings")}
    assert [found[name]["status"] for name in ("queued.mid", "bare.musicxml")] == ["done", "done"]
    assert found["shopping.txt"]["error"] == row("recording", status="failed")["error"]
    assert found["given.musicxml"]["analysis"]["tempo"] == 72
    assert len(played(signed_in("admin"), piece("Winter Foxes")["url"])["pitch"]) == 510


def test_a_teacher_is_given_the_shared_excerpt_and_not_the_lesson():
    clara, part = signed_in("clara"), row("recording", start=2)
    sound = clara.get(f"/recordings/{part['id']}/sound")
    assert sound.status_code == 200
    assert 0 < len(sound.getvalue()) != len(old_site.uploads()[part["file"]])
    assert clara.get(f"/recordings/{recording('lesson.mp3', start=0)}/").status_code == 404


def test_the_sites_own_pieces_keep_their_titles_levels_and_grades():
    for then in rows("piece", merged_into_id=None):
        if then["key"].startswith("ada-quillon/"):
            now = api(f"pieces/{then['id']}")
            is_made_anew = then["level_source"] == "estimate"
            kept = ("title",) if is_made_anew else ("title", "level", "level_source")
            assert [now[name] for name in kept] == [then[name] for name in kept]
            assert len(now["listings"]) == len(rows("listing", piece_id=then["id"]))


def test_the_starters_pieces_take_the_new_entries_once_and_keep_a_correction():
    entries = Starter.read(SHIPPED).entries
    for entry in entries:
        (found,) = pieces_by_key([entry.key]).values()
        assert found.title == (ELISE if found.key.endswith("/woo-59") else entry.details["title"])
        assert found.listings.count() >= len(entry.listings) + len(entry.on_lists)
    others = Piece.objects.filter(merged_into=None).exclude(key__startswith="ada-quillon/")
    assert others.count() == len(entries)


def test_every_piece_keeps_its_key_and_address():
    for then in rows("piece", merged_into_id=None):
        assert api(f"pieces/{then['id']}")["key"] == then["key"]
        assert words(Client().get(f"/pieces/{then['slug']}/", follow=True))
    former = Client().get(f"/pieces/{row('formerslug')['slug']}/", follow=True)
    assert ELISE in words(former)
    assert "abcdefghijk" in Client().get(piece("Morning Bells")["url"]).text
    assert api("pieces?q=scriabin+waltz")["count"] == 1  # which only the newer starter has


@pytest.mark.parametrize("title", ["Morning Bells", ELISE, "Silver Trout"])
def test_a_piece_plays_the_notes_that_an_import_gave(title):
    then = row("analysis", piece_id=piece(title)["id"])
    listener = Client() if title == ELISE else signed_in("admin")  # Ada Quillon's are in copyright
    assert played(listener, piece(title)["url"]) == notes_in(then)
    has_kin_at_its_level = title == "Morning Bells"
    assert bool(api(f"pieces/{piece(title)['id']}/next")["items"]) == has_kin_at_its_level


@pytest.mark.parametrize(
    ("title", "names"),
    [("Evening Harbour", ["offered.mid"]), ("Lantern Song", ["first.mid", "second.mid"])],
)
def test_offered_recordings_stay_and_play_unless_the_new_grader_doubts_them(upgraded, title, names):
    offered = Recording.objects.filter(offered_to=piece(title)["id"])
    assert sorted(each.name for each in offered) == names
    counting = offered.filter(screening__doubt="")
    if upgraded == "meanwhile":
        unrecognised = [each for each in offered if not recognise(each.analysis)]
        assert set(counting) >= set(unrecognised)
        assert bool(unrecognised) == (title == "Evening Harbour")  # the others copy another piece
    if counting:
        theirs = [notes_in(row("analysis", recording_id=str(each.pk))) for each in counting]
        assert played(Client(), piece(title)["url"]) in theirs
    for held_back in offered.difference(counting):
        assert ReviewItem.objects.filter(recording=held_back, outcome="").exists()


def test_repertoire_curricula_and_ticks_are_kept():
    assert repertoire() == {
        "Morning Bells": ("learned", "easy"),
        ELISE: ("learning", None),
        "Silver Trout": ("want", None),
    }
    assert "Moonlight" in words(signed_in("ada").get("/repertoire/"))  # her saved path
    path = api(f"paths/{row('savedpath')['goal_id']}")
    assert (path["is_saved"], [each["id"] for each in path["steps"]]) == (
        True,
        row("savedpath")["steps"],
    )
    curriculum = row("curriculum")
    (unit,) = api(f"curricula/{curriculum['id']}")["units"]
    titles = [each["title"] for each in unit["items"]]
    assert titles == [ELISE, "Silver Trout", "Scales in thirds", "Sight-reading"]
    assert "Slowly at first" in words(Client().get(f"/shared/{curriculum['share_token']}/"))
    assert "1 of 4 learned" in words(signed_in("clara").get(f"/pupils/{row('tuition')['id']}/"))


def test_a_student_is_their_teachers_pupil_with_the_plan_and_the_link_that_they_had():
    clara, ada, then = signed_in("clara"), signed_in("ada"), row("tuition")
    assert f"{then['name']} No grade yet" in words(clara.get("/pupils/"))
    assert ELISE in words(clara.get("/pupils/"))  # which she is learning
    theirs = words(clara.get(f"/pupils/{then['id']}/"))
    assert ("has joined as ada" in theirs, "lesson.mp3" in theirs) == (True, True)
    assert "Morning Bells" not in theirs + words(clara.get(f"/pupils/{then['id']}/repertoire/"))
    own = words(ada.get(f"/join/{then['token']}/", follow=True))
    for kept in ("1 of 4 learned", row("unit")["title"], "Slowly at first"):
        assert kept in own


def test_corrections_keep_their_outcomes_votes_and_comments():
    for then in rows("correction"):
        assert api(f"corrections/{then['id']}")["status"] == then["status"]
    undecided = f"/corrections/{row('correction', status='open')['id']}/"
    assert "My beginners manage it" in words(Client().get(undecided))
    assert "So the manuscript may say" in words(Client().get(f"{piece(ELISE)['url']}history/"))
    assert "Prelude" in words(signed_in("admin").get("/review/?kind=import"))


def test_the_same_sheet_loads_as_unchanged(tmp_path):
    (tmp_path / "school.csv").write_text(SHEET)
    printed = gradus("load", tmp_path / "school.csv", "--dry-run", "--replace")
    assert "5 unchanged" in printed
    assert "Would withdraw: 0 grades" in printed


# The tests from here on change the site, so they come last.


def test_a_merge_can_still_be_reverted(work):
    admin = signed_in("admin")
    notes = played(admin, piece("Silver Trout")["url"])
    merge = row("correction", reason="The same fish")
    admin.post(f"/edits/{merge['edit_id']}/revert/")
    work()
    silver, brown = piece("Silver Trout"), piece("The Brown Trout")
    assert (brown["title"], played(admin, brown["url"])) == ("The Brown Trout", notes)
    assert admin.get(f"{silver['url']}notes").status_code == 404
    assert [len(each["listings"]) for each in (silver, brown)] == [1, 1]
    assert repertoire()["The Brown Trout"] == ("want", None)


def test_the_shipped_grader_is_in_use_and_the_sites_own_are_kept_and_said_to_be_retired(work):
    admin, head, encoder = signed_in("admin"), SiteHead.objects.get(), SiteEncoder.objects.get()
    assert (head.head, encoder.weights) == (row("sitehead")["head"], old_site.STAGED_WEIGHTS)
    page = words(admin.get("/learning/"))
    assert f"the shipped encoder {version_of_encoder(SHIPPED_WEIGHTS)}, with its own head" in page
    for each in (head, encoder):
        assert each.message
        assert f"{each}. {each.message}" in page
        assert each.message in admin.get("/admin/").text
    admin.post(f"/learning/heads/{head.pk}/promote/")
    admin.post(f"/learning/encoders/{encoder.pk}/")
    admin.post("/learning/act/", {"action": "dismiss"})
    work()
    page = words(admin.get("/learning/"))
    assert "the shipped encoder" in page
    assert "its own head" in page
    assert "Retired by an upgrade" not in page
    assert [SiteHead.objects.get().stage, SiteEncoder.objects.get().stage] == ["retired"] * 2
