from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from catalog.changes.merging import merge, unmerge
from catalog.editing.settling import settle
from catalog.models import Composer, Rendition, Study, Take
from catalog.recordings.files import StorageOutage
from catalog.takes import comparing, jobs
from catalog.takes.outlook import Outlook
from catalog.takes.progress import latest_change, played_up_to
from catalog.takes.references import reference_for
from catalog.takes.studies import begin_with_piece
from portal.takes.charts import progress_chart, tempo_chart
from tests.factories import make_piece, make_user
from tests.takes import compared, make_take, piece_with_edition, playing, work

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return begin_with_piece(make_user(), piece_with_edition())


def bars(spots):
    return [spot.bars for spot in spots]


def test_a_take_follows_a_merge_to_an_edition_and_back():
    duplicate, survivor = make_piece("Double"), piece_with_edition()
    assert compared(begin_with_piece(make_user(), duplicate), playing(stops=[6])).result is None
    merge(duplicate, survivor)
    jobs.compare_waiting()
    work()
    assert bars(Take.objects.get().spots) == ["5–6"]
    unmerge(duplicate, survivor)
    outlook = Outlook.of(Take.objects.get())
    assert (outlook.take.study.piece, outlook.reference) == (duplicate, None)


def test_a_result_outlasts_its_edition_and_its_piece_and_follows_a_new_edition(study):
    compared(study, playing(stops=[6]))
    Rendition.objects.all().delete()
    settle([study.piece_id])
    outlook = Outlook.brought_up_to_date(Take.objects.get())
    assert (outlook.is_current, outlook.is_waiting) == (False, False)
    piece = piece_with_edition(piece=type(study.piece).objects.get())
    assert Outlook.brought_up_to_date(Take.objects.get()).is_waiting
    work()
    assert Outlook.of(Take.objects.get()).is_current
    piece.delete()
    take = Take.objects.get()
    assert (str(take.study), bars(take.spots)) == ("Study", ["5–6"])


def test_notes_that_may_be_in_copyright_are_no_reference(study):
    assert reference_for(study)
    Composer.objects.update(born=1950, died=None)
    assert reference_for(Study.objects.get()) is None


def test_a_take_that_kills_its_workers_is_given_up_and_not_queued_again(study, monkeypatch):
    take = make_take(study)
    monkeypatch.setattr(comparing, "_performance_of", lambda reference: 1 / 0)
    for _ in range(3):
        with pytest.raises(ZeroDivisionError):
            comparing.compare_take(take.pk)
        jobs.sweep(timedelta(0))
    outlook = Outlook.brought_up_to_date(Take.objects.get())
    assert (outlook.is_waiting, outlook.take.error) == (False, jobs.GAVE_UP)


def test_a_take_waits_for_its_storage_and_loses_no_try(study, monkeypatch):
    def out_of_reach(*_):
        raise StorageOutage

    monkeypatch.setattr(comparing, "copy_stored", out_of_reach)
    take = compared(study)
    assert (take.status, take.attempts) == ("queued", 0)


def test_progress_is_weighed_only_in_the_bars_that_both_takes_hold(study):
    earlier = compared(study, playing(1, 12, stops=[3, 7, 10], slower=2))
    elsewhere = compared(study, playing(13, 16))
    later = compared(study, playing(5, 20, stops=[10, 19], slower=1.5))
    assert latest_change(played_up_to(elsewhere)) is None
    change = latest_change(played_up_to(later))
    assert (change.earlier, change.is_the_same_music) == (earlier, False)
    assert [bars(each) for each in (change.mended, change.remaining, change.fresh)] == [
        ["6–7"],
        ["9–10"],
        [],
    ]
    assert (change.tempo_then, change.tempo_now) == (60, 80)


def test_whole_takes_are_weighed_by_the_tempos_that_their_own_pages_give(study):
    compared(study, playing(1, 23, slower=2))
    later = compared(study, playing(1, 24, stops=range(3, 22, 3)))
    change = latest_change(played := played_up_to(later))
    assert (change.is_the_same_music, change.tempo_now) == (True, round(later.comparison.tempo))
    assert progress_chart(played)["ends"] == ["bar 1", "bar 24"]


def test_the_tempo_chart_shows_where_the_player_went_back(study):
    once, again = playing(1, 12), playing(7, 16).shifted(25)
    names = ("onset", "offset", "pitch", "velocity")
    both = {name: np.append(getattr(once, name), getattr(again, name)) for name in names}
    chart = tempo_chart(compared(study, replace(once, **both, bar=None, staff=None)))
    (line,) = chart["returns"]
    assert [bar["name"] for bar in chart["columns"] if bar["x"] > line][:2] == ["7", "8"]
