"""A MIDI file's notes, sorted by track, channel and sound. Times are in ticks."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import zip_longest

from inference import limits
from inference.readers.midi_events import (
    CONTROL,
    META,
    NOTE_OFF,
    NOTE_ON,
    PROGRAM,
    SYSEX,
    events_of,
)

DRUM_CHANNEL = 9
NEVER = -1  # the end of a note that is not let go
_BANK, _SUSTAIN_PEDAL = 0, 64
_NAME, _INSTRUMENT, _PORT, _TEMPO, _METRE, _KEY = 0x03, 0x04, 0x21, 0x51, 0x58, 0x59
_GM2_DRUMS, _GM2_MELODY, _XG_DRUMS = 120, 121, (126, 127)
_GS_RESET = re.compile(rb"\x41.\x42\x12\x40\x00\x7f", re.DOTALL)
_GS_RHYTHM_PART = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15(.)", re.DOTALL)
_GS_CHANNELS = [DRUM_CHANNEL, *range(9), *range(10, 16)]  # in the order of its parts
_XG_RESET = re.compile(rb"\x43.\x4c\x00\x00\x7e", re.DOTALL)
_XG_PART_MODE = re.compile(rb"\x43.\x4c\x08([\x00-\x0f])\x07(.)", re.DOTALL)
_MOST_CHANGES_A_NOTE = 5

Note = list[int]  # start, end, pitch and velocity


class Setting(Enum):
    PROGRAM = auto()
    BANK = auto()
    RHYTHM = auto()


@dataclass
class MidiPart:
    name: str
    program: int
    drums: bool | None  # None on the drum channel, where the file does not say
    notes: list[Note] = field(default_factory=list)


@dataclass
class Sequence:
    parts: list[MidiPart]
    tempos: list[tuple[int, int]]  # microseconds a quarter note
    pedal: list[tuple[int, bool]]
    metres: list[tuple[int, tuple[int, int]]]
    keys: list[tuple[int, int]]  # sharps count up, and flats down


def read_sequence(tracks: list[bytes]) -> Sequence:
    reader = _Reader()
    for track in tracks:
        reader.read_track(track)
    return Sequence(reader.parts(), reader.tempos, reader.pedal, reader.metres, reader.keys)


@dataclass
class _Track:
    number: int
    name: str = ""
    port: int = 0
    notes: defaultdict[int, list[Note]] = field(default_factory=lambda: defaultdict(list))
    sounding: dict[tuple[int, int], deque[Note]] = field(default_factory=dict)  # by channel and key
    releases: defaultdict[tuple[int, int], list[int]] = field(
        default_factory=lambda: defaultdict(list)
    )
    pedal_down: dict[int, bool] = field(default_factory=dict)


class _Reader:
    def __init__(self) -> None:
        self.tracks: list[_Track] = []
        self.tempos: list[tuple[int, int]] = []
        self.pedal: list[tuple[int, bool]] = []
        self.metres: list[tuple[int, tuple[int, int]]] = []
        self.keys: list[tuple[int, int]] = []
        # By setting, channel, port and track. With no track, the changes of all on that port.
        self.changes: defaultdict[tuple[Setting, int, int, int | None], list[tuple[int, int]]]
        self.changes = defaultdict(list)
        self.gs = self.xg = False
        self.notes_kept = self.changes_kept = 0

    def read_track(self, content: bytes) -> None:
        self.tracks.append(track := _Track(len(self.tracks)))
        for tick, status, data in events_of(content, controls=(_BANK, _SUSTAIN_PEDAL)):
            kind, channel = status & 0xF0, status & 0x0F
            if kind == NOTE_ON and data[1]:
                self._strike(track, channel, [tick, NEVER, data[0], min(data[1], 127)])
            elif kind in (NOTE_ON, NOTE_OFF):
                if held := track.sounding.get((channel, data[0])):
                    held.popleft()[1] = tick
                    track.releases[channel, data[0]].append(tick)
            elif kind == CONTROL:
                self._control(track, tick, status, data[0], data[1])
            elif kind == PROGRAM:
                self._change(track, Setting.PROGRAM, channel, tick, data[0] & 0x7F)
            elif status == META:
                self._meta(track, tick, data[0], data[1:])
            elif status == SYSEX:
                self._system_message(track, tick, data)
        _mend_unreleased_keys(track)

    def parts(self) -> list[MidiPart]:
        for changes in self.changes.values():
            changes.sort(key=lambda change: change[0])
        parts: dict[tuple[int, int, int, bool | None], MidiPart] = {}
        for track in self.tracks:
            for channel, notes in sorted(track.notes.items()):
                program_at, bank_at, rhythm_at = (
                    self.changes.get((setting, channel, track.port, track.number))
                    or self.changes.get((setting, channel, track.port, None), [])
                    for setting in Setting
                )
                # A track of many channels is named for the song, and not for its drums.
                name = "" if channel == DRUM_CHANNEL and len(track.notes) > 1 else track.name
                for start, alike in _alike(notes, program_at, bank_at, rhythm_at):
                    program = _in_force(program_at, start) or 0
                    bank, rhythm = _in_force(bank_at, start), _in_force(rhythm_at, start)
                    drums = self._is_drums(channel, bank, rhythm)
                    if (key := (track.number, channel, program, drums)) not in parts:
                        parts[key] = MidiPart(name, program, drums)
                    parts[key].notes += alike
        return list(parts.values())

    def _is_drums(self, channel: int, bank: int | None, rhythm: int | None) -> bool | None:
        """Tells drums by their settings. On a Roland, Yamaha's bank of kits is an ordinary one."""
        if rhythm or bank == _GM2_DRUMS or (bank in _XG_DRUMS and (self.xg or not self.gs)):
            return True
        return None if channel == DRUM_CHANNEL and rhythm is None and bank != _GM2_MELODY else False

    def _strike(self, track: _Track, channel: int, note: Note) -> None:
        self.notes_kept += 1
        limits.check_notes(self.notes_kept)
        track.notes[channel].append(note)
        track.sounding.setdefault((channel, note[2]), deque()).append(note)

    def _control(self, track: _Track, tick: int, status: int, control: int, value: int) -> None:
        channel, down = status & 0x0F, value >= 64
        if control == _BANK:
            self._change(track, Setting.BANK, channel, tick, value)
        elif control == _SUSTAIN_PEDAL and track.pedal_down.get(channel) != down:
            self._count_change()
            track.pedal_down[channel] = down
            self.pedal.append((tick, down))

    def _meta(self, track: _Track, tick: int, kind: int, data: bytes) -> None:
        if kind == _TEMPO and (microseconds := int.from_bytes(data[:3])) and len(data) >= 3:
            self._count_change()
            self.tempos.append((tick, microseconds))
        elif kind == _METRE and len(data) >= 2 and data[0] and data[1] <= 5:
            self._count_change()
            self.metres.append((tick, (data[0], 2 ** data[1])))
        elif kind == _KEY and abs(sharps := int.from_bytes(data[:1], signed=True)) <= 7:
            self._count_change()
            self.keys.append((tick, sharps))
        elif kind in (_NAME, _INSTRUMENT):
            track.name = f"{track.name} {data[:100].decode('ascii', 'replace')}"[:200]
        elif kind == _PORT and data:
            track.port = data[0]

    def _system_message(self, track: _Track, tick: int, data: bytes) -> None:
        self.gs |= bool(_GS_RESET.match(data))
        self.xg |= bool(_XG_RESET.match(data))
        if found := _GS_RHYTHM_PART.match(data):
            self._change(track, Setting.RHYTHM, _GS_CHANNELS[found[1][0] & 0x0F], tick, found[2][0])
        elif found := _XG_PART_MODE.match(data):
            self._change(track, Setting.RHYTHM, found[1][0], tick, found[2][0])

    def _change(self, track: _Track, setting: Setting, channel: int, tick: int, value: int) -> None:
        self._count_change()
        for owner in (track.number, None):
            self.changes[setting, channel, track.port, owner].append((tick, value))

    def _count_change(self) -> None:
        self.changes_kept += 1
        limits.check_notes(self.changes_kept // _MOST_CHANGES_A_NOTE)


def _mend_unreleased_keys(track: _Track) -> None:
    """Ends each note at its key's next release, where a key has more strikes than releases.

    Pairing them in order would then give each note the release of a later one.
    """
    notes_of: defaultdict[tuple[int, int], list[Note]] = defaultdict(list)
    if any(track.sounding.values()):
        for channel, notes in track.notes.items():
            for note in notes:
                notes_of[channel, note[2]].append(note)
    for key, notes in notes_of.items():
        if track.sounding[key]:
            releases = track.releases[key]
            for note, following in zip_longest(notes, notes[1:]):
                index = bisect_right(releases, note[0])
                in_time = index < len(releases) and not (
                    following and following[0] < releases[index]
                )
                note[1] = releases[index] if in_time else NEVER


def _alike(notes: list[Note], *settings: list[tuple[int, int]]) -> list[tuple[int, list[Note]]]:
    """Groups notes that surely have the same settings, each group with a tick to look them up."""
    if all(not changes or changes[-1][0] <= notes[0][0] for changes in settings):
        return [(notes[0][0], notes)]
    return [(note[0], [note]) for note in notes]


def _in_force(changes: list[tuple[int, int]], tick: int) -> int | None:
    index = bisect_right(changes, tick, key=lambda change: change[0])
    return changes[index - 1][1] if index else None
