"""The coordinates of a take's pictures: its tempo, its progress, and a few notes."""

import math
from itertools import groupby, pairwise
from typing import Any

from catalog.takes.models import Take
from catalog.takes.progress import Played, steps_of
from inference.comparison.result import BarTempo, Spot
from inference.excerpt import clock
from inference.notes import Notes

WIDTH = 360
TEMPO_LEFT, TEMPO_HEIGHT, MOST_LABELS = 36, 110, 8
NOTES_HEIGHT, NOTES_AROUND, MOST_NOTES = 90, 1.5, 400
TAKES_LEFT, TAKE_HEIGHT = 92, 22


def tempo_chart(take: Take) -> dict[str, Any] | None:
    """In beats a minute or, where the reference marks no beat, in per cent of its speed."""
    found = take.comparison
    if not (found and found.tempo and found.speed and len(found.tempos) > 1):
        return None
    spots = take.spots
    scale = 1 if found.beat else 100 * found.speed / found.tempo
    values = [scale * bar.tempo for bar in found.tempos]
    usual, aim = scale * found.tempo, take.set_tempo if found.beat else 100
    # From zero, so that a small unevenness looks small.
    top = 1.12 * max(min(max(values), 2 * usual), aim or 0)
    pitch, every = (WIDTH - TEMPO_LEFT) / len(values), math.ceil(len(values) / MOST_LABELS)

    def height(value: float) -> float:
        return round(TEMPO_HEIGHT * (1 - min(value, top) / top), 1)

    columns = [
        {
            "x": round(TEMPO_LEFT + index * pitch, 1),
            "middle": round(TEMPO_LEFT + (index + 0.42) * pitch, 1),
            "y": height(value),
            "height": round(TEMPO_HEIGHT - height(value), 1),
            "name": bar.name,
            "value": round(value),
            "is_labelled": index % every == 0,
            "has_spot": any(_lies_in(each, bar) for each in spots),
        }
        for index, (bar, value) in enumerate(zip(found.tempos, values, strict=True))
    ]
    step = next((each for each in (20, 40, 50, 100) if top / each < 4), 200)
    return {
        "columns": columns,
        "width": round(0.84 * pitch, 2),
        "returns": [
            round(TEMPO_LEFT + (index - 0.08) * pitch, 1)
            for index, (bar, following) in enumerate(pairwise(found.tempos), 1)
            if (following.place or 0) < (bar.place or 0)
        ],
        "rules": {value: height(value) for value in range(0, int(top) + 1, step)},
        "aim": height(aim) if aim else None,
        "usual": round(usual),
        "slowest": round(min(values)),
        "fastest": round(max(values)),
    }


def _lies_in(spot: Spot, bar: BarTempo) -> bool:
    """In this playing of the bar. A spot's seconds may reach a little into its neighbours."""
    return bar.start < spot.end and spot.start < bar.end and bar.place in (None, *spot.places)


def progress_chart(takes: list[Played]) -> dict[str, Any] | None:
    """A row for each take: what it holds of the music, and where its spots lie."""
    if len(takes) < 2 or not (steps := set().union(*(each.steps for each in takes))):
        return None
    first, last = min(steps), max(steps)
    pitch = (WIDTH - TAKES_LEFT) / (last - first + 1)

    def spans(among: set[int]) -> list[dict[str, float]]:
        runs = groupby(enumerate(sorted(among & steps)), lambda each: each[1] - each[0])
        return [
            {
                "x": round(TAKES_LEFT + (run[0] - first) * pitch, 1),
                "width": round(len(run) * pitch, 1),
            }
            for run in ([step for _, step in each] for _, each in runs)
        ]

    rows = [
        {
            "take": each.take,
            "y": index * TAKE_HEIGHT,
            "played": spans(each.steps),
            "spots": spans({step for spot in each.take.spots for step in steps_of(spot)}),
        }
        for index, each in enumerate(takes)
    ]
    names = {place: name for each in takes for place, name in each.ends.items()}
    ends = [f"bar {names[end]}" if end in names else clock(end) for end in (first, last)]
    return {"rows": rows, "ends": ends, "height": len(rows) * TAKE_HEIGHT + 14}


def picture_of_notes(notes: Notes, spot: Spot) -> dict[str, Any] | None:
    """The reference's notes around a spot, as strokes: time runs across, and pitch up."""
    start = max(0, spot.reference_start - NOTES_AROUND)
    end = min(spot.reference_end + NOTES_AROUND, notes.end)
    near = notes[(notes.offset > start) & (notes.onset < end)][:MOST_NOTES]
    if not len(near) or end <= start:
        return None
    highest, keys = int(near.pitch.max()) + 2, int(near.pitch.max() - near.pitch.min()) + 4

    def across(seconds: float) -> float:
        return round(WIDTH * (min(max(seconds, start), end) - start) / (end - start), 1)

    strokes = [
        {
            "x": across(onset),
            "width": round(max(2, across(offset) - across(onset) - 1), 1),
            "y": round(NOTES_HEIGHT * (highest - pitch) / keys - 2, 1),
            "is_meant": pitch in spot.written
            and spot.reference_start <= onset < spot.reference_end,
        }
        for onset, offset, pitch in zip(
            near.onset.tolist(), near.offset.tolist(), near.pitch.tolist(), strict=True
        )
    ]
    left = across(spot.reference_start)
    return {"strokes": strokes, "x": left, "width": round(across(spot.reference_end) - left, 1)}
