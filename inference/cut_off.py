"""Telling a cut-off recording from a short one. FFmpeg plays what there is and says nothing."""

import mmap
from pathlib import Path

import av
from av.container import InputContainer

CUT_OFF = (
    "The recording is cut off: the file ends before its sound does. "
    "It may not have finished copying or downloading."
)
# What a recorder that writes as it goes leaves in place of the size.
_UNKNOWN_SIZE = 0x7FFF0000
_LONGEST_OGG_PAGE = 65_307


def ends_early(path: Path) -> bool:
    """For the containers whose length FFmpeg works out from the size of the file."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if content[:4] == b"RIFF":
            declared = int.from_bytes(content[4:8], "little")
            return len(content) + 1024 < declared < _UNKNOWN_SIZE
        if content[:4] == b"OggS":
            page = content.rfind(b"OggS\0", max(0, len(content) - _LONGEST_OGG_PAGE))
            segments = int.from_bytes(content[page + 26 : page + 27])
            body = page + 27 + segments
            return page >= 0 and body + sum(content[page + 27 : body]) > len(content)
    return False


def promised_seconds(container: InputContainer, path: Path) -> float:
    """The length that the header states; zero where it states none and FFmpeg only guesses."""
    stream = container.streams.audio[0]
    if container.format.name in ("aac", "amr") or (
        container.format.name == "mp3" and not _counts_frames(path)
    ):
        return 0.0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if clock := stream.metadata.get("DURATION"):  # Matroska's, which may differ from the picture's
        return _seconds(clock)
    return (container.duration or 0) / av.time_base


def _counts_frames(mp3: Path) -> bool:
    with mp3.open("rb") as file:
        header = file.read(10)
        if header.startswith(b"ID3"):
            file.seek(sum(byte << 7 * place for place, byte in enumerate(header[:5:-1])), 1)
        first_frame = file.read(64)
    return any(mark in first_frame for mark in (b"Xing", b"Info", b"VBRI"))


def _seconds(clock: str) -> float:
    try:
        hours, minutes, seconds = map(float, clock.split(":"))
    except ValueError:
        return 0.0
    return 3600 * hours + 60 * minutes + seconds
