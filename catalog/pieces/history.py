"""A change, in words."""

from collections.abc import Iterator
from typing import Any

from catalog.pieces.boards import BOARDS
from catalog.pieces.changes import SETS, Changes, difference
from catalog.pieces.models import Composer, Piece
from catalog.recordings.models import Recording

_NAMES = {
    "decided_level": "Level",
    "published_level": "Piano Syllabus’s level",
    "tonality": "Key",
    "catalogue": "Catalogue number",
    "parent": "Part of",
    "stated_seconds": "Length in seconds",
}


def describe(changes: Changes, level_then: int | None = None) -> list[str]:
    if changes.get("composer", [0])[0] is None:
        return ["Added to the catalogue."]
    return [
        line
        for aspect, (before, after) in changes.items()
        for line in _lines(aspect, before, after, level_then)
    ]


def _lines(aspect: str, before: Any, after: Any, level_then: int | None) -> Iterator[str]:
    if aspect in SETS:
        gone, new = difference(before, after)
        yield from (f"Remove {_row(aspect, row)}." for row in gone)
        yield from (f"Add {_row(aspect, row)}." for row in new)
    elif aspect == "merged":
        other = _value("parent", after or before)
        yield f"Merge {other} into this entry." if after else f"Separate from {other}."
    elif aspect == "is_proposal":
        yield "Take it out of the lists." if after else "Accept it into the catalogue."
    elif aspect == "decided_level" and after is None:
        yield f"Withdraw the decided level, {before}."
    else:
        name = _NAMES.get(aspect, aspect.replace("_", " ").capitalize())
        before = level_then if aspect == "decided_level" and before is None else before
        was = "" if before in (None, "", []) else f"{_value(aspect, before)} → "
        yield f"{name}: {was}{_value(aspect, after)}."


def _row(aspect: str, row: list[str]) -> str:
    if aspect == "listings":
        board = BOARDS[row[0]]
        return f"{board} {board.by_code[row[1]].name} (source: {row[2]})"
    if aspect == "videos":
        return f"the video https://youtu.be/{row[0]}"
    public = Recording.objects.exclude(piece=None, unlinked_from=None)
    if not (recording := public.filter(pk=row[0]).first()):
        return "a recording"
    return f"the recording {recording.url or f'uploaded on {recording.created:%-d %B %Y at %H:%M}'}"


def _value(aspect: str, value: Any) -> str:
    if value in (None, "", []):
        return "none"
    if aspect == "composer":
        return str(Composer.objects.filter(pk=value).first())
    if aspect == "parent":
        piece = Piece.objects.filter(pk=value).first()
        return f"{piece.composer.surname}, {piece}" if piece else "a piece that is gone"
    return ", ".join(value) if isinstance(value, list) else str(value)
