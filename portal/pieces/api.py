from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema
from pydantic import model_validator

from catalog.pieces.browsing import Browse
from catalog.pieces.eras import Era
from catalog.pieces.models import LevelSource, Piece
from catalog.pieces.queries import listed_pieces, slice_of
from catalog.recommendations.after import HOW_MANY, next_after_piece
from catalog.search.query import MAX_QUERY_LENGTH
from inference.levels import HIGHEST_LEVEL

router = Router()

Level = Annotated[float, Field(ge=0, le=HIGHEST_LEVEL)]
Limit = Annotated[int, Field(ge=1, le=10_000)]


class Parameters(Schema):
    @model_validator(mode="wrap")
    @classmethod
    def _as_typed(cls, given: Any, handler: Any) -> Any:
        """An empty parameter is no parameter, and an era is in any letter case."""
        if isinstance(given, dict):
            given = {name: value for name, value in given.items() if value != ""}
            if "era" in given:
                given["era"] = given["era"].capitalize()
        return handler(given)


class Search(Parameters):
    q: str = Field("", max_length=MAX_QUERY_LENGTH, pattern=r"^[^\x00]*$")
    level_min: Level | None = None
    level_max: Level | None = None
    era: Era | None = None
    limit: Limit = 20
    offset: int = Field(0, ge=0, le=10**9)


class Next(Parameters):
    limit: Limit = HOW_MANY


class PieceOut(Schema):
    id: int
    key: str = Field(description="The same on every Gradus site, and never changed.")
    url: str
    composer: str
    title: str
    catalogue: str
    era: Era | Literal[""] = Field(description="Empty where no source states it.")
    level: int = Field(description="From 0 to 10.")
    level_source: LevelSource


class SuggestionOut(PieceOut):
    reason: str


class Found(Schema):
    items: list[PieceOut]
    count: int = Field(description="Of all matches, whatever the limit.")


class Suggested(Schema):
    items: list[SuggestionOut]


@router.get("", response=Found, summary="Search and filter pieces, best match first")
def search(request: HttpRequest, search: Query[Search]) -> dict[str, Any]:
    pieces = Browse(search.q, search.level_min, search.level_max, era=search.era or "").pieces
    page = slice_of(pieces, search.offset, search.offset + search.limit)
    return {"items": [_described(piece) for piece in page], "count": pieces.count()}


@router.get(
    "/{id}/next", response=Suggested, summary="The nearest pieces, from this level to one above"
)
def next_pieces(request: HttpRequest, id: int, wanted: Query[Next]) -> dict[str, Any]:
    suggestions = next_after_piece(get_object_or_404(listed_pieces(), pk=id), wanted.limit)
    return {"items": [_described(each.piece) | {"reason": each.reason} for each in suggestions]}


def _described(piece: Piece) -> dict[str, Any]:
    return vars(piece) | {"url": piece.get_absolute_url(), "composer": piece.composer.name}
