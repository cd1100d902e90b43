"""Audio to notes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from inference.notes import Array, Notes

Progress = Callable[[float], None]  # called with the share of the work that is done


def ignore_progress(done: float) -> None:
    pass


@dataclass(frozen=True)
class Transcription:
    notes: Notes
    piano_share: float  # of the time in which anything sounds, how much sounds like a piano


class Transcriber(Protocol):
    name: str

    def transcribe(self, audio: Array, progress: Progress = ignore_progress) -> Transcription:
        """`audio` is one channel at `inference.audio.SAMPLE_RATE`."""
