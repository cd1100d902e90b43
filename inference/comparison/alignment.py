"""A take laid along its reference, and all the slips that this shows."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from inference import limits
from inference.comparison import timing
from inference.comparison.chords import Chords, struck_once
from inference.comparison.detours import straightened, without_noodling
from inference.comparison.following import follow
from inference.comparison.identity import convincing
from inference.comparison.jumps import slip_at_a_jump
from inference.comparison.locating import Figures
from inference.comparison.matching import Pass, passes_along
from inference.comparison.pauses import leaping_at_pauses
from inference.comparison.reference import Reference
from inference.comparison.slips import Slip
from inference.comparison.timing import Steps
from inference.comparison.wrong_notes import note_slips
from inference.errors import UnusableInput
from inference.performance import Performance


@dataclass(frozen=True)
class Alignment:
    passes: list[Pass]
    steps: list[Steps]  # of each pass
    semitones: int
    is_heard: bool

    @classmethod
    def of(cls, reference: Reference, take: Performance) -> Self | None:
        """Returns None for a take of another piece."""
        notes = struck_once(take.notes)
        if len(Chords.as_written(notes)) < limits.MIN_CHORDS:
            raise UnusableInput("There are too few notes in the take to follow it in the score.")
        figures = Figures(reference)
        for semitones in dict.fromkeys([figures.transposition(Chords.of(notes)), 0]):
            chords = Chords.of(notes.transposed(-semitones))
            path = without_noodling(follow(chords, reference, figures), chords, reference)
            path = leaping_at_pauses(straightened(path, chords, reference), chords, reference)
            if passes := convincing(passes_along(path, chords, reference), chords):
                is_heard = reference.is_heard or bool(take.transcriber)
                steps = [Steps.of(each, reference.chords.times) for each in passes]
                return cls(passes, steps, semitones, is_heard)
        return None

    def slips(self) -> list[Slip]:
        pace = timing.usual_pace(self.steps)
        of_notes = [each for run in self.passes for each in note_slips(run, is_heard=self.is_heard)]
        at_jumps = [slip_at_a_jump(one, other, pace) for one, other in pairwise(self.passes)]
        return [*of_notes, *timing.timing_slips(self.steps), *filter(None, at_jumps)]
