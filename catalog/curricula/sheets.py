"""A curriculum as a sheet, and a teacher's sheet or pasted list as a curriculum. No row is lost."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from catalog.accounts.models import User
from catalog.curricula.editing import check_size, create_curriculum
from catalog.curricula.models import Curriculum, Item, Unit
from catalog.curricula.plan import Plan
from catalog.curricula.programmes import PROGRAMMES
from catalog.imports.placing import CatalogueLibrarian
from catalog.imports.recognising import recognise_line
from catalog.pieces.boards import OWN_LIST, Board, board_in
from catalog.pieces.export import Cells
from catalog.pieces.queries import pieces_by_key
from catalog.sheets.columns import PIECE_COLUMNS, cited_in
from catalog.sheets.reading import Line, read_sheet
from inference.errors import UnusableInput
from inference.excerpt import parse_clock
from inference.levels import whole_level
from inference.limits import MAX_SECONDS

_COLUMNS = PIECE_COLUMNS | {
    "unit": ("unit", "term", "week", "weeks", "section"),
    "notes": ("notes", "note", "comments", "comment", "remarks"),
    "seconds": ("timed seconds", "length", "duration", "time"),
    **{
        name: (name,)
        for name in (
            "unit number",
            "unit notes",
            "exam role",
            "locked",
            "curriculum",
            "curriculum notes",
            "programme",
            "time limit",
        )
    },
}
_HEADINGS: Cells = [
    *("Composer", "Title", "Catalogue", "Level", "Unit", "Notes", "Timed seconds", "Exam role"),
    *("Locked", "Unit number", "Unit notes", "Gradus key", "Curriculum", "Curriculum notes"),
    *("Programme", "Time limit"),
]
_BULLET = re.compile(r"^\s*(?:\d{1,3}[.)]\s+|[-*•–]\s*)")
_GRADE_AT_END = re.compile(
    r"(?i)[\s,;(–-]+((?:(?:abrsm|trinity|rcm|ameb) )?(?:grade|level|gr\.?) ?\d+)\)?$"
)


def curriculum_rows(plan: Plan) -> Iterator[Cells]:
    """An empty unit has a row of its own. What is said once stands in the first row."""
    yield _HEADINGS
    whole = plan.curriculum
    once: Cells = [whole.title, whole.notes, whole.programme, whole.minutes]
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
            ]
            once = []


def curriculum_from_sheet(
    owner: User, title: str, content: bytes, board: Board | None
) -> Curriculum:
    return _from_lines(
        owner, title, read_sheet(content, _COLUMNS, ["title"], or_no_header=True), board
    )


def curriculum_from_text(owner: User, title: str, text: str, board: Board | None) -> Curriculum:
    """A piece a line. Cells that were copied from a spreadsheet are read as one."""
    if "\t" in text.strip():
        return curriculum_from_sheet(owner, title, text.encode(), board)
    lines = [Line("", {}, _BULLET.sub("", line).strip()) for line in text.splitlines()]
    return _from_lines(owner, title, [line for line in lines if line.text], board)


def _from_lines(owner: User, title: str, lines: list[Line], board: Board | None) -> Curriculum:
    if not lines:
        raise UnusableInput("The list has no pieces.")
    is_ours = "unit number" in lines[0].cells
    check_size(sum(not is_ours or bool(line.cells["title"]) for line in lines))
    items = _items(lines, board, is_ours)
    if not any(line.cells.get("unit") for line in lines):
        return create_curriculum(owner, title, _by_level([item for item in items if item]))
    units: list[tuple[Unit, list[Item]]] = []
    by_name: dict[str, list[Item]] = {}
    name = ""
    for line, item in zip(lines, items, strict=True):
        name = (
            line.cells.get("unit number") or line.cells["unit"] or name
        )  # often written only once
        if name not in by_name:
            unit = Unit(
                title=line.cells["unit"][:200] or "Pieces", notes=line.cells.get("unit notes", "")
            )
            units.append((unit, by_name.setdefault(name, [])))
        by_name[name] += filter(None, [item])
    return create_curriculum(owner, units=units, **_about(lines, title))


def _about(lines: list[Line], title: str) -> dict[str, Any]:
    said = next((line.cells for line in lines if line.cells.get("curriculum")), {})
    limit = said.get("time limit", "")
    return {
        "title": said.get("curriculum", title),
        "notes": said.get("curriculum notes", ""),
        "programme": said["programme"] if said.get("programme") in PROGRAMMES else "",
        "minutes": int(limit) if limit.isdecimal() and len(limit) < 4 else None,
    }


def _items(lines: list[Line], board: Board | None, is_ours: bool) -> list[Item | None]:
    librarian = CatalogueLibrarian()
    items: list[Item | None] = []
    keyed = pieces_by_key([line.cells.get("piece key", "") for line in lines])
    for line in lines:
        cells = line.cells
        if not cells.get("title") and (is_ours or line.text == cells.get("unit")):
            items.append(None)
            continue
        cited = cited_in(cells) if cells.get("title") else line.text
        grade = cells.get("level", "")
        if not cells and (found := _GRADE_AT_END.search(cited)):
            cited, grade = cited[: found.start()], found[1]
        item = _item(
            cells, cited, grade, OWN_LIST if is_ours or "piece key" in cells else board or OWN_LIST
        )
        item.piece = keyed.get(cells.get("piece key", ""))
        if not item.piece and (
            not is_ours or cells.get("piece key") or not cells.get("unit number")
        ):
            recognised = recognise_line(librarian, item.composer, item.title)
            item.piece, item.candidates = (
                recognised.piece,
                [each.pk for each in recognised.candidates],
            )
        items.append(item)
    return items


def _item(cells: dict[str, str], cited: str, grade: str, board: Board) -> Item:
    """What cannot be understood goes into the notes."""
    rung = (board_in(grade) or board).grade_named(grade)
    try:
        seconds = round(parse_clock(cells.get("seconds", ""))) or None
    except UnusableInput:
        seconds = None
    is_timed = seconds and seconds <= MAX_SECONDS
    unread = ["" if rung else grade, "" if is_timed else cells.get("seconds", ""), cited[500:]]
    return Item(
        composer=cells.get("composer", "")[:200],
        title=cited[:500],
        own_level=whole_level(rung.level) if rung else None,
        own_seconds=seconds if is_timed else None,
        notes="\n".join(filter(None, [cells.get("notes", ""), *unread])),
        role=cells["exam role"] if cells.get("exam role") in Item.Role.values else "",
        is_locked=bool(cells.get("locked")),
    )


def _by_level(items: list[Item]) -> list[tuple[Unit, list[Item]]]:
    def difficulty(item: Item) -> float:
        if item.level is None:
            return float("inf")
        return item.piece.difficulty if item.piece and item.piece.difficulty else item.level

    return [
        (Unit(title="To be placed" if level is None else f"Level {level}"), list(group))
        for level, group in groupby(sorted(items, key=difficulty), lambda item: item.level)
    ]
