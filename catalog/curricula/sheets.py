"""A curriculum as the rows of a sheet, which `catalog.lists` reads back."""

from collections.abc import Iterator

from catalog.browsing.export import VERSION, Cells
from catalog.curricula.models import Item
from catalog.curricula.plan import Plan

_HEADINGS: Cells = [
    *("Composer", "Title", "Catalogue", "Level", "Unit", "Notes", "Timed seconds", "Exam role"),
    *("Locked", "Unit number", "Unit notes", "Gradus key", "Curriculum", "Curriculum notes"),
    *("Programme", "Time limit", "Your composer", "Your title", "Your grade", "Your level"),
    VERSION,
    "Why it is there",
]


def curriculum_rows(plan: Plan) -> Iterator[Cells]:
    """The rows of a curriculum's export.

    An empty unit has a row of its own. What is said once stands in the first row.
    """
    yield _HEADINGS
    whole = plan.curriculum
    programme = "" if plan.leads_to_an_exam else whole.programme  # which would be all of its rows
    once: Cells = [whole.title, whole.notes, programme, whole.minutes]
    for number, (unit, items) in enumerate(plan.units.items(), 1):
        for index, item in enumerate(items or [Item()]):
            piece = item.piece
            named = (
                (piece.composer.name, piece.title, piece.catalogue)
                if piece
                else (item.composer, item.title, "")
            )
            yield [
                *(*named, item.level, unit.title, item.notes, item.own_seconds, item.role),
                *("yes" if item.is_locked else "", number, "" if index else unit.notes),
                *(piece.key if piece else "", *once),
                *(item.composer, item.title, item.own_grade, item.own_level),
                piece.version if piece else "",
                item.reason,
            ]
            once = [None] * len(once)
