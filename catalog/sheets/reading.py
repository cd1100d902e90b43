"""Reading a CSV or Excel sheet, whatever stands above its header or between its rows."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import islice, tee
from typing import Any

import charset_normalizer
import openpyxl

from catalog.pieces.identity import slug
from inference.errors import UnusableInput
from inference.limits import MAX_UNPACKED_BYTES, MEGABYTE

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 20 * MEGABYTE, 50_000, 100
ROWS_ABOVE_HEADER = 30
EXCEL_ROWS = 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]  # what spreadsheets save
_GUARDED = re.compile(r"^'(?=\s*['=+@-])")  # see `writing.py`
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError)
_VAGUE = ("name", "by", "op", "gr")  # headings that any other of their column beats

Columns = Mapping[str, Collection[str]]  # for each column, the headings that mean it
Grid = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Line:
    place: str
    cells: dict[str, str]  # of the columns that the sheet has
    text: str  # all of the row
    headings: dict[str, str] = field(default_factory=dict)  # of `cells`, as they are written
    others: list[str] = field(default_factory=list)  # what other columns hold, with their headings


@dataclass(frozen=True)
class _Header:
    positions: dict[str, int]
    row: list[str]


def read_sheet(
    content: bytes, columns: Columns, needed: Collection[str], leniently: bool = False
) -> list[Line]:
    """The rows under the header, from every sheet of a workbook that has one.

    Read `leniently`, a heading may have further words, and a sheet without a header gives its
    rows as text alone.
    """
    check_sheet_size(len(content))
    meanings = {slug(heading): name for name, headings in columns.items() for heading in headings}
    is_workbook = zipfile.is_zipfile(io.BytesIO(content))
    lines: list[Line] = []
    has_header = False
    try:
        for label, grid in _worksheets(content) if is_workbook else _readings(content):
            grid, from_the_top = tee(grid)
            if header := _header(grid, meanings, needed, leniently):
                del from_the_top  # or it would hold every row
            elif leniently and is_workbook:
                grid, header = from_the_top, _Header({}, [])
            else:
                continue
            has_header = True
            lines += islice(_lines(label, grid, header, meanings), MAX_ROWS + 1 - len(lines))
            if not is_workbook:
                break
        if leniently and not has_header and not is_workbook:
            label, grid = next(_readings(content))
            lines = list(islice(_lines(label, grid, _Header({}, []), meanings), MAX_ROWS + 1))
    except csv.Error as error:
        raise UnusableInput(f"The file cannot be read as CSV: {error}.") from error
    except _DAMAGE as error:
        raise UnusableInput("The workbook is damaged. Save it again, or as CSV.") from error
    if len(lines) > MAX_ROWS:
        raise UnusableInput(f"The sheet has too many rows: the limit is {MAX_ROWS:,}.")
    if not (has_header or leniently):
        names = " and ".join(f"“{name.capitalize()}”" for name in needed)
        raise UnusableInput(f"The sheet needs a header row that names {names}.")
    return lines


def check_sheet_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UnusableInput(f"The sheet is too large: the limit is {MAX_BYTES // MEGABYTE} MB.")


def _readings(content: bytes) -> Iterator[tuple[str, Grid]]:
    """The text under each separator. The one that shows a header is the right one."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnusableInput("This is an old or locked Excel file. Save it as .xlsx or CSV.")
    text = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise UnusableInput("This is neither a CSV file nor an Excel workbook.")
    beginning = str(text)[:4000]
    for separator in sorted(",;\t|", key=beginning.count, reverse=True):
        rows = csv.reader(
            io.StringIO(str(text), newline=None),
            delimiter=separator,
            skipinitialspace=separator != "\t",
        )
        yield "row", enumerate(([_GUARDED.sub("", cell) for cell in row] for row in rows), 1)


def _worksheets(content: bytes) -> Iterator[tuple[str, Grid]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UnusableInput(
                f"The workbook unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB, the limit."
            )
    try:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except (KeyError, OSError, ValueError) as error:
        raise UnusableInput("This is not an Excel workbook. Save it as .xlsx or CSV.") from error
    for sheet in book.worksheets:
        rows = sheet.iter_rows(max_row=EXCEL_ROWS, max_col=MAX_COLUMNS)
        label = f"{sheet.title}, row" if len(book.worksheets) > 1 else "row"
        yield label, enumerate(([_as_text(cell) for cell in row] for row in rows), 1)


def _as_text(cell: Any) -> str:
    """Excel takes a typed 2:30 for hours and minutes, and it is read back as it was typed."""
    if (value := cell.value) is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, time) and "s" not in cell.number_format.lower():
        return f"{value.hour}:{value.minute:02}"
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _header(
    grid: Grid, meanings: dict[str, str], needed: Collection[str], leniently: bool
) -> _Header | None:
    """Where two headings mean one column, the usual heading wins."""
    filled = (row for _, row in grid if any(cell.strip() for cell in row))
    for row in islice(filled, ROWS_ABOVE_HEADER):
        found = {slug(cell): index for index, cell in reversed(list(enumerate(row)))}
        exact = [(name, found[name]) for name in meanings if name in found]
        loose = _loose_headings(found, meanings) if leniently and exact else []
        best_first = sorted(exact + loose, key=lambda each: each[0] in _VAGUE)
        positions = {meanings[name]: index for name, index in reversed(best_first)}
        if positions.keys() >= set(needed):
            return _Header(positions, row)
    return None


def _loose_headings(found: dict[str, int], meanings: dict[str, str]) -> list[tuple[str, int]]:
    """“Teacher notes” or “Piece / study”: a few words that end, or else begin, with a known one."""
    loose = []
    for heading, index in found.items():
        parts = heading.split("-")
        known = [word for word in (parts[-1], parts[0]) if word in meanings and word not in _VAGUE]
        if known and heading not in meanings and len(parts) <= 3 and "".join(parts).isalpha():
            loose.append((known[0], index))
    return loose


def _lines(label: str, grid: Grid, header: _Header, meanings: dict[str, str]) -> Iterator[Line]:
    headings = {name: header.row[index].strip() for name, index in header.positions.items()}
    for number, row in grid:
        if not (text := " ".join(filter(None, map(str.strip, row)))):
            continue
        left = dict(enumerate(map(str.strip, row)))
        cells = {name: left.pop(index, "") for name, index in header.positions.items()}
        is_header_again = all(
            meanings.get(slug(cell)) == name or cell == headings[name]
            for name, cell in cells.items()
        )
        others = [
            ": ".join(filter(None, [*map(str.strip, header.row[index : index + 1]), cell]))
            for index, cell in left.items()
            if cell and cells
        ]
        if not (cells and is_header_again):
            yield Line(f"{label} {number}", cells, text, headings, others)
