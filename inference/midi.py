"""Reading and writing standard MIDI files."""

from pathlib import Path
from typing import Any

import numpy as np
import symusic

from inference import limits
from inference.errors import UnusableInput
from inference.notes import Array, Notes

SUSTAIN_PEDAL = 64
LOWER_STAFF, UPPER_STAFF = 1, 2
KEYBOARD_PROGRAMS = range(8)
TICKS_PER_QUARTER = 500  # at the default 120 beats a minute, a tick is a millisecond
TICKS_PER_SECOND = 1000


def is_midi(path: Path) -> bool:
    with path.open("rb") as file:
        return _unwrapped(file.read(64)).startswith(limits.MIDI_SIGNATURE)


def read_midi(path: Path, *, pedal: bool = False) -> Notes:
    """Every pitched note of the file. With `pedal`, a note lasts as long as it would ring."""
    return _notes(_pitched_tracks(path), pedal=pedal)


def read_midi_and_keyboard_share(path: Path) -> tuple[Notes, float]:
    """The share is of notes for a piano or its kin, by their General MIDI program."""
    tracks = _pitched_tracks(path)
    on_keyboards = sum(track.note_num() for track in tracks if track.program in KEYBOARD_PROGRAMS)
    return _notes(tracks, pedal=False), on_keyboards / sum(track.note_num() for track in tracks)


def read_staves(path: Path) -> Notes | None:
    """For a file with a track for each staff: its notes, each with its staff for a velocity."""
    tracks = sorted(
        (track.notes.numpy() for track in _pitched_tracks(path)), key=lambda t: t["pitch"].mean()
    )
    if len(tracks) != 2 or tracks[1]["pitch"].mean() - tracks[0]["pitch"].mean() < 5:
        return None
    onset, pitch = (
        np.concatenate([track[column] for track in tracks]) for column in ("time", "pitch")
    )
    staff = np.repeat([LOWER_STAFF, UPPER_STAFF], [len(track["pitch"]) for track in tracks])
    return Notes.of(onset, onset, pitch, staff)


def write_midi(notes: Notes, path: Path, *, program: int = 0, drums: bool = False) -> None:
    track = symusic.Track(program=program, is_drum=drums)
    track.notes = symusic.Note.from_numpy(
        np.round(notes.onset * TICKS_PER_SECOND).astype(np.int32),
        np.round((notes.offset - notes.onset) * TICKS_PER_SECOND).clip(1).astype(np.int32),
        notes.pitch.astype(np.int8),
        notes.velocity.astype(np.int8),
    )
    score = symusic.Score(TICKS_PER_QUARTER)
    score.tracks.append(track)
    path.write_bytes(score.dumps_midi())


def _notes(tracks: list[Any], *, pedal: bool) -> Notes:
    onset, duration, pitch, velocity = (
        np.concatenate([track.notes.numpy()[column] for track in tracks])
        for column in ("time", "duration", "pitch", "velocity")
    )
    if not (np.isfinite(onset).all() and onset.min() >= 0):
        raise UnusableInput("The MIDI file is damaged: its timing makes no sense.")
    limits.check_length(onset.max())
    offset = onset + duration
    if pedal:
        changes = sorted(
            (control.time, control.value >= 64)
            for track in tracks
            for control in track.controls
            if control.number == SUSTAIN_PEDAL
        )
        offset = _held_by_pedal(offset, changes)
    return Notes.of(onset, offset, pitch, velocity)


def _pitched_tracks(path: Path) -> list[Any]:
    limits.check_size(path.stat().st_size, notation=True)
    content = _unwrapped(path.read_bytes())
    _check_structure(content)
    try:
        score = symusic.Score.from_midi(content, ttype="second")
    except (RuntimeError, ValueError) as error:
        raise UnusableInput("The MIDI file is damaged and cannot be read.") from error

    tracks = [track for track in score.tracks if not track.is_drum and track.note_num()]
    if not tracks:
        raise UnusableInput("The MIDI file holds no piano notes.")
    limits.check_notes(sum(track.note_num() for track in tracks))
    return tracks


def _unwrapped(content: bytes) -> bytes:
    """Windows programs may save MIDI inside a RIFF file."""
    return content[20:] if content[8:12] == b"RMID" else content


def _check_structure(content: bytes) -> None:
    """The parser reads a cut-off file as a shorter piece, so hold it to the lengths it declares."""
    if not content.startswith(limits.MIDI_SIGNATURE):
        raise UnusableInput("This is not a MIDI file, whatever its name says.")
    if int.from_bytes(content[8:10]) == 2:
        raise UnusableInput("This MIDI file is of type 2 (separate songs). Save it as type 0 or 1.")
    if int.from_bytes(content[12:13]) >= 0x80:
        raise UnusableInput("This MIDI file is timed in film frames. Save it with beats and bars.")
    position = 0
    for _ in range(1 + int.from_bytes(content[10:12])):
        position += 8 + int.from_bytes(content[position + 4 : position + 8])
        if position > len(content):
            raise UnusableInput("The MIDI file is cut off. Save or copy it again.")


def _held_by_pedal(offset: Array, changes: list[tuple[float, bool]]) -> Array:
    if not changes:
        return offset
    time, down = np.array([(-1.0, False), *changes, (offset.max() + 1, False)]).T
    lifts = time[down == 0]
    held = down[np.searchsorted(time, offset) - 1] == 1
    return np.where(held, lifts[np.searchsorted(lifts, offset).clip(max=len(lifts) - 1)], offset)
