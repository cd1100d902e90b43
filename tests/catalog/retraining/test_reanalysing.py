"""After an upgrade brings another encoder, stored notes are analysed again."""

from dataclasses import asdict
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from catalog.analyses.in_use import encoder_version
from catalog.analyses.storing import store_analysis
from catalog.editing.settling import settle
from catalog.imports.notes import analyse_batch
from catalog.models import Analysis, Piece, Reanalysis, Recording, Rendition, Screening
from catalog.plumbing.jobs import MAX_ATTEMPTS
from catalog.recordings.files import StorageOutage
from catalog.recordings.grading import grade_recording
from catalog.recordings.uploads import submit_recording
from catalog.renditions.models import LIBRARY
from catalog.retraining import reanalysing, recalling
from catalog.retraining.encoders import work_on_encoders
from catalog.retraining.refreshing import refresh_batch, shipped_estimates
from catalog.review.deciding import Decision, Verdict, decide
from catalog.search.recognition import Recognition
from inference.doubts import Doubt
from inference.excerpt import Excerpt
from tests.community import a_moderator, queue
from tests.factories import FINDINGS, make_analysis, make_piece, make_recording, make_user
from tests.music import study
from tests.scores import etude

pytestmark = pytest.mark.django_db
FORMER = "former.encoder.1"
RESULT = ("level", "low", "high", "doubts", "seconds", "tempo", "tempo_word", "explanation")


def upgrade():
    """Makes every analysis one of an earlier release, which found other things."""
    then = {"level": 9.9, "low": 9, "high": 10, "explanation": asdict(FINDINGS)}
    Analysis.objects.update(encoder=FORMER, head="former", overview=None, **then)


def work():
    while work_on_encoders():
        pass


def result():
    return Analysis.objects.values(*RESULT, "encoder", "head").get()


def graded_score(**asked):
    file = ContentFile(etude("").encode(), "etude.musicxml")
    recording = submit_recording(file, make_user(), **asked)
    grade_recording(recording.pk)
    return Recording.objects.get()


def former_take(notes=None, **read):
    stored = study(2).to_bytes() if notes is None else notes
    take = make_recording(b"Sound that is never read")
    make_analysis(recording=take, encoder=FORMER, notes=stored, transcriber="builtin", **read)
    return take


def encoder_of(take):
    return Analysis.objects.get(recording=take).encoder


def test_a_recording_is_analysed_whole_from_its_notes_and_keeps_its_sources_doubts(analyser):
    take = former_take()
    Analysis.objects.update(doubts=[Doubt.SHORT, Doubt.NOT_ALL_PIANO])
    work()
    now, fresh = Analysis.objects.get(), analyser.analyse_notes(take.rendition.read_notes())
    assert (now.recording, now.encoder, now.seconds) == (take, encoder_version(), 60)
    assert now.embedding.joined == pytest.approx(fresh.embedding.joined, abs=1e-4)
    assert now.level == pytest.approx(fresh.estimate.level, abs=0.01)
    assert now.findings == fresh.explanation != FINDINGS
    assert Doubt.SHORT not in fresh.doubts
    assert set(now.doubts) == {*fresh.doubts, Doubt.NOT_ALL_PIANO}
    assert now.rendition.transcriber == "builtin"


@pytest.mark.parametrize("asked", [{}, {"tempo": 132}, {"tempo": 132, "excerpt": Excerpt(10, 35)}])
def test_a_score_comes_out_as_a_new_upload_would_even_if_its_bars_were_not_stored(asked):
    graded_score(**asked)
    fresh, read = result(), Rendition.objects.values("notes", "bars").get()
    assert fresh["explanation"]["passages"][0]["bars"]
    upgrade()
    Rendition.objects.update(bars=None)
    work()
    assert (result(), Rendition.objects.values("notes", "bars").get()) == (fresh, read)


def test_an_edition_comes_out_at_its_pieces_pace():
    piece = make_piece()
    piece.renditions.create(source=LIBRARY, content=etude().encode(), pace=600)
    analyse_batch()
    fresh = result()
    upgrade()
    work()
    assert result() == fresh
    assert Analysis.objects.get(piece=piece).shown_for == piece


def test_a_score_whose_file_is_gone_keeps_its_bars_and_its_assumed_tempo():
    recording = graded_score()
    fresh = Analysis.objects.get()
    upgrade()
    recording.rendition.file.storage.delete(recording.rendition.file.name)
    work()
    now = Analysis.objects.get()
    assert (now.encoder, now.tempo, now.given_tempo) == (encoder_version(), fresh.tempo, None)
    assert now.findings.passages[0].bars == fresh.findings.passages[0].bars != ""


def test_an_excerpt_keeps_its_notes_though_its_score_is_now_read_in_another_way():
    graded_score(excerpt=Excerpt(10, 35))
    upgrade()
    Rendition.objects.update(notes=(then := study(1).to_bytes()))
    work()
    assert (result()["encoder"], Rendition.objects.get().notes) == (encoder_version(), then)


