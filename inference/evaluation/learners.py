"""The spots in learners' takes, against the mistakes that listeners marked in them.

A spot and a mark meet if they overlap in time, with no tolerance. The weights of notes and of
timing are fitted on three pieces and measured on the fourth, in turn.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import symusic

from inference.analyser import Analyser
from inference.comparison.alignment import Alignment
from inference.comparison.reference import Reference
from inference.comparison.slips import Slip
from inference.comparison.spots import STRICTNESS, Strictness, noticed, worst
from inference.notes import LOWEST_PITCH, Array
from inference.performance import Performance, read_performance
from inference.readers.audio import SAMPLE_RATE
from inference.rendering.banks import modelled_piano
from inference.rendering.room import record

# A teacher wants to hear of a wrong note that listeners let pass, so notes never count for less.
GRID = [Strictness(*pair) for pair in product((1.0, 1.2, 1.4), (0.7, 0.85, 1.0, 1.2, 1.4))]
RECALL_WANTED, PRECISION_WANTED = 0.7, 0.5


@dataclass(frozen=True)
class MarkedTake:
    piece: str
    name: str
    reference: Reference
    take: Performance
    marks: Array  # (marks, 2): seconds in the take
    lag: float  # by which the take's clock is ahead of that of its file of marks

    def slips(self) -> list[Slip]:
        alignment = Alignment.of(self.reference, self.take)
        return alignment.slips() if alignment else []


class Tally(NamedTuple):
    marks: float = 0
    found: float = 0
    spots: float = 0
    on_a_mark: float = 0
    spot_seconds: float = 0
    seconds: float = 0

    @classmethod
    def of(cls, take: MarkedTake, slips: list[Slip], strictness: Strictness) -> Self:
        seconds = take.take.notes.seconds
        chosen = worst(noticed(slips, strictness), seconds)
        start, end = np.reshape([(each.start, each.end) for each in chosen], (-1, 2)).T
        meet = (start[:, None] < take.marks[:, 1]) & (end[:, None] > take.marks[:, 0])
        found, on_a_mark = meet.any(axis=0).sum(), meet.any(axis=1).sum()
        return cls(len(take.marks), found, len(chosen), on_a_mark, (end - start).sum(), seconds)

    @classmethod
    def total(cls, tallies: list[Self]) -> Self:
        return cls(*np.sum(tallies, axis=0))

    @property
    def recall(self) -> float:
        return self.found / max(self.marks, 1)

    @property
    def precision(self) -> float:
        return self.on_a_mark / max(self.spots, 1)

    @property
    def merit(self) -> float:
        """Is the margin over whichever target is nearer."""
        return min(self.recall / RECALL_WANTED, self.precision / PRECISION_WANTED)

    def row(self, name: str) -> str:
        return (
            f"{name:40}{self.marks:6.0f}{self.recall:7.0%}{self.spots:7.0f}{self.precision:11.0%}"
            f"{self.spot_seconds / max(self.spots, 1):9.1f}{self.spot_seconds / self.seconds:9.0%}"
        )


Judged = list[tuple[MarkedTake, list[Slip]]]


def read_takes(folder: Path) -> Iterator[MarkedTake]:
    for score in sorted(folder.glob("*/*.mxl")):
        reference = Reference.of(read_performance(score))
        for path in sorted(score.parent.glob("*[0-9].mid")):
            take = read_performance(path)
            marks, lag = _marks(path.with_stem(f"{path.stem}-annot"), take)
            yield MarkedTake(score.stem, path.stem, reference, take, marks, lag)


def tally(judged: Judged, strictness: Strictness) -> Tally:
    return Tally.total([Tally.of(take, slips, strictness) for take, slips in judged])


def fitted(judged: Judged) -> Strictness:
    return max(GRID, key=lambda strictness: tally(judged, strictness).merit)


def report(analyser: Analyser, folder: Path) -> str:
    takes = list(read_takes(folder))
    if not takes:
        return f"{folder} has no takes beside their scores."
    judged = [(take, take.slips()) for take in takes]
    chosen = {
        piece: fitted([each for each in judged if each[0].piece != piece])
        for piece in dict.fromkeys(take.piece for take in takes)
    }

    def held_out(judged: Judged) -> Tally:
        return Tally.total([Tally.of(take, slips, chosen[take.piece]) for take, slips in judged])

    as_filed = [(replace(take, marks=take.marks - take.lag), slips) for take, slips in judged]
    heard = [_through_sound(take, analyser, seed) for seed, take in enumerate(takes)]
    columns = f"{'marks':>6}{'found':>7}{'spots':>7}{'on a mark':>11}{'seconds':>9}{'covered':>9}"
    return "\n".join(
        [
            f"{'Each piece left out in turn':40}{columns}",
            *(
                held_out([each for each in judged if each[0].piece == piece]).row(piece)
                + f"  {strictness}"
                for piece, strictness in chosen.items()
            ),
            held_out(judged).row(f"All {len(takes)} takes"),
            held_out(as_filed).row("With the marks' clocks not set right"),
            held_out([(take, take.slips()) for take in heard]).row("Rendered and transcribed"),
            held_out(list(_against_a_recording(heard))).row("The same, against another such take"),
            tally(judged, STRICTNESS).row("As shipped, not held out"),
            f"Fitted on all the pieces: {fitted(judged)}. Shipped: {STRICTNESS}.",
        ]
    )


def _marks(path: Path, take: Performance) -> tuple[Array, float]:
    """Reads the notes below the keyboard.

    The file also holds the take, often with more or less silence before it, which gives the lag.
    """
    if not path.exists():
        return np.empty((0, 2)), 0
    notes = [note for track in symusic.Score(path).to("second").tracks for note in track.notes]
    lag = take.notes.onset[0] - min(note.time for note in notes if note.pitch >= LOWEST_PITCH)
    marks = [(note.time, note.end) for note in notes if note.pitch < LOWEST_PITCH]
    return np.reshape(marks, (-1, 2)) + lag, lag


def _against_a_recording(takes: list[MarkedTake]) -> Iterator[tuple[MarkedTake, list[Slip]]]:
    """Lets each piece's first take with the fewest marks stand for a teacher's recording."""
    for _, group in groupby(takes, lambda take: take.piece):
        model, *others = sorted(group, key=lambda take: len(take.marks))
        reference = Reference.of(model.take)
        for take in others:
            yield take, replace(take, reference=reference).slips()


def _through_sound(take: MarkedTake, analyser: Analyser, seed: int) -> MarkedTake:
    """Plays the take on a modelled piano in a random room, and transcribes it."""
    rng, notes = np.random.default_rng(seed), take.take.notes
    audio = record(modelled_piano(rng).play(notes, notes.end + 1, rng), rng)
    heard = analyser.transcriber.transcribe(audio).notes
    name = analyser.transcriber.name
    return replace(take, take=Performance(heard, len(audio) / SAMPLE_RATE, transcriber=name))
