"""A pasted list or a sheet of pupils as rows, with each cell under its meaning.

Only a name, a grade, a book and an exam date have a meaning. No other column is passed on.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from catalog.naming.identity import words
from catalog.pieces.boards import EXAM_BOARDS, board_in, board_named
from catalog.sheets import signs
from catalog.sheets.grids import SAMPLE, Grid, GridRow, check_sheet_size
from catalog.sheets.text import WHOLE_LINES, decode, grid_of, without_marks
from catalog.sheets.workbooks import grids_of, is_workbook
from catalog.studio.exam_dates import is_like_a_date
from catalog.studio.typed_lines import WEEKDAY, Said, pupils_on
from inference.errors import UnusableInput

_PUPIL = "(?:pupil|student|child|learner)s?(?: s)?"
_HEADINGS = {
    "name": rf"(?:{_PUPIL} |full )?names?|{_PUPIL}|children|name of {_PUPIL}|schuler|eleve|nom",
    "first name": rf"(?:{_PUPIL} )?(?:(?:first|given|christian) ?name|first|forename|vorname)",
    "surname": rf"(?:{_PUPIL} )?(?:(?:last|family|second) ?name|last|surname|nachname)",
    "board": "(?:exam )?board|syllabus",
    "grade": "(?:(?:current|exam|piano|next|board|board and) )?(?:grade|level)|gr|stufe|niveau",
    "book": "(?:(?:method|lesson|current|tutor) )?books?|method",
    "exam": "(?:next )?exam(?:ination)?(?: date| day)?|date of exam|date",
}
_NO_PUPIL = re.compile(r"(?i)\b(?:pupils|students|studio|register|term|totals?|exported)\b|:$")


@dataclass
class Row:
    number: int
    cells: dict[str, str] = field(default_factory=dict)  # by meaning
    others: list[str] = field(default_factory=list)  # under no heading, and perhaps a book
    why_left_out: str = ""


def roster_rows(content: bytes | str) -> list[Row]:
    check_sheet_size(len(content))
    grid = _grid(content)
    rows = [row for row in grid.rows if not row.is_hidden]
    if header := _header(rows):
        return list(_under_headings(rows[rows.index(header) :]))
    if any(sum(bool(_meaning(each)) for each in row.filled) > 1 for row in rows[:SAMPLE]):
        raise UnusableInput("No column is headed “Name” or “Pupil”. Head the pupils’ column so.")
    return [_guessed(number, said) for number, said in pupils_on(rows, grid.separator)]


def _grid(content: bytes | str) -> Grid:
    """The text as a grid, or a workbook's first sheet with a header, or else its first."""
    if isinstance(content, bytes) and is_workbook(content):
        grids = [each for each in grids_of(content) if each.rows and not each.is_hidden]
        return next((each for each in grids if _header(each.rows)), grids[0] if grids else Grid())
    text = without_marks(decode(content)[0] if isinstance(content, bytes) else content)
    return grid_of(text, _separator(text))


def _separator(text: str) -> str:
    """The one that shows a header, or else a tab, or else the one that most lines have."""
    lines = text.splitlines()[:SAMPLE]
    counts = {each: sum(each in line for line in lines) for each in "\t;|,"}
    for each in filter(counts.get, counts):
        if _header(grid_of("\n".join(lines), each).rows):
            return each
    commonest = "\t" if counts["\t"] else max(counts, key=counts.__getitem__)
    return commonest if counts[commonest] else WHOLE_LINES


def _meaning(heading: str) -> str:
    said = " ".join(words(re.sub(r"\(.*\)", "", heading[: signs.LONGEST_SIGN])))
    if (board := board_in(said)) and re.fullmatch(r"\D+ (?:grade|level)", said):
        return f"grade {board.key}"
    return next((name for name, form in _HEADINGS.items() if re.fullmatch(form, said)), "")


def _is_a_header(row: GridRow) -> bool:
    return any(_meaning(each) in ("name", "first name") for each in row.filled)


def _header(rows: list[GridRow]) -> GridRow | None:
    """The widest, since a title such as “Pupils” may stand above it."""
    headers = [row for row in rows[:SAMPLE] if _is_a_header(row)]
    header = max(headers, key=lambda row: len(row.filled), default=None)
    is_a_title = header and len(header.filled) == 1
    return None if is_a_title else header


def _under_headings(rows: list[GridRow]) -> Iterator[Row]:
    meanings: list[str] = []
    for row in rows:
        if len(row.filled) > 1 and _is_a_header(row):
            meanings = [_meaning(each) for each in row.values]
            continue
        cells: dict[str, str] = {}
        for meaning, value in zip(meanings, row.values, strict=False):
            if meaning.startswith("grade ") and value:
                cells.setdefault("board", meaning.removeprefix("grade "))
                meaning = "grade"
            if meaning and value.strip("-–—?") and value.lower() not in ("n/a", "tbc", "none"):
                cells.setdefault(meaning, " ".join(value.split()))
        first = cells.pop("first name", "") or cells.get("name", "")
        surname = cells.pop("surname", "")
        cells["name"] = first if first.endswith(surname) else f"{first} {surname}".strip()
        if not is_like_a_date(cells.get("exam", "")) and _is_a_grade(cells.get("exam", "")):
            cells.setdefault("grade", cells.pop("exam"))
        yield _judged(Row(row.number, cells))


def _guessed(number: int, said: Said) -> Row:
    """Tells the details that stand under no heading by what they hold."""
    found = Row(number, {"name": said.name})
    for value in said.details:
        if board_named(value) in EXAM_BOARDS:
            found.cells.setdefault("board", value)
        elif _is_a_grade(value) or (value.isdecimal() and "board" in found.cells):
            found.cells.setdefault("grade", value)
        elif is_like_a_date(value) and "exam" not in found.cells:
            found.cells["exam"] = value
        else:
            found.others.append(value)
    return _judged(found)


def _is_a_grade(text: str) -> bool:
    """A bare number is none, since it may be an age."""
    return signs.is_a(signs.GRADE, text) and not text[0].isdigit()


def _judged(row: Row) -> Row:
    name = row.cells["name"]
    if not re.search(r"[^\W\d]", name) or signs.has_contact(name):
        row.cells, row.others, row.why_left_out = {"name": ""}, [], "It has no name."
    elif _NO_PUPIL.search(name) or WEEKDAY.fullmatch(name) or _meaning(name) or _is_a_grade(name):
        row.why_left_out = "It looks like a heading."
    return row
