"""What a comparison finds. Plain values, which the web process can load and JSON can hold."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self


class Kind(StrEnum):
    WRONG_NOTES = "wrong-notes"
    MISSED_NOTES = "missed-notes"
    HESITATION = "hesitation"
    RESTART = "restart"
    RUSHING = "rushing"
    DRAGGING = "dragging"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


class Hand(StrEnum):
    RIGHT = "right"
    LEFT = "left"
    BOTH = "both"


@dataclass(frozen=True)
class Spot:
    """A place to work on."""

    start: float  # seconds in the take
    end: float
    reference_start: float  # the same passage, on the clock of the reference's notes
    reference_end: float
    bars: str  # as printed, like “6” or “6–7”; empty where the reference has none
    places: list[int]  # of those bars among the printed ones, from 0
    kind: Kind
    hand: Hand | None  # of wrong or missed notes, where the score's staves say
    played: list[int]  # MIDI pitches that should not have been
    written: list[int]  # and those that should
    seconds: float  # lost in a hesitation or a restart
    weight: float  # how much it stands out, for ordering spots and never for showing
    words: str


@dataclass(frozen=True)
class BarTempo:
    """One playing of a bar, or of a few seconds of a reference that has no bars."""

    name: str  # as printed, or a time in the reference like “0:12”
    place: int | None  # among the printed bars, from 0
    start: float  # seconds in the take
    end: float
    tempo: float  # beats a minute


@dataclass(frozen=True)
class Stretch:
    """A part of the reference that was played through, with no going back and no skip."""

    bars: str
    hands: Hand
    take_times: list[float]  # rising, and parallel to the next: interpolate between them
    reference_times: list[float]


@dataclass(frozen=True)
class Comparison:
    """Of a take of another piece, it holds only `summary`."""

    is_this_piece: bool
    summary: str  # what was played, and how fast
    praise: str = ""  # something that went well
    spots: list[Spot] = field(default_factory=list)  # in the take's order
    more_spots: int = 0  # lesser ones, which are left out
    tempo: float | None = None  # beats a minute, stops left out
    beat: str = ""  # such as “dotted crotchet”; empty if the beat is guessed from the notes
    speed: float | None = None  # 1 is the reference's
    tempos: list[BarTempo] = field(default_factory=list)  # in the take's order
    hands: Hand = Hand.BOTH
    bars: str = ""  # those played, like “1–8, 13–16”
    places: list[int] = field(default_factory=list)  # the same, among the printed bars
    share: float = 0.0  # of the piece that was played, not counting repeats
    semitones: int = 0  # by which the take lies above the reference
    stretches: list[Stretch] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        spots = [
            Spot(**each | {"kind": Kind(each["kind"]), "hand": each["hand"] and Hand(each["hand"])})
            for each in stored["spots"]
        ]
        stretches = [
            Stretch(**each | {"hands": Hand(each["hands"])}) for each in stored["stretches"]
        ]
        tempos = [BarTempo(**each) for each in stored["tempos"]]
        inner: dict[str, Any] = {"spots": spots, "stretches": stretches, "tempos": tempos}
        inner["hands"] = Hand(stored["hands"])
        return cls(**stored | inner)
