"""A take's spots as its page shows them: in the engraved score, or in a picture of the notes."""

from dataclasses import dataclass
from typing import Any

from catalog.engraving.asking import whole_score
from catalog.engraving.models import Engraving
from catalog.plumbing.jobs import Status
from catalog.renditions.models import Rendition
from catalog.takes.answering import name_of
from catalog.takes.outlook import Outlook
from inference.comparison.result import Spot
from inference.notes import Notes
from portal.scores.sheet import Hard, layouts_of, ordinals_in
from portal.scores.timeline import Timeline
from portal.takes.charts import picture_of_notes

FIRST_FEW = 5
MOST_LINES = 2  # of the score, under one spot
LEAD_IN, LEAD_OUT = 1.5, 1.0  # seconds of the take around a spot
SLOWEST, FASTEST = 0.4, 1.2  # notes are played at the take's speed, within these

Layouts = dict[str, list[dict[str, Any]]]


@dataclass(frozen=True)
class Shown:
    spot: Spot
    number: int
    name: str
    of_take: str  # what its buttons play, as seconds from and to
    of_reference: str  # and then the speed
    lines: Layouts
    notes: dict[str, Any] | None


def spots_on_the_page(outlook: Outlook) -> dict[str, Any]:
    """The weightiest few come first, in the take's order. A former reference is not shown."""
    take, reference = outlook.take, outlook.reference if outlook.is_current else None
    weightiest = sorted(take.spots, key=lambda spot: -spot.weight)[:FIRST_FEW]
    ordered = sorted(take.spots, key=lambda spot: spot not in weightiest)
    speed = min(max((take.comparison and take.comparison.speed) or 1, SLOWEST), FASTEST)
    notes = reference.read_notes() if reference else None
    engraving = whole_score(reference) if reference else None
    layouts = _marked(engraving, reference, notes, ordered) if reference and notes else {}

    def shown(spot: Spot, number: int = 0) -> Shown:
        lines = _lines_with(layouts, number)
        return Shown(
            spot,
            number,
            name_of(spot),
            f"{max(0, spot.start - LEAD_IN):.2f} {spot.end + LEAD_OUT:.2f}",
            f"{spot.reference_start:.3f} {spot.reference_end:.3f} {speed}" if reference else "",
            lines,
            picture_of_notes(notes, spot) if notes and number and not lines else None,
        )

    numbered = [shown(spot, number) for number, spot in enumerate(ordered, 1)]
    return {
        "spots": numbered[:FIRST_FEW],
        "lesser": numbered[FIRST_FEW:],
        "dismissed": [shown(spot) for spot in take.dismissed],
        "layouts": layouts,
        "is_being_engraved": engraving and not engraving.is_finished,
    }


def _marked(
    engraving: Engraving | None, reference: Rendition, notes: Notes, spots: list[Spot]
) -> Layouts:
    """Nothing unless the score is drawn, and its bars are surely those of the notes."""
    if not (engraving and engraving.status == Status.DONE):
        return {}
    ordinals = ordinals_in(engraving, Timeline.of(reference, notes, []))
    marks = [Hard(rank, spot.kind.label, "", "", spot.places) for rank, spot in enumerate(spots, 1)]
    return layouts_of(engraving, ordinals, marks) if ordinals else {}


def _lines_with(layouts: Layouts, number: int) -> Layouts:
    """The lines in which a spot lies, with its mark and no other."""
    found: Layouts = {}
    for layout, systems in layouts.items():
        for system in systems:
            if marks := [mark for mark in system["marks"] if mark["rank"] == number]:
                found.setdefault(layout, []).append(system | {"marks": marks})
    return {layout: lines[:MOST_LINES] for layout, lines in found.items()}
