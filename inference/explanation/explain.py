"""Putting an explanation together."""

import numpy as np

from inference.descriptors.over_time import STEP_SECONDS, Steps, describe_steps
from inference.explanation.curve import Span, hardest_spans, local_summaries, smoothed
from inference.explanation.findings import Explanation, Passage
from inference.explanation.measures import measure
from inference.grading.features import Features, Reading
from inference.grading.grader import Grader
from inference.notes import Array
from inference.performance import Performance

CURVE_POINTS = 80


def explain(
    performance: Performance, reading: Reading, features: Features, vector: Array, grader: Grader
) -> Explanation:
    """The curve is the score that the piece would get if all of it were like each passage."""
    start, end = float(reading.notes.onset[0]), float(reading.notes.onset[-1])
    notes, score = reading.notes.shifted(-start), performance.score
    steps = describe_steps(notes, reading.right)
    table = np.stack(list(steps.values()), axis=1).astype(np.float32)
    local, overall = local_summaries(table), np.tile(features.overall, (len(table), 1))
    overall[:, len(features.whole) - local.shape[1] : len(features.whole)] = local
    curve = smoothed(grader.scores(overall, vector))
    repeated = Steps(notes.onset, len(table)).mean(reading.repeated) > 0.5

    def passage(span: Span) -> Passage:
        first, after = np.searchsorted(notes.onset / STEP_SECONDS, [span.first, span.last + 1])
        begins, ends = reading.notes.onset.take(
            [first, max(first, after - 1)], mode="clip"
        ).tolist()
        bars = dict.fromkeys(score.bar_at(time + 0.05) for time in (begins, ends)) if score else {}
        return Passage(round(begins, 1), round(ends, 1), span.cause, "–".join(bars))

    passages = [passage(span) for span in hardest_spans(curve, steps, repeated)]
    # Staves say better than any guess which hand has a note.
    on_upper_staff = score.on_upper_staff(reading.notes) if score else None
    right = reading.right if on_upper_staff is None else on_upper_staff
    measures = measure(
        notes, right, steps if on_upper_staff is None else describe_steps(notes, right)
    )
    points = np.array([part.max() for part in np.array_split(curve, min(CURVE_POINTS, len(curve)))])
    shape = np.round(10 * (points - points.min())).astype(int).tolist()
    return Explanation(
        round(start, 1), round(end, 1), shape, passages, measures, performance.notation
    )
