"""What each line of a teacher's list says, and which piece it means."""

import re

from catalog.curricula.models import Item
from catalog.imports.placing import CatalogueLibrarian
from catalog.imports.recognising import Recognised, recognise_line
from catalog.pieces.boards import OWN_LIST, Board, board_in
from catalog.pieces.identity import slug
from catalog.pieces.models import Piece
from catalog.pieces.queries import pieces_by_key
from catalog.sheets.columns import cited_in
from catalog.sheets.reading import Line
from inference.errors import UnusableInput
from inference.excerpt import parse_clock
from inference.levels import whole_level
from inference.limits import MAX_SECONDS

_TIMED = ("seconds", "length")
BULLET = re.compile(r"^\s*(?:\d{1,3}[.)]\s+|[-*•–]\s*)")
_GRADE_AT_END = re.compile(
    r"(?i)[\s,;(–-]+((?:(?:abrsm|trinity|rcm|ameb) )?(?:grade|level|gr\.?) ?\d+)\)?$"
)
ANOTHER_VERSION = 3  # levels from the catalogue's: the teacher may mean an arrangement


def items_from(lines: list[Line], board: Board | None, is_ours: bool) -> list[Item | None]:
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
    if (
        piece
        and piece.level is not None
        and own is not None
        and abs(piece.level - own) >= ANOTHER_VERSION
    ):
        found = Recognised(candidates=(piece,))
    item.piece = found.piece
    doubtful = () if found.piece else dict.fromkeys(filter(None, [*found.candidates, was]))
    item.candidates = [each.pk for each in doubtful]


def _item(line: Line, board: Board | None) -> Item:
    """What cannot be understood goes into the notes."""
    cells = line.cells
    cited, grade = cited_in(cells) if cells.get("title") else line.text, cells.get("level", "")
    if not cells and (found := _GRADE_AT_END.search(cited := BULLET.sub("", cited))):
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
