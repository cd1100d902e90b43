"""The pupils on lines that have no header, each as a name and what else is said of them.

A name ends where a detail begins, so that no age, birthday or telephone number is kept in it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from catalog.pieces.boards import EXAM_BOARDS, board_named
from catalog.sheets import signs
from catalog.sheets.grids import GridRow
from inference.errors import UnusableInput

_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tues?|wed|thur?s?|fri"
_CLOCK = r"\d\d?(?:[:.]\d\d(?: ?[ap]m)?| ?[ap]m)"
WEEKDAY = re.compile(f"(?i){_WEEKDAY}")
_LEAD = re.compile(  # a bullet or the row's number, and the day and the time of the lesson
    r"(?i)(?:(?:\d{1,3}(?:[.)](?!\d)|(?=\s)(?! [ap]m\b))|[-*•–·])\s*)?"
    rf"(?P<day>(?:{_WEEKDAY}|mon|sat|sun)(?:\s+(?={_CLOCK})|:\s*| [-–—] )|(?:{_WEEKDAY})\t)?"
    rf"(?:(?:(?:{_CLOCK}|\d\d?) ?[-–] ?)?{_CLOCK}\b[-–—:\s]*)?"
)
_CONTACT = re.compile(
    r"(?i)(?:\b(?:mum|mom|dad|mother|father|parent|tel|phone|mobile|e-?mail)\b\W{0,3})?"
    r"(?:\S+@\S+|(?<![\w/.-])\+?\(?(?:\d[ ()-]{0,2}){9,}(?![\w/]))"
)
_DETAIL = re.compile(
    rf"(?i)\b(?:{signs.METHOD_LEVEL}|(?:{signs.BOARD}) (?:grade|level|gr|prep\w*|initial|\d+)"
    r"|(?:\d+\w\w )?(?:grade|level)|gr?\.? ?\d+|prep test|exam|beginner|intermediate|advanced|adult"
    r"|(?:aged?|born|dob):? \d+|\d+ ?(?:years?|yrs?|yo)|\d+[-/.]\d+)\b"
)
_APART = re.compile(r"(?i) [-–—] |: | ?[()]| (?=exam\b)| working (?:towards|on|for) ")
_ASIDE = re.compile(r"[^()]+ \([^\d()]+\)")  # as in “Mia (Tuesday)”
_NO_NAME = re.compile(r"(?i)\d|\b(?:piano|book|lessons?|scales|theory|child|teen|in [a-g])\b")
_AND = re.compile(r"(?:^| )and ")


@dataclass
class Said:
    """What one cell says, or all the cells about one pupil."""

    name: str
    details: list[str]

    @property
    def is_of_a_person(self) -> bool:
        is_other = board_named(self.name) in EXAM_BOARDS or WEEKDAY.fullmatch(self.name)
        return 0 < self.words <= 4 and not (is_other or _NO_NAME.search(self.name))

    @property
    def words(self) -> int:
        return len(self.name.split())


@dataclass
class _Line:
    row: GridRow
    texts: list[str]
    is_a_days_list: bool

    @cached_property
    def cells(self) -> list[Said]:
        return [_said(each) for each in self.texts or [""]]

    @property
    def has_a_parted_name(self) -> bool:
        """As “Li, Tom” has."""
        return bool(self.second and self.cells[0].words == self.second.words == 1)

    @property
    def second(self) -> Said | None:
        """The next cell, if it may hold the rest of the first one's name."""
        first, second, *_ = *self.cells, Said("", [])
        is_in_small_letters = second.name.islower() and not first.name.islower()
        is_apart = first.details or is_in_small_letters
        return second if second.is_of_a_person and not is_apart else None


def pupils_on(rows: list[GridRow], separator: str) -> Iterator[tuple[int, Said]]:
    """Each with the number of their row. Where a row names nobody, the name is empty."""
    lines = [_line(row) for row in rows]
    is_typed = separator in (",", ";")
    has_columns = len(lines) > 1 and len({len(line.cells) for line in lines}) == 1
    are_names_parted = 2 * sum(line.has_a_parted_name for line in lines) >= len(lines)
    for line in lines:
        if several := is_typed and _several(line, has_columns):
            if line.row.remark:
                raise UnusableInput(f"Row {line.row.number} is too long. Give each pupil a line.")
            yield from ((line.row.number, each) for each in several)
        else:
            yield line.row.number, _one(line, separator, are_names_parted)


def _line(row: GridRow) -> _Line:
    text = "\t".join(" ".join(each.split())[: signs.LONGEST_SIGN] for each in row.filled)
    lead = _LEAD.match(text)
    assert lead  # all its parts are optional
    cells = (_CONTACT.sub("", each).strip(" -–—") for each in text[lead.end() :].split("\t"))
    return _Line(row, [each for each in cells if each], bool(lead["day"]))


def _said(cell: str) -> Said:
    if _ASIDE.fullmatch(cell) and not _DETAIL.search(cell):
        return Said(cell, [])
    name, *details = _parts(cell) or [""]
    if detail := _DETAIL.search(name):
        name, details = name[: detail.start()], [name[detail.start() :], *details]
    return Said(name.strip(" ,"), details)


def _parts(text: str) -> list[str]:
    return [each.strip() for each in _APART.split(text) if each.strip()]


def _several(line: _Line, has_columns: bool) -> list[Said]:
    """The pupils of a line such as “Mia, Tom and Ada”. Nothing if it is about one pupil."""
    *cells, last = line.cells
    one, *others = _AND.split(last.name, 1)
    if is_joined := bool(cells and others):
        cells += [Said(one, [])] if one else []
        last = Said(others[0], last.details)
    cells.append(last)
    if len(cells) < 2 or not all(each.is_of_a_person for each in cells):
        return []
    if len({each.name.islower() for each in cells}) > 1:
        return []
    is_sure = line.is_a_days_list or is_joined or sum(bool(each.details) for each in cells) > 1
    is_likely = len(cells) > 2 or all(each.words > 1 for each in cells)
    return cells if is_sure or (is_likely and not has_columns) else []


def _one(line: _Line, separator: str, are_names_parted: bool) -> Said:
    """Where most names stand in two cells, so may one of several words."""
    first, rest = line.cells[0], line.texts[1:]
    name, details = first.name, first.details
    if (second := line.second) and (line.has_a_parted_name or are_names_parted):
        name, details = f"{name}{', ' if separator == ',' else ' '}{second.name}", second.details
        del rest[0]
    return Said(name, [*details, *(part for text in rest for part in _parts(text))])
