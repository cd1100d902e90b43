import pytest
from django.apps import apps
from django.test import Client

from catalog.changes.reverting import revert
from catalog.corrections import proposing
from catalog.editing.settling import settle
from catalog.models import Analysis, Correction, Piece
from catalog.paths.changing import save_path
from catalog.students.repertoire import student_for
from tests.community import a_moderator, applied, fresh, graded_link, merged, queue
from tests.factories import make_piece, make_user

pytestmark = pytest.mark.django_db
FIVE, ONE = [("abrsm", "5")], [("abrsm", "1"), ("trinity", "1")]


def level_of(piece):
    return fresh(piece).level, fresh(piece).level_source


@pytest.mark.parametrize(
    ("own", "theirs", "after", "told"),
    [
        ({"published_level": 5}, {"decided_level": 3}, (5, "published"), "Its level stays 5."),
        ({"published_level": 0}, {"listings": FIVE}, (0, "published"), "Its level stays 0."),
        ({"decided_level": 5}, {"published_level": 3}, (5, "moderator"), "Its level stays 5."),
        ({"listings": FIVE}, {"published_level": 3}, (5, "listings"), "Its level stays 5."),
        ({"listings": FIVE}, {"decided_level": 3}, (5, "listings"), "Its level stays 5."),
        ({"listings": FIVE}, {"listings": ONE}, (5, "moderator"), "5, and is then decided in"),
        ({"angle": 0}, {"angle": 0, "estimate": 8}, (5, "estimate"), "Its level stays 5."),
        ({"angle": 0}, {"published_level": 3}, (3, "published"), "5 (an estimate) → 3, published"),
        ({}, {"decided_level": 3}, (3, "moderator"), "Level: 3, decided in review."),
    ],
)
def test_a_level_that_is_a_fact_stays_and_the_voters_read_so(own, theirs, after, told):
    survivor, duplicate = make_piece(**own), make_piece("Menuet", **theirs)
    before = [level_of(survivor), level_of(duplicate)]
    changes = {"merged": [None, duplicate.pk]}
    correction = proposing.propose_correction(survivor, changes, "Same.", make_user())
    assert told in Client().get(correction.get_absolute_url()).text
    assert [level_of(survivor), level_of(duplicate)] == before
    edit = proposing.decide_correction(correction, a_moderator(), True).edit
    assert level_of(survivor) == after
    revert(edit, a_moderator())
    assert [level_of(survivor), level_of(duplicate)] == before


def test_proposer_voters_and_moderator_are_shown_the_same(client, member, admin_client):
    survivor = make_piece(published_level=5)
    duplicate = make_piece("Harbour", catalogue="Op. 7", listings=FIVE, stated_seconds=90)
    duplicate.videos.create(video_id="x" * 11)
    address = f"{survivor.get_absolute_url()}correct/?kind=duplicate"
    typed = {"duplicate": duplicate.get_absolute_url(), "reason": "Same."}
    assert "Propose it</button>" not in client.get(address).text
    pages = [client.post(address, typed | {"preview": ""})]
    assert not Correction.objects.exists()
    pages.append(Client().get(client.post(address, typed).url))
    Correction.objects.update(status="referred")
    pages.append(admin_client.get(queue("correction")[0].get_absolute_url()))
    shown = ("stays 5", "Catalogue number: Op. 7", "Nicknames: Harbour", "Add ABRSM", "1 video")
    for page in pages:
        assert [words for words in shown if words not in page.text] == []


def test_a_merge_that_would_do_other_than_its_voters_read_is_stale():
    survivor, duplicate = make_piece(angle=0), make_piece("Menuet", angle=0)
    changes = {"merged": [None, duplicate.pk]}
    correction = proposing.propose_correction(survivor, changes, "Same.", make_user())
    applied(duplicate, {"decided_level": [None, 9]}, make_user("bea"))
    assert proposing.decide_correction(correction, a_moderator(), True).status == "stale"
    assert (level_of(survivor), fresh(duplicate).merged_into) == ((5, "estimate"), None)


