"""The headings under which people keep their lists of pieces."""

import re

PIECE_COLUMNS = {
    "title": (
        *("title", "piece", "work", "piece title", "title of piece", "piece name", "name of piece"),
        *("song title", "song name"),
        *("pieces", "song", "repertoire", "composition", "titel", "stück", "titre", "name"),
    ),
    "composer": (
        "composer",
        "composer name",
        "composers",
        "by",
        "author",
        "komponist",
        "compositeur",
    ),
    "catalogue": (
        "catalogue",
        "catalog",
        "catalogue number",
        "catalog number",
        "cat no",
        "opus",
        "op",
    ),
    "movement": ("movement", "mvt"),
    "level": ("level", "grade", "difficulty", "grade level", "gr", "stufe"),
    "piece key": ("gradus key",),
}


def cited_in(cells: dict[str, str]) -> str:
    """A row's title with its number and movement, which may stand bare in their own columns."""
    number, movement = cells.get("catalogue", ""), cells.get("movement", "")
    number = f"Op. {number}" if number[:1].isdigit() else number
    movement = f"mvt {movement}" if re.match(r"\d+\b|[IV]+\b", movement) else movement
    return ", ".join(filter(None, (cells["title"], number, movement)))
