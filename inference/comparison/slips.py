"""One thing that went wrong, before it is known whether it is worth a spot."""

from dataclasses import dataclass

from inference.comparison.result import Hand, Kind


@dataclass(frozen=True)
class Slip:
    kind: Kind
    weight: float  # about 1 for what a listener just notices
    start: float  # seconds in the take
    end: float
    first: int  # chords of the reference
    last: int
    hand: Hand | None = None
    played: tuple[int, ...] = ()
    written: tuple[int, ...] = ()
    seconds: float = 0.0  # that were lost, or below zero, gained
    speed: float = 1.0  # against the rest of the take
