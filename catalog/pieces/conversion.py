"""Reading a level in one board's grades, and one board's grades in another's."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count

from catalog.pieces.boards import BOARDS, PUBLIC_BOARDS, Board, Grade
from catalog.pieces.models import LISTED, Piece
from inference.levels import LEVELS

FEWEST_PIECES = 6  # below this, a cell of the table is converted through the level


@dataclass(frozen=True)
class Reading:
    short: str
    name: str
    is_listed: bool = False  # or else it is converted, and only approximate


def grades_on(board: Board, grades: list[str]) -> list[Grade]:
    """`grades` are a piece's own, as in `Piece.grades`."""
    if board.key not in grades:
        return []
    return [grade for grade in board.grades if f"{board.key}:{grade.code}" in grades]


def listings_of(piece: Piece) -> list[tuple[Board, list[Grade]]]:
    return [
        (board, grades) for board in BOARDS.values() if (grades := grades_on(board, piece.grades))
    ]


def read_in(board: Board, level: int, grades: list[str] | None = None) -> Reading:
    listed = grades_on(board, grades or [])
    if found := listed or board.grades_at(level):
        return _span(found[0], found[-1], bool(listed))
    if level < board.grades[0].level:
        return Reading(f"<{board.grades[0].short}", f"below {board.grades[0].name}")
    return Reading(f">{board.grades[-1].short}", f"above {board.grades[-1].name}")


@dataclass(frozen=True)
class Cell:
    usual: Reading
    spread: str = ""  # of the middle four fifths of the pieces
    pieces: int = 0


def conversion_table(source: Board | None) -> list[tuple[str, int, list[Cell]]]:
    """For each grade of `source`, or else each published level: its name, level and cells."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    listed = Piece.objects.filter(LISTED).exclude(grades=[])
    for level, grades, pieces in listed.values_list("published_level", "grades").annotate(
        pieces=Count("*")
    ):
        codes = [grade.split(":") for grade in grades if ":" in grade]
        for row in [
            f"level {level}",
            *(code for key, code in codes if source and key == source.key),
        ]:
            for board, code in codes:
                counts[row, board][code] += pieces
    if source:
        rungs = [
            (grade.code, grade.name, grade.levels[len(grade.levels) // 2]) for grade in source.steps
        ]
    else:
        rungs = [(f"level {level}", f"Level {level}", level) for level in LEVELS]
    return [
        (
            name,
            level,
            [
                _cell(board, level, counts[code, board.key], counts[f"level {level}", board.key])
                for board in boards_beside(source)
            ],
        )
        for code, name, level in rungs
    ]


def boards_beside(source: Board | None) -> list[Board]:
    return [board for board in PUBLIC_BOARDS if board != source]


def grade_with_board(value: str) -> tuple[Board, Grade]:
    """From `rcm:8`."""
    key, _, code = value.partition(":")
    return BOARDS[key], BOARDS[key].by_code[code]


def _cell(board: Board, level: int, on_both: Counter[str], at_the_level: Counter[str]) -> Cell:
    is_direct = on_both.total() >= FEWEST_PIECES
    codes = on_both if is_direct else at_the_level
    grades = [grade for grade in board.grades for _ in range(codes[grade.code])]
    if len(grades) < FEWEST_PIECES:
        return Cell(read_in(board, level))
    low, usual, high = (grades[round(share * (len(grades) - 1))] for share in (0.1, 0.5, 0.9))
    return Cell(
        _span(usual, usual, is_direct),
        low.short if low == high else f"{low.short}–{high.short}",
        len(grades),
    )


def _span(first: Grade, last: Grade, is_listed: bool) -> Reading:
    if first == last:
        return Reading(first.short, first.name, is_listed)
    stem = first.name.removesuffix(first.short)
    name = f"{first.name} to {last.name.removeprefix(stem) if stem != first.name else last.name}"
    short = first.short.split()[0] if " " in first.short else f"{first.short}–{last.short}"
    return Reading(short if len(short) <= 5 else f"{first.short}+", name, is_listed)
