"""What is a spot, what is not, and what is said of it."""

from dataclasses import replace

import numpy as np
import pytest

from inference.comparison.words import name_of
from inference.notes import Notes
from inference.readers.scores.drafts import words
from tests.learning import BAR, at, bare, bars, compared, in_turn, minuet_score, silence, spots
from tests.music import played, together
from tests.scores import TEMPO_120, musicxml, note


def tune_of(*bars):
    return ["".join(map(note, bar.split())) for bar in bars]


def wandering_tune(count):
    names = np.random.default_rng(0).choice("C4 D4 E4 F4 G4 A4 B4 C5".split(), (count, 4))
    return ["".join(map(note, bar)) for bar in names]


@pytest.mark.parametrize("heard", [False, True])
def test_a_wrong_note_is_named_with_its_hand_and_its_bar(heard):
    take = in_turn()
    found = compared(take.transposed(at(take, 4 * BAR, 58)), heard=heard)
    (spot,) = found.spots
    assert spot.words.startswith("In bar 5 the left hand played B, where the score has B flat.")
    assert (spot.kind, spot.hand, spot.played, spot.written) == ("wrong-notes", "left", [59], [58])
    assert spot.start < 8 < spot.end < spot.start + 1.5
    assert (spot.places, spot.reference_start, spot.reference_end) == ([4], 6, 7.5)
    assert found.praise == "Bars 6–16 went smoothly."


def test_a_misreading_twice_in_a_bar_is_one_spot():
    take = in_turn()
    take = take.transposed(at(take, 6 * BAR, 70) | at(take, 6 * BAR + 4 / 3, 70))
    assert spots(take) == [("wrong-notes", "7")]


def test_a_bar_is_not_praised_if_it_went_wrong_the_second_time():
    take = in_turn(bars(1, 16), silence(2), bars(1, 16))
    assert compared(take.transposed(at(take, 34 + 4 * BAR))).praise == "Bars 6–16 went smoothly."


def test_without_bars_a_spot_has_a_time_and_no_hand():
    take = in_turn()
    (spot,) = compared(take.transposed(at(take, 4 * BAR, 58)), bare(minuet_score())).spots
    assert (spot.bars, spot.places, spot.hand) == ("", [], None)
    assert spot.words.startswith("At 0:06 of the reference you played B, where the reference has")


def test_a_missed_note_of_the_tune_is_a_spot_unless_a_transcriber_may_have_lost_it():
    take = in_turn()
    take = take[~at(take, 5 * BAR)]
    (spot,) = compared(take).spots
    assert spot.words.startswith("In bar 6 the right hand’s C did not sound.")
    assert spots(take, heard=True) == []


def test_a_tune_note_in_another_octave_is_a_spot_unless_it_was_transcribed():
    take = in_turn()
    take = take.transposed(12 * at(take, 5 * BAR))
    assert "played the C in a higher octave" in compared(take).spots[0].words
    assert spots(take, heard=True) == []


def test_a_transcribers_ghosts_are_nobodys_fault():
    take = in_turn()
    haunted = together(take, take[::5].transposed(12), take[2::9].transposed(19))
    assert spots(haunted, heard=True) == []
    assert spots(take, bare(replace(minuet_score(), notes=haunted), "ears")) == []


def test_a_wait_is_a_hesitation_and_does_not_lower_the_tempo():
    found = compared(in_turn(bars(1, 6), silence(2), bars(7, 16)))
    (spot,) = found.spots
    assert spot.words.startswith("Between bars 6 and 7 there was a wait of about 2 seconds.")
    assert spot.start < 12 < 14 < spot.end
    assert found.tempo == pytest.approx(90, abs=1)
    assert min(found.tempos, key=lambda bar: bar.tempo).name == "6"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([(1, 7), (7, 16)], ("restart", "7")),
        ([(1, 7), 0.8, (6, 16)], ("restart", "6–7")),
        ([(1, 10), 2, (1, 16)], ("restart", "9–10")),
        ([(1, 4), (9, 16)], ("missed-notes", "5–8")),
        ([(1, 8), (9, 12, 0.7), (13, 16)], ("rushing", "9–12")),
        ([(1, 4), (5, 7, 1.6), (8, 16)], ("dragging", "5–7")),
    ],
)
def test_going_back_skipping_and_changing_speed(parts, expected):
    def part(first, last, slower=1):
        return bars(first, last, slower=slower)

    take = in_turn(*(part(*each) if isinstance(each, tuple) else silence(each) for each in parts))
    assert spots(take) == [expected]


def test_a_long_note_that_is_cut_short_is_rushing(read_score):
    tune = tune_of("C4 D4 E4 F4", "G4 E4 A4 F4", "D4 B4 G4 C5")
    score = read_score(musicxml(TEMPO_120 + tune[0], tune[1], note("E4", 4), *tune[::-1]))
    early = score.notes.onset >= 6
    take = Notes.of(score.notes.onset - early, score.notes.offset - early, score.notes.pitch)
    (spot,) = compared(take, score).spots
    assert spot.words.startswith("In bar 3 a long note or a rest was cut short.")