def test_a_merge_and_its_revert_leave_every_row_as_it_was():
    survivor, ada = make_piece(angle=0, listings=FIVE), make_user()
    duplicate = make_piece("Menuet", angle=0, listings=FIVE + ONE)
    for piece in (survivor, duplicate):
        piece.videos.create(video_id="x" * 11), piece.opinions.create(user=ada, level=piece.pk % 9)
    Analysis.objects.filter(piece=duplicate).update(seconds=70)
    duplicate.renditions.update(notes=b"notes")
    estimate = survivor.analysis
    graded_link(duplicate, ada), make_piece("Trio", parent=duplicate)
    settle([survivor.pk, duplicate.pk])

    def rows():
        names = "Piece Listing Video Opinion Recording Screening Analysis Rendition".split()
        tables = [apps.get_model("catalog", name).objects.order_by("pk") for name in names]
        return repr([list(table.values()) for table in tables])

    before = rows()
    edit = merged(duplicate, survivor).edit
    survivor.refresh_from_db()
    assert (bytes(survivor.shown_analysis.rendition.notes), survivor.seconds) == (b"notes", 70)
    assert (survivor.analysis, survivor.renditions.count()) == (estimate, 2)
    assert (survivor.listings.count(), survivor.recordings.count()) == (3, 1)
    revert(edit, a_moderator())
    assert rows() == before


def test_the_duplicates_own_notes_replace_a_view_taken_from_recordings():
    survivor, duplicate = make_piece(published_level=5), make_piece("Menuet", angle=0)
    heard = graded_link(survivor, make_user()).analysis
    own = duplicate.analysis
    edit = merged(duplicate, survivor).edit
    assert fresh(survivor).analysis == own
    revert(edit, a_moderator())
    assert (fresh(duplicate).analysis, fresh(survivor).analysis) == (own, heard)


def test_no_redirect_of_a_piece_is_permanent(client):
    survivor, duplicate = make_piece(published_level=5), make_piece("Menuet")
    merged(duplicate, survivor)
    applied(survivor, {"title": ["Minuet", "Air"]}, make_user())
    for piece in (survivor, duplicate):
        answer = client.get(piece.get_absolute_url())
        assert (answer.status_code, answer.url) == (302, "/pieces/haydn-air/")
    assert Piece.objects.count() == 2


def test_a_merge_names_what_it_leaves_behind_and_leaves_nothing_else():
    survivor, duplicate = make_piece(listings=FIVE), make_piece("Menuet", listings=FIVE + ONE)
    ada, bea = make_user(), make_user("bea")
    for piece in (survivor, duplicate):
        piece.videos.create(video_id="x" * 11), piece.opinions.create(user=ada, level=4)
    duplicate.opinions.create(user=bea, level=4)
    changes = {"merged": [None, duplicate.pk]}
    correction = proposing.propose_correction(survivor, changes, "Same.", ada)
    page = Client().get(correction.get_absolute_url()).text
    assert "come along: 1 opinion." in page
    assert "has its own: 1 listing, 1 opinion, 1 video." in page
    proposing.decide_correction(correction, a_moderator(), True)
    left = [rows.count() for rows in (duplicate.listings, duplicate.opinions, duplicate.videos)]
    assert (left, survivor.listings.count(), survivor.opinions.count()) == ([1, 1, 1], 3, 2)


def test_a_listing_that_the_duplicate_got_anew_still_leaves_the_survivor_on_a_revert():
    survivor, duplicate = make_piece(published_level=5), make_piece("Menuet", listings=FIVE)
    edit = merged(duplicate, survivor).edit
    duplicate.listings.create(board="abrsm", grade="5", source="The board")
    revert(edit, a_moderator())
    assert (survivor.listings.count(), duplicate.listings.count()) == (0, 1)


def test_a_student_with_a_path_to_each_entry_is_shown_one(client, member):
    survivor, duplicate = make_piece(published_level=5), make_piece("Menuet", published_level=5)
    for goal in (survivor, duplicate):
        save_path(student_for(member), goal, [])
    merged(duplicate, survivor)
    assert [path.goal for path in client.get("/repertoire/").context["paths"]] == [survivor]
