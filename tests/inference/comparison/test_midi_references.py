"""A MIDI file as the reference, which may have been written down or played."""

import numpy as np
import pytest
import symusic

from inference.notes import LOWER_STAFF, UPPER_STAFF
from inference.performance import read_performance, with_its_notation
from tests.learning import BAR, at, bars, compared, in_turn, minuet_score, silence, spots

TICKS = 480


@pytest.fixture
def exported(tmp_path):
    def export(metres=((0, 3),), tempos=((0, 100),), late=0, scale=1):
        """The minuet with a track for each hand. Times are in crotchets."""
        file, notes = symusic.Score(TICKS), minuet_score().notes
        for staff in (UPPER_STAFF, LOWER_STAFF):
            file.tracks.append(track := symusic.Track())
            own = notes[notes.staff == staff]
            for onset, pitch in zip(2 * scale * own.onset + late, own.pitch, strict=True):
                track.notes.append(symusic.Note(round(TICKS * onset), TICKS // 2, pitch, 64))
        for time, beats in metres:
            file.time_signatures.append(symusic.TimeSignature(time * TICKS, beats, 4))
        for time, tempo in tempos:
            file.tempos.append(symusic.Tempo(time * TICKS, tempo))
        (path := tmp_path / "minuet.mid").write_bytes(file.dumps_midi())
        return with_its_notation(read_performance(path), path)

    return export


def test_a_file_from_a_notation_program_gives_bars_hands_and_beats(exported):
    take = in_turn()
    found = compared(take.transposed(at(take, 4 * BAR, 58)), exported())
    assert (found.tempo, found.beat) == (pytest.approx(90, abs=0.5), "crotchet")
    (spot,) = found.spots
    assert spot.words.startswith("In bar 5 the left hand played B, where the score has B flat.")


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ({"late": 6}, ["1", "2", "3"]),
        ({"metres": [(0, 1), (1, 3)]}, ["0", "1", "2"]),
        ({"late": 2}, ["0", "1", "2"]),
    ],
    ids=["empty bars first", "a short first bar", "rests before an upbeat"],
)
def test_an_upbeat_is_not_counted_as_a_bar(exported, layout, names):
    reference = exported(**layout)
    assert reference.score.bar_names[:3] == names
    assert compared(in_turn(), reference).bars == "1–16"


def test_without_a_time_signature_the_tempo_is_true_and_no_bar_is_named(exported):
    found = compared(in_turn(bars(1, 6), silence(2), bars(7, 16)), exported(metres=()))
    assert (found.tempo, found.beat) == (pytest.approx(90, abs=1), "crotchet")
    assert [(spot.kind, spot.bars) for spot in found.spots] == [("hesitation", "")]


def test_a_file_that_was_played_has_no_bars_whatever_it_says(exported):
    found = compared(in_turn(), exported(scale=np.sqrt(1.1)))
    assert (found.is_this_piece, found.beat, found.bars) == (True, "", "")


def test_counting_steadily_through_the_playbacks_tempos_is_no_fault(exported):
    reference = exported(tempos=[(0, 100), (11, 30), (12, 100), (24, 160), (33, 100)])
    found = compared(in_turn(), reference)
    assert (found.spots, found.tempo) == ([], pytest.approx(90, abs=1))
    assert spots(reference.notes, reference) == []
    assert spots(in_turn(bars(1, 6), silence(2), bars(7, 16)), reference) == [("hesitation", "6–7")]
