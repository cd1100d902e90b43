import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile

from inference import limits
from inference.audio import SAMPLE_RATE, decode
from inference.errors import UnusableInput
from tests.music import write_sound, write_wav

SECONDS = 8
TONE = (0.3 * np.sin(2 * np.pi * 440 * np.arange(SECONDS * SAMPLE_RATE) / SAMPLE_RATE)).astype("f4")
TONE += np.random.default_rng(0).normal(0, 0.01, len(TONE)).astype("f4")

FORMATS = {
    "mono.wav": {"codec": "pcm_s16le", "rate": 8_000, "layout": "mono"},
    "surround.wav": {"codec": "pcm_s24le", "rate": 96_000, "layout": "7.1"},
    "sixteen.wav": {"codec": "pcm_f32le", "rate": 22_050, "layout": "hexadecagonal"},
    "a.mp3": {"codec": "mp3"},
    "a.m4a": {"codec": "aac"},
    "streamed.m4a": {"codec": "aac", "movflags": "faststart"},
    "lossless.m4a": {"codec": "alac"},
    "a.flac": {"codec": "flac", "rate": 192_000},
    "a.aiff": {"codec": "pcm_s16be"},
    "a.ogg": {"codec": "vorbis"},
    "a.opus": {"codec": "libopus", "rate": 48_000},
    "a.webm": {"codec": "libopus", "rate": 48_000, "layout": "mono"},
    "phone.mp4": {"codec": "aac", "video": True},
    "phone.mov": {"codec": "aac", "video": True, "rate": 48_000, "layout": "5.1"},
}


def assert_is_the_tone(audio, seconds=SECONDS):
    assert len(audio) / SAMPLE_RATE == pytest.approx(seconds, abs=0.25)
    assert np.abs(np.fft.rfft(audio[SAMPLE_RATE : 2 * SAMPLE_RATE])).argmax() == 440


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_rate_and_channel_count_gives_the_same_sound(tmp_path, name):
    assert_is_the_tone(decode(write_sound(tmp_path / name, TONE, **FORMATS[name])))


@pytest.mark.parametrize("name", FORMATS)
def test_a_cut_off_file_is_called_so(tmp_path, name):
    path = write_sound(tmp_path / name, TONE, **FORMATS[name])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    with pytest.raises(UnusableInput, match="cut off"):
        decode(path)


@pytest.mark.parametrize("name", ["a.mp3", "no suffix", "http:a.m4a", "50%d ♪.MID"])
def test_the_content_decides_the_format_and_not_the_name(tmp_path, name):
    assert_is_the_tone(decode(write_wav(tmp_path / "a.wav", TONE).rename(tmp_path / name)))


def test_files_that_state_no_length_are_not_taken_for_cut_off(tmp_path):
    quiet_start = np.concatenate([np.zeros(SAMPLE_RATE // 2, "f4"), TONE])
    assert_is_the_tone(
        decode(write_sound(tmp_path / "a.mp3", quiet_start, "mp3", write_xing="0")), 8.5
    )
    assert_is_the_tone(
        decode(write_sound(tmp_path / "a.webm", TONE, "libopus", rate=48_000, live="1"))
    )
    wav = bytearray(write_wav(tmp_path / "a.wav", TONE).read_bytes())
    size = wav.index(b"data") + 4
    wav[4:8] = wav[size : size + 4] = b"\xff" * 4
    (tmp_path / "a.wav").write_bytes(wav)
    assert_is_the_tone(decode(tmp_path / "a.wav"))


def test_joined_mp3s_of_different_rates_play_through(tmp_path):
    first = write_sound(tmp_path / "1.mp3", TONE, "mp3").read_bytes()
    second = write_sound(tmp_path / "2.mp3", TONE, "mp3", rate=32_000, layout="mono").read_bytes()
    (tmp_path / "both.mp3").write_bytes(first + second)
    assert_is_the_tone(decode(tmp_path / "both.mp3"), 2 * SECONDS)


def test_channels_in_opposite_phase_do_not_cancel(tmp_path):
    wavfile.write(tmp_path / "a.wav", SAMPLE_RATE, np.stack([TONE, -TONE], axis=1))
    assert_is_the_tone(decode(tmp_path / "a.wav"))


def zipped():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("a.txt", "a")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Dear teacher,\n" * 500, "not a recording"),
        (b"%PDF-1.7\n" + bytes(5000), "type PDF"),
        (zipped(), "type ZIP"),
    ],
    ids=["empty", "text", "pdf", "zip"],
)
def test_what_is_no_recording_is_named(tmp_path, content, cause):
    (tmp_path / "a.mp3").write_bytes(content)
    with pytest.raises(UnusableInput, match=cause):
        decode(tmp_path / "a.mp3")


def test_a_playlist_does_not_open_its_neighbours(tmp_path):
    write_wav(tmp_path / "private.wav", TONE)
    (tmp_path / "a.mp3").write_text("ffconcat version 1.0\nfile private.wav\n")
    with pytest.raises(UnusableInput, match="not a recording"):
        decode(tmp_path / "a.mp3")


def test_a_video_without_sound_says_so(tmp_path):
    with pytest.raises(UnusableInput, match="no sound track"):
        decode(write_sound(tmp_path / "a.mp4", TONE, None, video=True))


def test_samples_that_are_not_numbers_are_damage(tmp_path):
    with pytest.raises(UnusableInput, match="damaged"):
        decode(write_sound(tmp_path / "a.wav", TONE * np.nan, "pcm_f32le"))


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "a.wav").open("wb") as file:
        file.truncate(limits.MAX_RECORDING_BYTES + 1)
    with pytest.raises(UnusableInput, match="300 MB"):
        decode(tmp_path / "a.wav")


@pytest.mark.parametrize("options", [{}, {"live": "1"}], ids=["stated", "not stated"])
def test_a_file_past_the_length_limit_is_refused(tmp_path, monkeypatch, options):
    monkeypatch.setattr(limits, "MAX_SECONDS", 5)
    with pytest.raises(UnusableInput, match="too long"):
        decode(write_sound(tmp_path / "a.webm", TONE, "libopus", rate=48_000, **options))


@pytest.fixture(scope="module")
def short_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("short")
    names = ["mono.wav", "a.mp3", "streamed.m4a", "a.ogg", "a.webm", "a.flac"]
    return [write_sound(folder / name, TONE[:SAMPLE_RATE], **FORMATS[name]) for name in names]


@given(st.integers(0, 5), st.dictionaries(st.integers(0, 400), st.integers(0, 255), max_size=6))
def test_a_spoiled_header_gives_sound_or_a_message(short_files, which, spoiled):
    content = bytearray(short_files[which].read_bytes())
    for position, value in spoiled.items():
        content[position] = value
    path = short_files[which].with_name("spoiled")
    path.write_bytes(content)
    try:
        outcome = np.isfinite(decode(path)).all()
    except UnusableInput as error:
        outcome = str(error).endswith(".")
    assert outcome
