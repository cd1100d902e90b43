"""However a learner goes through a piece, the take is followed."""

import json

import numpy as np
import pytest

from inference.comparison import following
from inference.comparison.result import Comparison
from inference.errors import UnusableInput
from inference.notes import Notes
from inference.performance import Performance
from tests.learning import bare, bars, compared, in_turn, minuet_score, silence, spots
from tests.music import played, study, together
from tests.scores import REPEAT, TEMPO_120, musicxml, note


def test_a_slow_clean_take_has_its_tempo_and_no_spots():
    found = compared(in_turn())
    assert (found.spots, found.bars, found.share, found.hands) == ([], "1–16", 1, "both")
    assert (found.tempo, found.speed) == pytest.approx((90, 0.75), rel=0.01)
    assert [bar.name for bar in found.tempos] == [str(bar) for bar in range(1, 17)]
    assert [bar.tempo for bar in found.tempos] == pytest.approx([90] * 16, rel=0.03)
    assert found.summary == "You played the whole piece, at about 90 crotchets a minute."
    (stretch,) = found.stretches
    assert np.interp(20, stretch.take_times, stretch.reference_times) == pytest.approx(15, abs=0.05)


def test_compound_time_is_counted_in_dotted_crotchets(read_score):
    tunes = ["C4 E4 G4 C5 G4 E4", "D4 F4 A4 D5 A4 F4", "B3 D4 G4 B4 G4 D4"]
    first, *others = ("".join(note(name, 0.5) for name in tune.split()) for tune in tunes)
    score = read_score(musicxml(TEMPO_120 + first, *others, time=(6, 8)))
    found = compared(score.notes, score)
    assert (found.tempo, found.beat) == (80, "dotted crotchet")


@pytest.mark.parametrize(("staff", "hand"), [(1, "right"), (2, "left")])
def test_one_hand_of_a_part_is_not_blamed_for_the_rest(staff, hand):
    take = in_turn(bars(5, 12, staff=staff))
    found = compared(take)
    assert (found.spots, found.bars, found.hands) == ([], "5–12", hand)
    assert f"bars 5–12 with the {hand} hand alone" in found.summary
    assert spots(take, bare(minuet_score())) == []


@pytest.mark.parametrize(("semitones", "words"), [(-12, "an octave lower"), (2, "a tone higher")])
def test_a_take_may_lie_higher_or_lower(semitones, words):
    found = compared(in_turn().transposed(semitones))
    assert (found.spots, found.semitones) == ([], semitones)
    assert words in found.summary


def test_noodling_before_and_after_is_left_out():
    noodling = played(*np.random.default_rng(1).integers(45, 85, 20), gap=0.3), 8
    found = compared(in_turn(noodling, bars(1, 16), noodling))
    assert found.spots == []
    assert [round(stretch.take_times[0]) for stretch in found.stretches] == [8]


def test_playing_it_twice_or_hand_by_hand_is_no_restart():
    assert spots(in_turn(bars(1, 16), silence(3), bars(1, 16))) == []
    found = compared(in_turn(bars(1, 12, staff=1), silence(3), bars(1, 12, staff=2)))
    assert (found.spots, [each.hands for each in found.stretches]) == ([], ["right", "left"])


@pytest.mark.parametrize("has_bars", [True, False])
def test_a_repeat_may_be_skipped_and_added_only_where_no_score_says(read_score, has_bars):
    names = np.random.default_rng(0).choice("C4 D4 E4 F4 G4 A4 B4 C5".split(), (12, 4))
    written = ["".join(map(note, bar)) for bar in names]
    repeating = read_score(musicxml(*written[:5], written[5] + REPEAT, *written[6:]))
    straight = read_score(musicxml(*written))
    assert spots(straight.notes, repeating if has_bars else bare(repeating)) == []
    unwritten = spots(repeating.notes, straight if has_bars else bare(straight))
    assert unwritten == ([("restart", "5–6")] if has_bars else [])
    assert compared(straight.notes, repeating).share == 1


def test_a_passage_is_found_in_a_long_piece_with_tables_of_a_bounded_size(monkeypatch):
    piece = played(*np.random.default_rng(0).integers(50, 80, 20_000), gap=0.2)
    piece = Notes.of(piece.onset, piece.offset, piece.pitch, staff=np.ones(len(piece)))
    sizes, decode = [], following._decode

    def measured(fits, *others):
        sizes.append(fits.size)
        return decode(fits, *others)

    monkeypatch.setattr(following, "_decode", measured)
    found = compared(piece[15_000:15_600].shifted(-3_000), Performance(piece, piece.end))
    (stretch,) = found.stretches
    assert stretch.reference_times[::599] == pytest.approx([3_000, 3_119.8])
    assert max(sizes) < 25_000


@pytest.mark.parametrize("seed", range(4))
def test_another_piece_is_said_to_be_one(seed):
    found = compared(study(seed, seed))
    assert (found.is_this_piece, found.spots, found.tempo) == (False, [], None)
    assert "another piece" in found.summary


def test_too_few_notes_are_refused():
    with pytest.raises(UnusableInput, match="too few notes in the take"):
        compared(played((60, 64, 67), 62))
    with pytest.raises(UnusableInput, match="too few notes to set a take against"):
        compared(in_turn(), Performance(played(60, 62), 1))


def test_any_jumble_of_bars_gives_ordered_spots_that_json_can_hold():
    rng, followed = np.random.default_rng(0), 0
    for reference in [minuet_score(), bare(minuet_score(), "ears")] * 8:
        parts = [
            bars(first, min(16, first + rng.integers(6)), slower=rng.uniform(0.5, 2))
            for first in rng.integers(1, 16, rng.integers(2, 6))
        ]
        take = in_turn(*parts)
        take = together(take[rng.random(len(take)) > 0.1], take[::13].transposed(1))
        found = compared(take, reference)
        assert (
            Comparison.from_json(json.loads(json.dumps(found.to_json(), allow_nan=False))) == found
        )
        times = [time for spot in found.spots for time in (spot.start, spot.end)]
        assert times == sorted(times)
        assert all(spot.reference_start < spot.reference_end for spot in found.spots)
        followed += found.is_this_piece
    assert followed > 10


def test_a_take_with_many_wrong_notes_is_still_of_the_piece():
    take = in_turn(bars(1, 16, staff=1))
    assert compared(take.transposed(np.arange(len(take)) % 3 == 1)).is_this_piece


def test_a_grace_note_after_repeated_notes_does_not_move_them(read_score):
    grace = note("E4", 0, extra="<grace/>")
    figure = note("F4") * 3 + grace + note("A4")
    rest = ["".join(map(note, bar.split())) for bar in ("C4 D4 G4 B4", "C5 G4 D4 B4")]
    score = read_score(musicxml(rest[0], figure, *rest[::-1]))
    (stretch,) = compared(score.notes.stretched(2), score).stretches
    assert stretch.take_times == pytest.approx(2 * np.array(stretch.reference_times), abs=0.01)
