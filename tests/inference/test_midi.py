import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference import limits
from inference.errors import UnusableInput
from inference.midi import is_midi, read_midi, read_midi_and_keyboard_share, write_midi
from inference.notes import Notes
from tests.music import played, study

# At 96 ticks to the quarter, 0x60 is one beat.
ONE_BEAT_A_SECOND = "00 ff5103 0f4240"
C_THEN_E = "00 903c50  60 803c00  00 904050  60 904000"


def midi(tmp_path, kind, *tracks):
    bodies = [bytes.fromhex(track + "00 ff2f00") for track in tracks]
    content = struct.pack(">4sIHHH", b"MThd", 6, kind, len(tracks), 96)
    content += b"".join(struct.pack(">4sI", b"MTrk", len(body)) + body for body in bodies)
    (tmp_path / "a.mid").write_bytes(content)
    return tmp_path / "a.mid"


@pytest.mark.parametrize(
    ("kind", "tracks"), [(0, [ONE_BEAT_A_SECOND + C_THEN_E]), (1, [ONE_BEAT_A_SECOND, C_THEN_E])]
)
def test_types_0_and_1_give_the_same_notes(tmp_path, kind, tracks):
    notes = read_midi(midi(tmp_path, kind, *tracks))
    assert notes.pitch.tolist() == [60, 64]
    assert notes.onset.tolist() == pytest.approx([0, 1])
    assert notes.offset.tolist() == pytest.approx([1, 2])


def test_drums_are_not_notes(tmp_path):
    drums = "00 992650 60 892600"
    assert read_midi(midi(tmp_path, 1, C_THEN_E, drums)).pitch.tolist() == [60, 64]
    with pytest.raises(UnusableInput, match="no piano notes"):
        read_midi(midi(tmp_path, 0, drums))


def test_the_pedal_holds_a_note_until_it_lifts(tmp_path):
    path = midi(tmp_path, 0, ONE_BEAT_A_SECOND + "00 b0407f" + C_THEN_E + "60 b04000")
    assert read_midi(path, pedal=True).offset.tolist() == pytest.approx([3, 3])


def test_a_violins_notes_are_not_a_keyboards(tmp_path):
    with_violin = midi(tmp_path, 1, C_THEN_E, "00 c128 00 914850 60 814800")
    assert read_midi_and_keyboard_share(with_violin)[1] == 2 / 3


def test_a_file_wrapped_by_windows_reads_the_same(tmp_path):
    path = midi(tmp_path, 0, C_THEN_E)
    path.write_bytes(b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + path.read_bytes())
    assert is_midi(path)
    assert read_midi(path).pitch.tolist() == [60, 64]


def test_type_2_is_refused(tmp_path):
    with pytest.raises(UnusableInput, match="type 2"):
        read_midi(midi(tmp_path, 2, C_THEN_E))


def test_a_cut_off_file_is_not_read_as_a_shorter_piece(tmp_path):
    path = midi(tmp_path, 1, C_THEN_E, C_THEN_E)
    whole = path.read_bytes()
    for length in range(4, len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(UnusableInput, match="cut off"):
            read_midi(path)


def test_too_many_notes_and_too_many_minutes_are_refused(tmp_path):
    onset = np.arange(limits.MAX_NOTES + 1) / 100
    write_midi(Notes.of(onset, onset + 0.005, np.full(len(onset), 60)), tmp_path / "many.mid")
    with pytest.raises(UnusableInput, match="200,000"):
        read_midi(tmp_path / "many.mid")
    write_midi(played(60, 62, gap=91 * 60), tmp_path / "long.mid")
    with pytest.raises(UnusableInput, match="90 minutes"):
        read_midi(tmp_path / "long.mid")


def test_notes_survive_a_file_and_the_database(tmp_path):
    notes = study(4)
    write_midi(notes, tmp_path / "a.mid")
    for again in (read_midi(tmp_path / "a.mid"), Notes.from_bytes(notes.to_bytes())):
        assert sorted(again.pitch) == sorted(notes.pitch)
        assert again.onset == pytest.approx(notes.onset, abs=0.001)


@given(st.dictionaries(st.integers(4, 55), st.integers(0, 255), max_size=4))
def test_a_spoiled_file_gives_notes_or_a_message(tmp_path_factory, spoiled):
    path = midi(tmp_path_factory.getbasetemp(), 1, ONE_BEAT_A_SECOND, C_THEN_E)
    content = bytearray(path.read_bytes())
    for position, value in spoiled.items():
        content[position] = value
    path.write_bytes(content)
    try:
        outcome = np.isfinite(read_midi(path).offset).all()
    except UnusableInput as error:
        outcome = str(error).endswith(".")
    assert outcome
