"""An engraving laid out for the page, with the hardest passages marked on its systems."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from catalog.engraving.models import Engraving
from portal.scores.timeline import Timeline

LAYOUTS = ("narrow", "wide")


@dataclass(frozen=True)
class Hard:
    """One of the hardest passages."""

    rank: int
    name: str
    cause: str
    hand: str
    places: Sequence[int]


def ordinals_in(engraving: Engraving, timeline: Timeline) -> dict[int, int]:
    """Returns which engraved bar each place is, or nothing where that would be a guess."""
    if engraving.bars == timeline.printed:
        return {place: place for place in timeline.names}
    engraved = [bar["name"] for bar in engraving.map["wide"]["bars"]]
    names = timeline.names.values()
    if len(set(names)) < len(names) or any(engraved.count(name) != 1 for name in names):
        return {}
    return {place: engraved.index(name) for place, name in timeline.names.items()}


def layouts_of(
    engraving: Engraving, ordinals: dict[int, int], passages: list[Hard]
) -> dict[str, list[dict[str, Any]]]:
    return {layout: _systems(engraving, layout, ordinals, passages) for layout in LAYOUTS}


def _systems(
    engraving: Engraving, layout: str, ordinals: dict[int, int], passages: list[Hard]
) -> list[dict[str, Any]]:
    bars, staves = (engraving.map[layout][part] for part in ("bars", "systems"))
    systems: list[dict[str, Any]] = [
        {
            "picture": picture,
            "names": [bars[ordinal]["name"] for ordinal in picture.bars if bars[ordinal]["name"]],
            "top": staff["top"],
            "height": staff["bottom"] - staff["top"],
            "marks": [],
            "begun": [],
        }
        for picture, staff in zip(engraving.systems(layout), staves, strict=True)
    ]
    for passage in passages:
        marked = [bars[ordinals[place]] for place in passage.places if place in ordinals]
        for index in sorted({bar["system"] for bar in marked}):
            left, *_, right = sorted(
                bar[side] for bar in marked if bar["system"] == index for side in ("left", "right")
            )
            systems[index]["marks"].append({"x": left, "width": right - left, "rank": passage.rank})
        if marked:
            systems[marked[0]["system"]]["begun"].append(passage)
    return systems
