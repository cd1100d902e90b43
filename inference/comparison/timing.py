"""How fast a take went, and where it lost its pulse."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import percentile_filter

from inference.comparison.matching import Pass
from inference.comparison.result import Kind
from inference.comparison.slips import Slip
from inference.notes import Array

AROUND = 25  # steps from chord to chord, over which the pace is taken
PULSE = 40  # the percentile of their paces: learners are late far more often than early
NOTICED_SECONDS, NOTICED_SHARE = 0.25, 0.5  # a hesitation loses both, the second of its step
RUBATO = 4  # times the player's usual departure from the pulse is added to that share
CUT_SECONDS, CUT_SHARE = 0.4, 0.35  # a long note that is cut short loses both
SIMPLE = 4  # notes a second: fuller music takes longer breaths
A_STOP = 2.0  # seconds lost, which stand out after however long a note
CLOSING_BARS, AT_A_CLOSE = 1, 0.35  # a delay counts for so much where a section ends
LONGEST_SHOWN = 5.0  # seconds of a stop, and twice that of a passage at another speed
RUSHED, DRAGGED = 1.2, 1.3  # ratios to the speed of the whole take
SUSTAINED = 6  # beats, and as many steps, for which a change of speed lasts


@dataclass(frozen=True)
class Steps:
    """The steps of a pass from one struck chord to the next."""

    run: Pass
    written: Array  # seconds in the reference
    taken: Array
    pace: Array  # taken over written, as it is around each
    sway: Array  # the logarithm of its own beat's pace over that
    lost: Array  # seconds
    gained: Array

    @classmethod
    def of(cls, run: Pass) -> Self:
        theirs, ours = run.reference_times[run.anchors], run.struck[run.anchors]
        written, taken = np.diff(theirs), np.diff(ours)
        # Over a whole beat, swung or dotted notes take as long as even ones.
        beat = run.reference.measures.beats[run.bar[run.anchors]]
        ends = np.searchsorted(theirs, theirs + 0.9 * beat)[:-1].clip(max=len(theirs) - 1)
        paces = (ours[ends] - ours[:-1]) / (theirs[ends] - theirs[:-1])
        pace = percentile_filter(paces, PULSE, min(AROUND, len(paces)), mode="mirror")
        # A passage that keeps to another speed all through has a pulse of its own.
        for has_moved in (paces > pace * RUSHED, paces < pace / RUSHED):
            for part in _runs(has_moved):
                if _is_sustained(written[part] / beat[part]):
                    pace[part.start : ends[part.stop - 1]] = np.median(paces[part])
        # Beside such a passage, a step may belong to either pulse.
        wider = percentile_filter(paces, PULSE, min(3 * AROUND, len(paces)), mode="mirror")
        lost = _net(taken - np.maximum(pace, wider) * written)
        gained = _net(np.minimum(pace, wider) * written - taken)
        return cls(run, written, taken, pace, np.log(paces / pace), lost, gained)

    @property
    def is_a_stop(self) -> Array:
        return self.lost > np.maximum(NOTICED_SECONDS, NOTICED_SHARE * self.pace * self.written)

    @property
    def flowing(self) -> Array:
        """The seconds that each step took, with stops left out."""
        return self.taken - self.lost * self.is_a_stop

    @property
    def bar(self) -> Array:
        return self.run.bar[self.run.anchors[:-1]]

    @property
    def beats(self) -> Array:
        return self.written / self.run.reference.measures.beats[self.bar]


def freedom_of(steps: list[Steps]) -> float:
    """Returns the share by which a beat usually departs from the pulse, as in rubato.

    It goes by the beats that are early, since hesitations must not excuse each other.
    """
    return max(0, -float(np.percentile(np.concatenate([each.sway for each in steps]), PULSE / 2)))


def speed_of(steps: list[Steps]) -> float:
    return sum(each.written.sum() for each in steps) / sum(each.flowing.sum() for each in steps)


def tempo_of(steps: list[Steps]) -> float:
    return 60 * sum(each.beats.sum() for each in steps) / sum(each.flowing.sum() for each in steps)


def hesitations(steps: Steps, freedom: float) -> Iterator[Slip]:
    run, due = steps.run, steps.pace * steps.written
    stands_out = np.maximum(
        steps.lost / due / (NOTICED_SHARE + RUBATO * freedom), steps.lost / A_STOP
    )
    breath = NOTICED_SECONDS / run.sparseness(SIMPLE)[run.anchors[:-1]]
    weights = np.minimum(stands_out, steps.lost / breath) * _strictness(steps)
    for step in np.flatnonzero(weights > 0.5):
        before, after = run.anchors[step : step + 2]
        start, end = run.struck[before], run.struck[after]
        yield Slip(
            Kind.RESTART if _is_struck_again(run, before, start, end) else Kind.HESITATION,
            float(np.sqrt(weights[step])),
            max(start, end - LONGEST_SHOWN),
            end + 0.2,
            run.first + before,
            run.first + after,
            seconds=steps.lost[step],
        )


def notes_cut_short(steps: Steps, freedom: float) -> Iterator[Slip]:
    """Yields the long notes and rests that lost a beat or so. Only a score's are exact."""
    run, due = steps.run, steps.pace * steps.written
    weights = np.minimum(steps.gained / due / (CUT_SHARE + freedom), steps.gained / CUT_SECONDS)
    for step in np.flatnonzero((weights > 0.5) & (steps.beats > 1.4) & run.reference.is_score):
        before, after = run.anchors[step : step + 2]
        if after == before + 1:
            yield Slip(
                Kind.RUSHING,
                float(np.sqrt(weights[step])),
                max(run.struck[before], run.struck[after] - LONGEST_SHOWN),
                run.struck[after] + 0.5,
                run.first + before,
                run.first + after,
                seconds=-steps.gained[step],
            )


