"""How fast a take went, and where it lost its pulse."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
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
AT_A_FERMATA = 0.1  # so that only a real stop stands out there
LONGEST_SHOWN = 5.0  # seconds of a stop, and twice that of a passage at another speed
RUSHED, DRAGGED = 1.2, 1.3  # ratios to the speed of the whole take
USUAL = 0.45  # the quantile of all the paces that is the take's own
OPENING = 3  # times as much as the close, it counts towards the speed of the whole take
SUSTAINED = 6  # beats, and as many steps, for which a change of speed lasts


@dataclass(frozen=True)
class Steps:
    """The steps of a pass from one struck chord to the next."""

    run: Pass
    written: Array  # seconds in the reference
    beats: Array
    taken: Array
    pace: Array  # taken over written, as it is around each
    sway: Array  # the logarithm of its own beat's pace over that
    lost: Array  # seconds
    gained: Array

    @classmethod
    def of(cls, run: Pass, times: Array) -> Self:
        """`times` are when all the reference's chords are due."""
        theirs, ours = times[run.first + run.anchors], run.struck[run.anchors]
        written, taken = np.diff(theirs), np.diff(ours)
        # Over a whole beat, swung or dotted notes take as long as even ones.
        counted = run.reference.counted[run.first + run.anchors]
        beats = np.diff(counted)
        ends = np.searchsorted(counted, counted + 0.9)[:-1].clip(max=len(theirs) - 1)
        paces = (ours[ends] - ours[:-1]) / (theirs[ends] - theirs[:-1])
        pace = percentile_filter(paces, PULSE, min(AROUND, len(paces)), mode="mirror")
        wider = percentile_filter(paces, PULSE, min(3 * AROUND, len(paces)), mode="mirror")
        # A passage that keeps to another speed all through has a pulse of its own.
        for usual in (wider, pace):
            for has_moved in (paces > usual * RUSHED, paces < usual / RUSHED):
                for part in _runs(has_moved):
                    if _is_sustained(beats[part]):
                        pace[part.start : ends[part.stop - 1]] = np.median(paces[part])
        # Beside such a passage, a step may belong to either pulse.
        slow_side, fast_side = _paces_beside(taken / written)
        lost = _net(taken - np.max([pace, wider, slow_side], axis=0) * written)
        gained = _net(np.min([pace, wider, fast_side], axis=0) * written - taken)
        return cls(run, written, beats, taken, pace, np.log(paces / pace), lost, gained)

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


def timing_slips(steps: list[Steps]) -> list[Slip]:
    """Returns the hesitations, rushing and dragging.

    A file's changes of tempo are often only for its playback, and a learner who counts steadily
    through them does no wrong. So a slip must also be one against an unchanging beat.
    """
    slips, strict_times = _slips(steps), steps[0].run.reference.strict_times
    if strict_times is None:
        return slips
    strict = _slips([Steps.of(each.run, strict_times) for each in steps])
    return [each for kind in Kind for each in _also_among(slips, strict, kind)]


def _also_among(slips: list[Slip], others: list[Slip], kind: Kind) -> Iterator[Slip]:
    """Yields the slips of a kind that overlap one of the others, with the lesser weight."""
    others = sorted((each for each in others if each.kind is kind), key=lambda each: each.start)
    starts = [each.start for each in others]
    ends = np.maximum.accumulate([each.end for each in others])
    for slip in slips:
        near = others[np.searchsorted(ends, slip.start) : np.searchsorted(starts, slip.end)]
        if slip.kind is kind and near:
            yield replace(slip, weight=min(slip.weight, max(each.weight for each in near)))


def _slips(steps: list[Steps]) -> list[Slip]:
    freedom, pace, slips = _freedom_of(steps), usual_pace(steps), list[Slip]()
    for each in steps:
        slips += _hesitations(each, freedom)
        slips += _notes_cut_short(each, freedom)
        slips += _changes_of_speed(each, pace, freedom)
    return slips


def usual_pace(steps: list[Steps]) -> float:
    """Is about the median, but leans to the opening, which sets the tempo for the rest."""
    paces = np.concatenate([each.pace * np.exp(each.sway) for each in steps])
    beats = np.concatenate([each.beats for each in steps])
    weights = beats * np.interp(beats.cumsum(), [0, beats.sum()], [OPENING, 1])
    return float(np.quantile(paces, USUAL, weights=weights, method="inverted_cdf"))


def _freedom_of(steps: list[Steps]) -> float:
    """Returns the share by which a beat usually departs from the pulse, as in rubato.

    It goes by the beats that are early, since hesitations must not excuse each other.
    """
    return max(0, -float(np.percentile(np.concatenate([each.sway for each in steps]), PULSE / 2)))


def speed_of(steps: list[Steps]) -> float:
    return sum(each.written.sum() for each in steps) / sum(each.flowing.sum() for each in steps)


def tempo_of(steps: list[Steps]) -> float:
    return 60 * sum(each.beats.sum() for each in steps) / sum(each.flowing.sum() for each in steps)


def _hesitations(steps: Steps, freedom: float) -> Iterator[Slip]:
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


def _notes_cut_short(steps: Steps, freedom: float) -> Iterator[Slip]:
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


def _changes_of_speed(steps: Steps, pace: float, freedom: float) -> Iterator[Slip]:
    """Yields the passages that stay faster or slower than the take as a whole."""
    run, beats, speed = steps.run, steps.beats, np.log(pace / steps.pace)
    times, each_speed = run.struck[run.anchors], np.log(pace * steps.written / steps.taken)
    for kind, way, ratio in ((Kind.RUSHING, 1, RUSHED), (Kind.DRAGGING, -1, DRAGGED)):
        weights = way * speed / (np.log(ratio) + RUBATO * freedom / 2)
        if kind is Kind.DRAGGING:
            weights = weights * _strictness(steps)
        else:
            weights = weights * np.where(run.reference.measures.is_eased[steps.bar], AT_A_CLOSE, 1)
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


def _paces_beside(paces: Array) -> tuple[Array, Array]:
    """Returns the slowest and the fastest pace that is kept up just before or after each step."""
    padded = np.pad(paces, SUSTAINED, constant_values=np.median(paces))
    runs = np.sort(sliding_window_view(padded, SUSTAINED))
    sides = np.array([runs[: len(paces)], runs[SUSTAINED + 1 :]])
    return sides[..., 1].max(axis=0), sides[..., -2].min(axis=0)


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
    """Is least under a fermata, and low in a ritardando or at the close of a section."""
    reference, bar = steps.run.reference, steps.bar
    measures, next_bar = reference.measures, steps.run.bar[steps.run.anchors[1:]]
    turns_back = measures.places[next_bar] < measures.places[bar]
    is_closing = reference.bar[-1] - bar <= CLOSING_BARS * measures.are_printed
    is_free = is_closing | turns_back | measures.is_eased[bar]
    return np.select([measures.has_fermata[bar], is_free], [AT_A_FERMATA, AT_A_CLOSE], 1)


def _is_struck_again(run: Pass, chord: int, start: float, end: float) -> bool:
    """Tells whether the player struck a whole chord a second time before going on."""
    between = slice(*np.searchsorted(run.played.onset, [start + 0.25, end - 0.1]))
    own = run.written.pitch[slice(*np.searchsorted(run.chord, [chord, chord + 1]))]
    return bool(np.isin(own, run.played.pitch[between][run.is_extra[between]]).all())
