"""Reading a CSV or Excel sheet, whatever stands above its header or between its rows."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice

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

Columns = Mapping[str, Collection[str]]  # for each column, the headings that mean it
Grid = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Line:
    place: str
    cells: dict[str, str]  # of the columns that the sheet has
    text: str  # all of the row


def read_sheet(
    content: bytes, columns: Columns, needed: Collection[str], or_no_header: bool = False
) -> list[Line]:
    """The rows under the header, from every sheet of a workbook that has one.

    With `or_no_header`, a file without one gives its rows as text alone.
    """
    check_sheet_size(len(content))
    meanings = {slug(heading): name for name, headings in columns.items() for heading in headings}
    is_workbook = zipfile.is_zipfile(io.BytesIO(content))
    lines: list[Line] = []
    has_header = False
    try:
        for label, grid in _worksheets(content) if is_workbook else _readings(content):
            if header := _header(grid, meanings, needed):
                has_header = True
                lines += islice(_lines(label, grid, header, meanings), MAX_ROWS + 1 - len(lines))
                if not is_workbook:
                    break
        if or_no_header and not has_header:
            label, grid = next(_worksheets(content) if is_workbook else _readings(content))
            lines, has_header = list(islice(_lines(label, grid, {}, meanings), MAX_ROWS + 1)), True
    except csv.Error as error:
        raise UnusableInput(f"The file cannot be read as CSV: {error}.") from error
    except _DAMAGE as error:
        raise UnusableInput("The workbook is damaged. Save it again, or as CSV.") from error
    if len(lines) > MAX_ROWS:
        raise UnusableInput(f"The sheet has too many rows: the limit is {MAX_ROWS:,}.")
    if not has_header:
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
        rows = sheet.iter_rows(max_row=EXCEL_ROWS, max_col=MAX_COLUMNS, values_only=True)
        label = f"{sheet.title}, row" if len(book.worksheets) > 1 else "row"
        yield label, enumerate(([_as_text(cell) for cell in row] for row in rows), 1)


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, date | time | timedelta):
        return str(cell).removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)


def _header(grid: Grid, meanings: dict[str, str], needed: Collection[str]) -> dict[str, int]:
    """Each column's position. Where two headings mean one column, the usual heading wins."""
    filled = (row for _, row in grid if any(cell.strip() for cell in row))
    for row in islice(filled, ROWS_ABOVE_HEADER):
        positions = {slug(cell): index for index, cell in reversed(list(enumerate(row)))}
        header = {
            meanings[name]: positions[name] for name in reversed(meanings) if name in positions
        }
        if header.keys() >= set(needed):
            return header
    return {}


def _lines(
    label: str, grid: Grid, header: dict[str, int], meanings: dict[str, str]
) -> Iterator[Line]:
    for number, row in grid:
        cells = {
            name: row[index].strip() if index < len(row) else "" for name, index in header.items()
        }
        is_header_again = all(meanings.get(slug(text)) == name for name, text in cells.items())
        text = " ".join(filter(None, map(str.strip, row)))
        if text and not (header and is_header_again):
            yield Line(f"{label} {number}", cells, text)