def changes_of_speed(steps: Steps, usual_pace: float, freedom: float) -> Iterator[Slip]:
    """Yields the passages that stay faster or slower than the take as a whole."""
    run, beats, speed = steps.run, steps.beats, np.log(usual_pace / steps.pace)
    times, each_speed = run.struck[run.anchors], np.log(usual_pace * steps.written / steps.taken)
    for kind, way, ratio in ((Kind.RUSHING, 1, RUSHED), (Kind.DRAGGING, -1, DRAGGED)):
        weights = way * speed / (np.log(ratio) + RUBATO * freedom / 2)
        if kind is Kind.DRAGGING:
            weights = weights * _strictness(steps)
        for part in _runs(weights > 0.8):
            own = part.start + np.flatnonzero(way * each_speed[part] > np.log(ratio) / 2)
            if len(own) and _is_sustained(beats[part]):
                own = own[times[own] < times[own[0]] + 2 * LONGEST_SHOWN]
                yield Slip(
                    kind,
                    float(np.sqrt(np.median(weights[part]))),
                    times[own[0]],
                    times[own[-1]] + 0.2,
                    run.first + run.anchors[own[0]],
                    run.first + run.anchors[own[-1]],
                    speed=float(np.exp(np.median(speed[part]))),
                )


def _runs(marked: Array) -> list[slice]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False))
    return [slice(first, end) for first, end in edges.reshape(-1, 2)]


def _is_sustained(beats: Array) -> bool:
    return min(len(beats), beats.sum()) >= SUSTAINED


def _net(late: Array) -> Array:
    """Returns each delay, unless a step beside it makes up most of it, as in swing."""
    early = np.pad(-late, 1)
    made_up = np.maximum(early[:-2], early[2:])
    return np.where(made_up > late / 2, late - made_up.clip(0), late).clip(0)


def _strictness(steps: Steps) -> Array:
    """Is 0 under a fermata, and low where the piece or a repeated section closes."""
    reference, bar = steps.run.reference, steps.bar
    measures, next_bar = reference.measures, steps.run.bar[steps.run.anchors[1:]]
    turns_back = measures.places[next_bar] < measures.places[bar]
    is_closing = reference.bar[-1] - bar <= CLOSING_BARS * measures.are_printed
    return np.select([measures.has_fermata[bar], is_closing | turns_back], [0, AT_A_CLOSE], 1)


def _is_struck_again(run: Pass, chord: int, start: float, end: float) -> bool:
    """Tells whether the player struck a whole chord a second time before going on."""
    between = slice(*np.searchsorted(run.played.onset, [start + 0.25, end - 0.1]))
    own = run.written.pitch[slice(*np.searchsorted(run.chord, [chord, chord + 1]))]
    return bool(np.isin(own, run.played.pitch[between][run.is_extra[between]]).all())