@pytest.mark.parametrize(
    "clock",
    [
        pytest.param(lambda t: t + 0.11 * (np.round(3 * t) % 2), id="swing"),
        pytest.param(lambda t: t + 0.2 * np.sin(t * np.pi / 4), id="rubato"),
        pytest.param(lambda t: t + 0.1 * (t - 28).clip(0) ** 2, id="a closing ritardando"),
    ],
)
def test_expressive_timing_is_no_spot(clock):
    take = in_turn()
    assert spots(Notes.of(clock(take.onset), clock(take.offset), take.pitch)) == []


def test_hands_apart_and_notes_sent_twice_are_no_spots():
    take = in_turn(bars(1, 16))
    late = 0.12 * (take.pitch > 62)
    assert spots(Notes.of(take.onset + late, take.offset + late, take.pitch)) == []
    assert spots(together(take, take.shifted(0.001))) == []


@pytest.mark.parametrize(("sign", "expected"), [("<fermata/>", []), ("", [("hesitation", "2–3")])])
def test_a_fermata_may_be_held(read_score, sign, expected):
    written = wandering_tune(6)
    written[1] = note("G4", 2) + note("D5", 2, extra=f"<notations>{sign}</notations>")
    score = read_score(musicxml(TEMPO_120 + written[0], *written[1:]))
    late = 2 * (score.notes.onset >= 4)
    take = Notes.of(score.notes.onset + late, score.notes.offset + late, score.notes.pitch)
    assert spots(take, score) == expected


def test_a_trill_that_is_not_written_is_neither_wrong_nor_a_restart():
    take = in_turn()
    trill = played(*[74, 72] * 6, gap=0.1).shifted(7 * BAR + 0.1)
    assert spots(together(take, trill)) == []


def test_only_a_few_spots_are_given_and_advice_once():
    found = compared(
        in_turn(*(each for bar in range(1, 15) for each in (bars(bar, bar), silence(1))))
    )
    assert (len(found.spots), found.more_spots) == (10, 3)
    assert sum("counting aloud" in spot.words for spot in found.spots) == 1
    assert found.praise.startswith("No wrong note stood out")


@pytest.mark.parametrize(
    ("pitch", "sharps", "name"),
    [(66, 1, "F sharp"), (66, -4, "G flat"), (70, 0, "B flat"), (71, -1, "B"), (65, 6, "E sharp")],
)
def test_a_pitch_is_spelt_for_its_key(pitch, sharps, name):
    assert name_of(pitch, sharps) == name


@pytest.mark.parametrize(("word", "expected"), [("poco rit.", []), ("dolce", ["dragging"])])
def test_a_ritardando_in_words_may_be_followed(read_score, word, expected):
    written = wandering_tune(12)
    written[5] = words(word) + written[5]
    score = read_score(musicxml(TEMPO_120 + written[0], *written[1:]))
    onset = np.interp(score.notes.onset, [0, 10, 14, 24], [0, 10, 16, 26])
    found = spots(Notes.of(onset, onset + 0.4, score.notes.pitch), score)
    assert [kind for kind, _ in found] == expected


def test_a_passage_at_another_speed_has_no_hesitation_at_its_edges(read_score):
    written = wandering_tune(16)
    score = read_score(musicxml(TEMPO_120 + written[0], *written[1:]))
    onset = np.interp(2 * score.notes.onset, [0, 24, 40, 64], [0, 24, 50, 74])
    found = spots(Notes.of(onset, onset + 0.4, score.notes.pitch), score)
    assert [kind for kind, _ in found] == ["dragging"]


def test_going_back_to_the_top_is_a_restart_even_in_time():
    assert spots(in_turn(bars(1, 7), bars(1, 16))) == [("restart", "6–7")]


@pytest.mark.parametrize("missed", [8, 9, 10])
def test_the_clock_tells_which_of_three_like_notes_was_missed(read_score, missed):
    written = tune_of("C4 D4 E4 F4", "G4 E4 A4 F4", "B4 B4 B4 D4", "E4 C5 A4 G4", "F4 D4 E4 C4")
    score = read_score(musicxml(TEMPO_120 + written[0], *written[1:]))
    (spot,) = compared(score.notes[np.arange(20) != missed].stretched(2), score).spots
    assert (spot.kind, spot.start) == ("missed-notes", missed - 0.25)


def test_a_restart_is_at_the_pause_though_the_tune_comes_back_there(read_score):
    theme, *rest = wandering_tune(10)
    score = read_score(musicxml(TEMPO_120 + theme, *rest[:4], theme, *rest[4:]))
    notes = score.notes
    (spot,) = compared(together(notes[notes.onset < 10], notes.shifted(12)), score).spots
    assert (spot.kind, spot.bars, spot.start) == ("restart", "4–5", 9.5)
