"""A score as written, with its repeats laid out. Times and lengths are in quarter notes."""

from dataclasses import dataclass, field
from enum import StrEnum
from math import ceil


class Ornament(StrEnum):
    """A sign that is noted and not played out, by its name in MusicXML."""

    TRILL = "trill-mark"
    MORDENT = "mordent"
    TURN = "turn"


def beat_of(metre: tuple[int, int]) -> float:
    """Returns a metre's beat in quarter notes. Six, nine and twelve are counted in threes."""
    beats, unit = metre
    return (12 if beats > 3 and beats % 3 == 0 else 4) / unit


@dataclass(frozen=True)
class Bar:
    name: str  # its printed number
    place: int  # among the printed bars, from 0
    start: float
    downbeat: float  # before `start`, in a pickup bar
    beat: float
    metre: tuple[int, int]
    sharps: int  # of the key signature; flats count down
    has_fermata: bool
    has_easing: bool  # a word such as “rit.” or “accel.”


@dataclass(frozen=True)
class WrittenNote:
    """Tied notes are one note."""

    start: float
    length: float  # zero for a grace note
    pitch: int
    right: bool
    bar: Bar
    graces_to_go: int  # for a grace note: itself and those between it and its beat
    accidental: bool
    tuplet: bool
    plain: bool  # a whole, half, quarter and so on: no dot, tie or tuplet
    ties_within_bars: int
    ties_across_bars: int
    articulations: tuple[str, ...]
    ornament: Ornament | None = None

    @property
    def beats_in(self) -> float:
        return round((self.start - self.bar.downbeat) / self.bar.beat, 3)

    @property
    def is_syncopated(self) -> bool:
        """Tells whether the note starts off the beat and is held across the next."""
        beats = self.beats_in
        return not beats.is_integer() and round(beats + self.length / self.bar.beat, 2) > ceil(
            beats
        )


@dataclass(frozen=True)
class ImpliedTempo:
    tempo: int  # crotchets a minute
    word: str  # as the score has it; empty for a moderate tempo that nothing asked for


@dataclass
class Written:
    notes: list[WrittenNote] = field(default_factory=list)
    rests: list[float] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)
    printed_bars: int = 0
    tempos: dict[float, float] = field(default_factory=dict)  # quarters a minute, by time
    opening_tempo: int | None = None  # given or assumed; None where the score has its own
    assumed: ImpliedTempo | None = None
    key_signatures: list[int] = field(default_factory=list)  # sharps count up, and flats down
    dynamics: list[str] = field(default_factory=list)
    has_two_staves: bool = True
    piano_share: float = 1.0
