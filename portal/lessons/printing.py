"""The largest type in which a week prints on one page. `week.css` has a class for each size."""

from math import ceil

from catalog.lessons.models import LessonEntry, Outcome
from portal.lessons.access import Home

SIZES = (16, 12, 10, 8, 7, 6)  # points
SMALLEST_ROOMY = 12  # anything smaller is set in two columns, with no days to tick
WIDTH, HEIGHT, GUTTER = 510, 706, 17  # points that both A4 and US Letter leave within the margins
# In ems, and generous, since the typeface is the reader's own.
LETTER, LINE, TITLE, HEADING, BETWEEN, DAYS = 0.52, 1.2, 1.15, 6, 0.8, 2.2


def type_size(home: Home, bylines: dict[LessonEntry, str]) -> int:
    return next((size for size in SIZES if _height(home, bylines, size) <= HEIGHT), SIZES[-1])


def _height(home: Home, bylines: dict[LessonEntry, str], size: int) -> float:
    is_roomy = size >= SMALLEST_ROOMY
    column = (WIDTH if is_roomy else (WIDTH - GUTTER) / 2) / size
    entries = [_entry_height(entry, bylines[entry], column) for entry in home.entries()]
    if is_roomy:
        listed = sum(entries) + DAYS * len(entries)
    else:  # no entry is split, so one column may be longer than the other by the longest
        listed = (sum(entries) + max(entries, default=0)) / 2
    learned = " and ".join(str(entry.work) for entry in home.entries(Outcome.LEARNED))
    above = (home.lesson.note if home.lesson else "", learned and f"You have learned {learned}")
    return size * (HEADING + sum(_text_height(text, WIDTH / size) for text in above) + listed)


def _entry_height(entry: LessonEntry, byline: str, width: float) -> float:
    title = f"{entry.work.piece.name if entry.work.piece else entry.work} {byline}"
    said = (" · ".join(entry.directions), entry.note)
    below = sum(_text_height(text, width) for text in said)
    return TITLE * _text_height(title, width / TITLE) + below + BETWEEN


def _text_height(text: str, width: float) -> float:
    return LINE * sum(ceil(len(line) * LETTER / width) or 1 for line in text.splitlines())
