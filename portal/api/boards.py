from typing import Any

from django.http import Http404, HttpRequest
from ninja import Field, Router, Schema

from catalog.pieces.boards import BOARDS, PUBLIC_BOARDS, Board
from catalog.pieces.conversion import boards_beside, conversion_table

router = Router()


class GradeOut(Schema):
    code: str
    name: str
    levels: list[int] = Field(description="Roughly, on the scale from 0 to 10.")


class BoardOut(Schema):
    key: str
    name: str
    full_name: str
    grades: list[GradeOut]


class Equivalent(Schema):
    grade: str
    is_direct: bool = Field(description="From pieces that both list, or else through the level.")
    spread: str = Field(description="Of the middle four fifths of the pieces.")
    pieces: int


class Converted(Schema):
    grade: str
    level: int
    boards: dict[str, Equivalent]


@router.get("", response=list[BoardOut], summary="The boards and their grades")
def boards(request: HttpRequest) -> list[Board]:
    return list(PUBLIC_BOARDS)


@router.get("/{board}/conversion", response=list[Converted], summary="Its grades in other boards")
def conversion(request: HttpRequest, board: str) -> list[dict[str, Any]]:
    if not (source := BOARDS.get(board.lower())):
        raise Http404
    return [
        {
            "grade": name,
            "level": level,
            "boards": {
                other.key: vars(cell)
                | {"grade": cell.usual.name, "is_direct": cell.usual.is_listed}
                for other, cell in zip(boards_beside(source), cells, strict=True)
            },
        }
        for name, level, cells in conversion_table(source)
    ]
