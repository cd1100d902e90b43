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
from catalog.imports.recognising import Recognised, recognise_line
from catalog.pieces.boards import OWN_LIST, Board, board_in
from catalog.pieces.export import Cells
from catalog.pieces.identity import slug
from catalog.pieces.models import Piece
from catalog.pieces.queries import pieces_by_key
from catalog.sheets.columns import PIECE_COLUMNS, cited_in
from catalog.sheets.reading import Line, read_sheet
from inference.errors import UnusableInput
from inference.excerpt import parse_clock
from inference.levels import whole_level
from inference.limits import MAX_SECONDS

_COLUMNS = PIECE_COLUMNS | {
    "unit": ("unit", "term", "week", "weeks", "section", "lesson"),
    "notes": ("notes", "note", "comments", "comment", "remarks"),
    "seconds": ("timed seconds", "seconds"),
    "length": ("length", "duration", "time", "minutes"),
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
_TIMED = ("seconds", "length")
_BULLET = re.compile(r"^\s*(?:\d{1,3}[.)]\s+|[-*•–]\s*)")
_GRADE_AT_END = re.compile(
    r"(?i)[\s,;(–-]+((?:(?:abrsm|trinity|rcm|ameb) )?(?:grade|level|gr\.?) ?\d+)\)?$"
)
ANOTHER_VERSION = 3  # levels from the catalogue's: the teacher may mean an arrangement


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
        owner, title, read_sheet(content, _COLUMNS, ["title"], leniently=True), board
    )


def curriculum_from_text(owner: User, title: str, text: str, board: Board | None) -> Curriculum:
    """A piece a line. Cells that were copied from a spreadsheet are read as one."""
    rows = [_BULLET.sub("", row) for row in text.splitlines() if row.strip()]
    if any("\t" in row.strip() for row in rows) or (rows and all(";" in row for row in rows)):
        return curriculum_from_sheet(owner, title, text.encode(), board)
    lines = [Line("", {}, row.strip()) for row in rows]
    return _from_lines(owner, title, [line for line in lines if line.text], board)


def _from_lines(owner: User, title: str, lines: list[Line], board: Board | None) -> Curriculum:
    if not lines:
        raise UnusableInput("The list has no pieces.")
    is_ours = "unit number" in lines[0].cells
    check_size(sum(not is_ours or bool(line.cells.get("title", line.text)) for line in lines))
    items = _items(lines, board, is_ours)
    if not any(line.cells.get("unit") for line in lines):
        return create_curriculum(owner, title, _by_level([item for item in items if item]))
    return create_curriculum(owner, units=_by_unit(lines, items), **_about(lines, title))


def _by_unit(lines: list[Line], items: list[Item | None]) -> list[tuple[Unit, list[Item]]]:
    """A unit is often written only once. An export numbers them, since two may share a title."""
    units: dict[str, tuple[Unit, list[Item]]] = {}
    keys: dict[str, str] = {}  # by title
    key = ""
    for line, item in zip(lines, items, strict=True):
        title = line.cells.get("unit", "")[:200]
        titled = keys.get(title.casefold(), title)
        key = f"#{number}" if (number := line.cells.get("unit number")) else titled or key
        if title:
            keys.setdefault(title.casefold(), key)
        unit = Unit(title=title or "Pieces", notes=line.cells.get("unit notes", ""))
        units.setdefault(key, (unit, []))[1].extend(filter(None, [item]))
    return list(units.values())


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
        if cells and not cells["title"] and (is_ours or line.text == cells.get("unit")):
            items.append(None)
            continue
        named = board_in(line.headings.get("level", ""))
        items.append(item := _item(line, OWN_LIST if "piece key" in cells else named or board))
        is_in_own_words = cells.get("unit number") and not cells.get("piece key")
        piece = keyed.get(cells.get("piece key", ""))
        if piece and slug(piece.title) == slug(cells["title"]):
            item.piece = piece
        elif not is_in_own_words:
            _match(item, recognise_line(librarian, item.composer, item.title), piece)
    return items


def _match(item: Item, found: Recognised, was: Piece | None) -> None:
    """`was` is the piece that the row named before someone retyped its title."""
    piece, own = found.piece, None if was else item.own_level
    is_graded = piece and piece.level is not None and own is not None
    if piece and is_graded and abs((piece.level or 0) - (own or 0)) >= ANOTHER_VERSION:
        found = Recognised(candidates=(piece,))
    item.piece = found.piece
    doubtful = () if found.piece else dict.fromkeys(filter(None, [*found.candidates, was]))
    item.candidates = [each.pk for each in doubtful]


def _item(line: Line, board: Board | None) -> Item:
    """What cannot be understood goes into the notes."""
    cells = line.cells
    cited, grade = cited_in(cells) if cells.get("title") else line.text, cells.get("level", "")
    if not cells and (found := _GRADE_AT_END.search(cited := _BULLET.sub("", cited))):
        cited, grade = cited[: found.start()], found[1]
    rung, seconds = (board_in(grade) or board or OWN_LIST).grade_named(grade), _seconds(line)
    unread = ["" if rung else grade, cited[500:]]
    unread += [f"{line.headings[n]}: {cells[n]}" for n in _TIMED if cells.get(n) and not seconds]
    unread += line.others if cells.get("title") and not cells.get("piece key") else []
    return Item(
        composer=cells.get("composer", "")[:200],
        title=cited[:500],
        own_level=whole_level(rung.level) if rung else None,
        own_seconds=seconds,
        notes="\n".join(filter(None, [cells.get("notes", ""), *unread])),
        role=cells["exam role"] if cells.get("exam role") in Item.Role.values else "",
        is_locked=bool(cells.get("locked")),
    )


def _seconds(line: Line) -> int | None:
    """A bare number is minutes or seconds only where it, or its heading, says so."""
    length, seconds = line.cells.get("length", ""), line.cells.get("seconds", "")
    minutes = re.fullmatch(r"(?i)(\d{1,2}(?:[.,]5)?) ?(min\w*)?", length)
    if minutes and (minutes[2] or "min" in line.headings["length"].lower()):
        seconds = str(round(60 * float(minutes[1].replace(",", "."))))
    try:
        found = round(parse_clock(length if ":" in length else seconds))
    except UnusableInput:
        return None
    return found if 0 < found <= MAX_SECONDS else None


def _by_level(items: list[Item]) -> list[tuple[Unit, list[Item]]]:
    def difficulty(item: Item) -> float:
        if item.level is None:
            return float("inf")
        return item.piece.difficulty if item.piece and item.piece.difficulty else item.level

    return [
        (Unit(title="To be placed" if level is None else f"Level {level}"), list(group))
        for level, group in groupby(sorted(items, key=difficulty), lambda item: item.level)
    ]
