"""Decoding a recording, in any common container, to one channel of samples."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import av
import filetype
import numpy as np
from av.container import InputContainer

from inference import limits
from inference.cut_off import CUT_OFF, ends_early, promised_seconds
from inference.errors import UnusableInput
from inference.notes import Array

SAMPLE_RATE = 16_000
# Without this list, a playlist named .mp3 would make FFmpeg open the files that it names.
CONTAINERS = "wav,w64,aiff,caf,mp3,aac,flac,ogg,mov,matroska,amr,asf,avi"
WE_READ = f"Gradus reads {limits.FORMATS_IN_WORDS}."
DAMAGED = "The recording is damaged: too much of its sound cannot be decoded."


def decode(path: Path, rate: int = SAMPLE_RATE) -> Array:
    """The content decides the format, not the name. Raises `UnusableInput` with the cause."""
    limits.check_size(path.stat().st_size, notation=False)
    if ends_early(path):
        raise UnusableInput(CUT_OFF)
    samples = bytearray()
    try:
        with av.open(
            f"file:{path}", options={"format_whitelist": CONTAINERS}, metadata_errors="ignore"
        ) as container:
            if not container.streams.audio:
                raise UnusableInput("This video has no sound track.")
            promised = promised_seconds(container, path)
            limits.check_length(promised)
            for block in _mono_blocks(container, rate):
                samples += block.tobytes()
                limits.check_length(len(samples) / 4 / rate)
    except av.FFmpegError as error:
        raise UnusableInput(_why_unreadable(path)) from error

    audio = np.frombuffer(samples, np.float32)
    if len(audio) / rate < 0.98 * promised - 0.5:
        raise UnusableInput(CUT_OFF)
    if not len(audio):
        raise UnusableInput(_why_unreadable(path))
    if not np.isfinite(audio.sum(dtype=np.float64)):
        raise UnusableInput(DAMAGED)
    return audio


def _mono_blocks(container: InputContainer, rate: int) -> Iterator[Array]:
    """Joined recordings may change rate or channels on the way, and a resampler cannot."""
    for (_, channels, _), frames in groupby(
        _frames(container), lambda frame: (frame.rate, frame.layout.nb_channels, frame.format.name)
    ):
        resampler = av.AudioResampler("flt", rate=rate, frame_size=rate)
        for frame in _then_flush(frames):
            for block in resampler.resample(frame):
                yield _mixed(block.to_ndarray().reshape(-1, channels))


def _mixed(channels: Array) -> Array:
    """A miswired cable puts two channels in opposite phase, and their mean would be silence."""
    mean, first = channels @ np.full(channels.shape[1], 1 / channels.shape[1], "f4"), channels[:, 0]
    return first if np.abs(mean).max() < np.abs(first).max() / 20 else mean


def _then_flush(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame | None]:
    yield from frames
    yield None


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """Players skip the odd bad packet, such as a tag in the middle of an mp3, and so do we."""
    playable = [stream for stream in container.streams.audio if stream.codec_context]
    if not playable:
        raise UnusableInput("The sound is in a coding that Gradus cannot decode. Save it as mp3.")
    bad = 0
    for seen, packet in enumerate(container.demux(playable[0])):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            bad += 1
            if bad > 10 + seen / 20:
                raise


def _why_unreadable(path: Path) -> str:
    kind = filetype.guess(path)
    if kind is None:
        return f"This is not a recording, whatever its name says. {WE_READ}"
    if f".{kind.extension}" in limits.SUFFIXES:
        return f"The {kind.extension} file is damaged or cut off, and cannot be played."
    printed = " Printed music cannot be read." * (kind.extension == "pdf" or "image" in kind.mime)
    return f"This file's content is of type {kind.extension.upper()}.{printed} {WE_READ}"
