from datetime import timedelta

import lxml.html
import pytest
from django.test import Client
from django.utils import timezone

from catalog.changes.reverting import revert
from catalog.editing.screening import UNLIKE
from catalog.editing.settling import settle
from catalog.links.linking import link_upload
from catalog.models import Analysis, Incipit, Piece, Recognition
from catalog.recordings.recognising import compare_batch, forget_old_misses
from catalog.recordings.uploads import offer_recording
from catalog.renditions.incipits import notes_as_text
from catalog.search.recognition import recognise
from inference.readers.midi import write_midi
from tests.community import a_moderator, fresh, merged, queue
from tests.factories import make_analysis, make_piece, make_recording, make_user
from tests.music import study
from tests.portal.api.caller import Caller

pytestmark = pytest.mark.django_db
NOTES = study(5)


def with_incipit(title="Nocturne", notes=NOTES, **fields):
    piece = make_piece(title, angle=90, measures={"notes": len(notes)}, **fields)
    passages = {"opening": notes_as_text(notes[:70]), "hardest": notes_as_text(notes[300:370])}
    Incipit.objects.create(rendition=piece.renditions.get(), **passages)
    return piece


def stored(notes=NOTES, owner=None, angle=0):
    """An upload that was graded before, once a worker has compared it."""
    recording = make_recording(owner=owner)
    make_analysis(
        angle, measures={"notes": len(notes)}, recording=recording, notes=notes.to_bytes()
    )
    assert compare_batch() is False
    return fresh(recording)


def piece_of(recording):
    found = recognise(fresh(recording).analysis)
    return found and found.piece


def test_an_upload_is_named_with_its_level_and_stays_private(graded, client, member, tmp_path):
    piece = with_incipit(published_level=8)
    write_midi(NOTES.stretched(1.3), tmp_path / "take.mid")
    recording = graded((tmp_path / "take.mid").read_bytes(), "take.mid")
    page = lxml.html.fromstring(client.get(recording.get_absolute_url()).text)
    told = page.get_element_by_id("recognised")
    assert told.xpath(".//a/@href") == [piece.get_absolute_url()]
    assert "The piece is at level 8.Published by Piano Syllabus." in told.text_content()
    found = Caller(member)("get", f"recordings/{recording.pk}")["recognised"]
    assert (found["id"], found["level"], found["is_part"]) == (piece.pk, 8, False)
    assert (recording.piece, recording.offered_to, fresh(piece).sound) == (None, None, "")
    assert Client().get(recording.get_absolute_url()).status_code == 404


def test_the_piece_its_double_and_its_work_are_never_next(client, member):
    work = make_piece("Sonata", published_level=5)
    with_incipit("Sonata: I", parent=work), with_incipit("Allegro", composer="Carl Czerny")
    with_incipit("Another", study(5, seed=1))
    recording = stored(NOTES[:150], member, angle=50)
    assert "sounds like a part of" in client.get(recording.get_absolute_url()).text
    suggested = Caller(member)("get", f"recordings/{recording.pk}/next")["items"]
    assert [each["title"] for each in suggested] == ["Another"]


def test_the_vector_alone_never_names_a_piece_whose_notes_differ():
    with_incipit()
    assert piece_of(stored(study(5, seed=1), angle=90)) is None


def test_whole_notes_are_found_by_the_vector():
    piece = make_piece(published_level=5)
    make_analysis(40, measures={"notes": len(NOTES)}, piece=piece, notes=NOTES.to_bytes())
    settle([piece.pk])
    assert piece_of(stored(NOTES[100:250])) == piece


def test_it_follows_a_merge_and_never_names_a_hidden_or_deleted_piece():
    piece, survivor = with_incipit(), make_piece("Notturno")
    recording = stored()
    correction = merged(piece, survivor)
    assert piece_of(recording) == survivor
    revert(correction.edit, a_moderator())
    assert piece_of(recording) == piece
    Piece.objects.filter(pk=piece.pk).update(is_proposal=True)
    assert piece_of(recording) is None
    piece.delete()
    assert (piece_of(recording), Recognition.objects.count()) == (None, 0)


def test_a_members_recording_speaks_for_a_piece_only_while_it_is_offered():
    piece, theirs = make_piece(), stored(owner=make_user())
    assert piece_of(stored()) is None
    offer_recording(theirs, piece)
    assert piece_of(mine := stored()) == piece
    offer_recording(theirs, None)
    assert piece_of(mine) is None


def test_a_miss_is_tried_again_once_the_catalogue_has_gained_notes():
    with_incipit("Another", study(5, seed=1))
    recording, days_ago = stored(), timezone.now() - timedelta(days=2)
    Analysis.objects.update(created=days_ago)
    Recognition.objects.update(compared=days_ago)
    forget_old_misses()
    assert Recognition.objects.count() == 1
    piece = with_incipit()
    forget_old_misses(), compare_batch()
    assert piece_of(recording) == piece


def test_the_notes_decide_whether_an_offered_recording_waits(member):
    sonata = make_piece("Sonata")
    first, second = with_incipit("I", parent=sonata), make_piece("II", parent=sonata)
    link_upload(first, stored(owner=member), member)  # though its vector is far from the piece's
    link_upload(second, wrong := stored(owner=member), member)
    assert [(item.recording, item.reason) for item in queue("recording")] == [
        (wrong, "The recording sounds like Haydn’s I.")
    ]


def test_a_recording_that_was_offered_before_it_was_compared_is_screened_again(member):
    with_incipit()
    recording = make_recording(owner=member)
    make_analysis(measures={"notes": len(NOTES)}, recording=recording, notes=NOTES.to_bytes())
    link_upload(make_piece("Waltz"), fresh(recording), member)
    assert list(queue("recording")) == []
    compare_batch()
    assert [item.reason for item in queue("recording")] == [
        "The recording sounds like Haydn’s Nocturne."
    ]


@pytest.mark.parametrize("analysed_again", ["piece", "recording"])
def test_a_doubted_recording_stays_out_while_two_encoders_cannot_compare_it(member, analysed_again):
    piece, recording = with_incipit(), stored(study(5, seed=1), member)
    link_upload(piece, recording, member)
    Analysis.objects.exclude(**{analysed_again: None}).update(encoder="newer")
    settle([piece.pk])
    assert [item.reason for item in queue("recording")] == [UNLIKE]
    Analysis.objects.update(encoder="newer", vector=recording.analysis.vector)
    settle([piece.pk])
    assert list(queue("recording")) == []