def test_a_moderators_decisions_stand_and_do_not_come_back_for_review():
    piece = make_piece(angle=0, encoder=FORMER, estimate=1, listings=[("abrsm", "8")])
    recording = graded_score()
    upgrade()
    Analysis.objects.filter(piece=piece).update(level=1)
    Analysis.objects.filter(recording=recording).update(seconds=5)  # as it was read then
    Recording.objects.update(offered_to=piece)
    settle([piece.pk])
    waiting = list(queue())
    assert sorted(each.kind for each in waiting) == ["level", "recording"]
    decide([each.pk for each in waiting], Decision(Verdict.ACCEPT), a_moderator())
    level = Piece.objects.get().decided_level
    Analysis.objects.filter(piece=piece).update(seconds=1000)  # so it would be held back again
    work()
    assert encoder_of(recording) == encoder_version()
    assert (Piece.objects.get().level, Screening.objects.get().is_accepted) == (level, True)
    assert not queue()


def test_a_piece_that_the_shipped_encoder_learned_gets_its_out_of_fold_estimate():
    key = "ludwig-van-beethoven/woo-59"
    learned, other = make_piece("Learned"), make_piece("Other", decided_level=3)
    Piece.objects.filter(pk=learned.pk).update(key=key)
    for piece in (learned, other):
        make_analysis(piece=piece, encoder=FORMER, notes=study(2).to_bytes())
    settle([learned.pk, other.pk])
    Analysis.objects.update(trained_on=True)
    assert refresh_batch() == 0  # no head reads the former encoder's vectors
    work()
    assert Analysis.objects.get(piece=learned).level == shipped_estimates()[key]["level"]
    assert Analysis.objects.get(trained_on=True).piece == learned


def test_new_notes_do_not_take_the_estimate_of_an_earlier_releases_encoder(analyser):
    piece = make_piece(angle=0)
    upgrade()
    Analysis.objects.update(trained_on=True)
    store_analysis(new := piece.renditions.create(), found := analyser.analyse_notes(study(2)))
    assert new.analyses.values_list("level", "trained_on").get() == (found.estimate.level, False)


def test_it_goes_in_turns_with_the_latest_first_and_the_admin_sees_how_far(
    admin_client, monkeypatch
):
    monkeypatch.setattr(reanalysing, "TURN_SECONDS", 0)
    takes = [former_take() for _ in range(3)]
    assert work_on_encoders()
    assert list(map(encoder_of, takes)) == [FORMER, FORMER, encoder_version()]
    for address in ("/learning/", "/dashboard/"):
        assert "1 of 3" in admin_client.get(address).text
    Recognition.objects.create(recording=takes[0])  # as none of the catalogue's pieces
    work()
    assert not Recognition.objects.exists()
    assert "analysed again" not in admin_client.get("/learning/").text
    assert not Reanalysis.objects.exists()


@pytest.mark.parametrize("notes", [b"Not notes", study(2)[:3].to_bytes()], ids=["broken", "few"])
def test_bad_notes_cost_only_themselves_and_can_be_tried_again(admin_client, notes):
    good, bad = former_take(), former_take(notes)
    work()
    assert [encoder_of(good), encoder_of(bad)] == [encoder_version(), FORMER]
    assert "1 set of notes could not be analysed again" in admin_client.get("/learning/").text
    Rendition.objects.filter(recording=bad).update(notes=study(1).to_bytes())
    admin_client.post("/learning/act/", {"action": "retry"})
    work()
    assert encoder_of(bad) == encoder_version()


def test_it_goes_on_after_a_kill_and_gives_up_notes_that_kill_every_worker(monkeypatch):
    good, deadly, sent = former_take(), former_take(), []

    def analyse(former, *arguments, **options):
        if former.recording_id == deadly.pk:
            raise SystemExit
        return recalling.analyse_again(former, *arguments, **options)

    monkeypatch.setattr(reanalysing, "analyse_again", analyse)
    monkeypatch.setattr(reanalysing, "send_job", lambda task, queue: sent.append(queue))
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            work()
        reanalysing.call_worker()
        assert not sent  # it may still be at work
        Reanalysis.objects.update(touched=timezone.now() - timedelta(hours=1))
        reanalysing.call_worker()
        assert sent.pop() == "bulk"
    work()
    assert [encoder_of(good), encoder_of(deadly)] == [encoder_version(), FORMER]
    assert Reanalysis.objects.get().error == reanalysing.GAVE_UP


def test_a_score_waits_for_its_storage_and_holds_up_no_other(monkeypatch):
    def out_of_reach(*_):
        raise StorageOutage

    other, score = former_take(), former_take(is_score=True)
    monkeypatch.setattr("catalog.recordings.originals.copy_upload", out_of_reach)
    work()
    assert [encoder_of(other), encoder_of(score)] == [encoder_version(), FORMER]
    waiting = Reanalysis.objects.get(rendition__recording=score)
    assert (waiting.status, waiting.attempts) == ("queued", 0)


@pytest.mark.parametrize("is_deleted", [True, False])
def test_what_is_deleted_or_graded_anew_meanwhile_is_left_so(analyser, monkeypatch, is_deleted):
    take, anew = former_take(), analyser.analyse_notes(study(5))

    def analyse(*arguments, **options):
        found = recalling.analyse_again(*arguments, **options)
        take.delete() if is_deleted else store_analysis(take.rendition, anew)
        return found

    monkeypatch.setattr(reanalysing, "analyse_again", analyse)
    work()
    levels = list(Analysis.objects.values_list("level", flat=True))
    assert levels == ([] if is_deleted else [anew.estimate.level])
