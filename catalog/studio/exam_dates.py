"""The date of an exam, as people write it in a list."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from dateutil import parser
from django.utils import timezone
from openpyxl.utils.datetime import WINDOWS_EPOCH

YEARS_AHEAD = 5
_IN_FIGURES = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})(?:[-/.] ?\d{2,4})?(?: .*)?")
_YEAR_FIRST = re.compile(r"\d{4}[-/.]\d|\d{8}$")
_LIKE_A_DATE = re.compile(
    r"(?i)\d[-/.] ?\d\d?[-/.] ?\d|\d/\d|^\d{4}-\d\d$|^20\d{6}$"
    r"|^(?=.*\d).*(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])"
)


class ExamDate(NamedTuple):
    day: date | None
    remark: str = ""


def is_like_a_date(text: str) -> bool:
    return len(text) <= 40 and bool(_LIKE_A_DATE.search(text))


def shows_day_first(texts: Iterable[str]) -> bool | None:
    """Whether the dates of one list put the day before the month, or None if they do not tell."""
    pairs = [(int(one[1]), int(one[2])) for text in texts if (one := _IN_FIGURES.fullmatch(text))]
    shown = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return shown.pop() if len(shown) == 1 else None


def read_exam_date(text: str, *, is_day_first: bool, is_sure: bool) -> ExamDate:
    """Reads a date to come. A past one is left out, since it may be a birthday."""
    today = timezone.localdate()
    try:
        day, remark = _parsed(text, is_day_first, today)
    except (ValueError, OverflowError):
        return ExamDate(None, f"“{text}” is left out: it is not a date.")
    if not today <= day <= date(today.year + YEARS_AHEAD, 12, 31):
        return ExamDate(None, f"“{text}” is left out: it is not in the next {YEARS_AHEAD} years.")
    figures = _IN_FIGURES.fullmatch(text)
    if figures and not is_sure and day.day <= 12 and day.day != day.month:
        remark = f"“{text}” is read with the {'day' if is_day_first else 'month'} first."
    return ExamDate(day, remark)


def _parsed(text: str, is_day_first: bool, today: date) -> tuple[date, str]:
    if re.fullmatch(r"[0-9]{5}(?:\.0+)?", text):  # a cell that has lost its format
        return WINDOWS_EPOCH.date() + timedelta(float(text)), ""
    if not is_like_a_date(text):
        raise ValueError(text)
    bare = re.sub(r"(?i)^exam(?: date| on)?:? ", "", text)
    is_day_first &= not _YEAR_FIRST.match(bare)
    # What differs between two defaults was not written.
    one, other = (
        parser.parse(bare, default=default, dayfirst=is_day_first, ignoretz=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 1, 2))
    )
    if one.year != other.year:
        one = one.replace(year=today.year + ((one.month, one.day) < (today.month, today.day)))
    return one, "" if one.day == other.day else f"“{text}” has no day, so the 1st is taken."
