import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.signal import resample_poly

from inference.checkpoints import load_checkpoint, save_checkpoint
from inference.errors import BadSetting, UnusableInput
from inference.notes import KEYS, Notes
from inference.numba_cache import give_numba_a_cache
from inference.readers.audio import SAMPLE_RATE
from inference.rendering import voices
from inference.rendering.metronomes import metronome
from inference.rendering.other_sounds import clatter
from inference.rendering.sample import minuet
from inference.transcription import builtin
from inference.transcription.onsets import onset_f1, onset_score
from inference.transcription.peaks import as_keyed, find_peaks, pick_notes
from inference.transcription.spectrum import loudness
from inference.transcription.tuning import cents_off
from inference.transcription.verifier import beliefs
from inference.weights import SHIPPED
from tests.music import minuet_audio, played


def test_it_hears_the_minuet(analyser):
    steps = []
    heard = analyser.transcriber.transcribe(minuet_audio(), steps.append)
    assert onset_f1(minuet(), heard.notes) > 0.88
    assert heard.presence.share > 0.9
    assert steps == sorted(steps)
    assert steps[-1] == 1


@pytest.mark.parametrize("cents", [-45, -30, 25])
def test_a_piano_off_pitch_is_heard_in_the_same_key(analyser, cents):
    slower = 2 ** (-cents / 1200)
    audio = resample_poly(minuet_audio(), round(1000 * slower), 1000).astype("f4")
    assert cents_off(audio) == pytest.approx(cents, abs=8)  # each string is a few cents out
    heard = analyser.transcriber.transcribe(audio).notes
    assert onset_f1(minuet().stretched(round(slower, 3)), heard) > 0.88


def test_neither_gain_nor_segment_borders_change_the_notes(analyser, monkeypatch):
    whole = analyser.transcriber.transcribe(minuet_audio()).notes
    monkeypatch.setattr(builtin, "SEGMENT", 78)
    assert onset_f1(whole, analyser.transcriber.transcribe(minuet_audio() / 100).notes) == 1


def test_applause_at_the_ends_is_left_out_and_is_no_reason_for_doubt(analyser):
    rng = np.random.default_rng(0)
    applause = np.sum([clatter(rng) for _ in range(4)], axis=0)[: 8 * SAMPLE_RATE]
    applause *= minuet_audio().std() / applause.std()
    heard = analyser.listen(np.concatenate([applause, minuet_audio(), applause]))
    assert onset_f1(minuet().shifted(8), heard.notes) > 0.88
    assert heard.all_piano


def ticking(beats, seconds, rng):
    return 4 * metronome(beats, seconds, rng)


def counting(beats, seconds, rng):
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    return voices.counting(beats, seconds, [voices.synthetic_word(rng) for _ in range(3)], rng)


def humming(beats, seconds, rng):
    return voices.singing(minuet()[minuet().pitch > 62], seconds, rng)


@pytest.mark.parametrize("company", [ticking, counting, humming])
@pytest.mark.parametrize("seed", [0, 1])
def test_what_sounds_with_the_piano_adds_hardly_a_note_and_no_doubt(analyser, company, seed):
    audio = minuet_audio()[: 12 * SAMPLE_RATE]
    other = company(np.arange(0.4, 12, 0.5), 12, np.random.default_rng(seed))
    heard = analyser.listen(audio + other * loudness(audio) / 2)
    score = onset_score(minuet()[minuet().onset < 11.95], heard.notes)
    assert score.precision > 0.9
    assert score.recall > 0.85
    assert heard.all_piano


def clipped(share):
    audio = minuet_audio()[: 12 * SAMPLE_RATE]
    ceiling = np.quantile(np.abs(audio), 1 - share)
    return audio.clip(-ceiling, ceiling)


def test_a_little_clipping_is_heard_through(analyser):
    heard = analyser.listen(clipped(0.05))
    assert onset_f1(minuet()[minuet().onset < 11.95], heard.notes) > 0.88
    assert heard.all_piano


@pytest.mark.parametrize("share", [0.4, 0.9])
def test_much_clipping_is_refused_as_such_at_any_gain_and_after_any_silence(analyser, share):
    with pytest.raises(UnusableInput, match="too distorted"):
        analyser.listen(np.pad(clipped(share) / 5, (20 * SAMPLE_RATE, 0)))


def test_a_steady_hum_is_not_called_distorted(analyser):
    hum = np.sin(2 * np.pi * 100 * np.arange(8 * SAMPLE_RATE) / SAMPLE_RATE).astype("f4")
    with pytest.raises(UnusableInput, match="solo piano"):
        analyser.listen(hum)


def test_weights_without_a_verifier_are_refused(tmp_path):
    shipped = load_checkpoint(SHIPPED / builtin.FILE)
    network = {name: tensor for name, tensor in shipped.tensors.items() if "verifier" not in name}
    save_checkpoint(tmp_path / builtin.FILE, network, shipped.settings)
    with pytest.raises(BadSetting, match="no verifier"):
        builtin.BuiltinTranscriber(tmp_path, torch.device("cpu"))


@pytest.mark.parametrize("has_a_home", [True, False])
def test_in_a_read_only_install_numba_has_somewhere_to_write(monkeypatch, tmp_path, has_a_home):
    monkeypatch.setattr(os, "environ", {"XDG_CACHE_HOME": str(tmp_path)})
    monkeypatch.setattr(os, "access", lambda path, _: has_a_home and "librosa" not in str(path))
    give_numba_a_cache()
    folder = os.environ.get("NUMBA_CACHE_DIR")
    assert folder is None if has_a_home else Path(folder).is_dir()


def test_an_onset_is_placed_between_frames_and_ends_at_the_next_strike():
    onset = np.zeros((50, KEYS))
    onset[10:12, 39], onset[30, 39] = 0.8, 0.9
    notes = pick_notes(find_peaks(onset, 0.5), onset, np.ones_like(onset), onset / 2)
    assert notes.pitch.tolist() == [60, 60]
    assert notes.onset.tolist() == pytest.approx([0.21, 0.6])
    assert notes.offset[0] == pytest.approx(0.59)


def test_a_chord_is_drawn_together_and_a_fast_run_keeps_its_pace():
    chord = as_keyed(Notes.of([1, 1.02, 1.04], [2] * 3, [60, 64, 67]))
    assert np.ptp(chord.onset) < 0.015
    run = as_keyed(played(*range(60, 72), gap=0.06).shifted(1))
    assert np.diff(run.onset) == pytest.approx(0.06, abs=0.012)
    assert as_keyed(played(60)).onset.tolist() == [0]


def test_a_doubtful_note_is_believed_on_a_key_that_is_surely_played():
    logit, key = torch.tensor([0.0, 5, 5, 5, 0, -3, -3, -3]), torch.tensor([39] * 4 + [50] * 4)
    assert beliefs(logit, key)[0] > 0.6
    assert beliefs(logit, key)[4] < 0.2


def test_f1_wants_the_pitch_and_the_time_and_matches_each_note_once():
    heard = Notes.of([0.04, 0.045, 0.56, 1.0], [2] * 4, [60, 60, 62, 65])
    assert onset_f1(played(60, 62, 64), heard) == 2 * 1 / (3 + 4)
