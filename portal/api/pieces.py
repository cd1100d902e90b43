from typing import Any, Self

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from pydantic import create_model, model_validator

from catalog.books.queries import entries_of
from catalog.browsing.browse import Browse
from catalog.browsing.filters import FILTERS, PARAMETERS, GradeName
from catalog.editing.labels import model_labelled
from catalog.editing.techniques import techniques_of
from catalog.pieces.boards import SHOPS
from catalog.pieces.evidence import Weighing
from catalog.pieces.queries import arrangements_by_level, slice_of
from catalog.pieces.scores import imslp_page
from catalog.pieces.siblings import Siblings
from catalog.recommendations.after import HOW_MANY, advice_after_piece
from catalog.search.query import MAX_QUERY_LENGTH
from catalog.search.tunes import arrangements_of
from catalog.syllabuses.places import places_of
from portal.api.schemas import (
    Level,
    Limit,
    Page,
    Parameters,
    PieceOut,
    Suggested,
    TechniqueOut,
    Text,
    described,
    piece_with_id,
    suggested,
)
from portal.api.syllabuses import PlaceOut, described_places

router = Router()


class WordsAndLevels(Page):
    q: Text = Field("", max_length=MAX_QUERY_LENGTH)
    level_min: Level | None = None
    level_max: Level | None = None
    grade_min: GradeName | None = Field(None, examples=["Faber 2A", "rcm:3"])
    grade_max: GradeName | None = None

    @model_validator(mode="after")
    def _of_one_board(self) -> Self:
        if len({end.partition(":")[0] for end in (self.grade_min, self.grade_max) if end}) > 1:
            raise ValueError("grade_min and grade_max must be of one board.")
        return self


_FILTERS: dict[str, Any] = {
    each.name: (each.api_type | None, None) for each in FILTERS if each.api_type
}
Search = create_model("Search", __base__=WordsAndLevels, **_FILTERS)


class Next(Parameters):
    limit: Limit = HOW_MANY


class WordFilterOut(Schema):
    typed: str
    label: str
    parameters: dict[str, str | int | bool] = Field(description="As in the address of `/pieces/`.")
    without: str = Field(description="The search to send in order to remove this filter.")


class FoundBook(Schema):
    key: str
    url: str = Field(alias="get_absolute_url")
    title: str
    series: str
    author: str
    isbn: str


class Arranged(Schema):
    how_many: int
    lowest: int | None = Field(description="Level.")
    highest: int | None


class FoundPiece(PieceOut):
    arranged: Arranged | None = Field(description="Its arrangements in sum, if it has any.")


class Found(Schema):
    items: list[FoundPiece]
    count: int = Field(description="Of all matches, whatever the limit.")
    note: str = Field(description="How the items differ from what was typed. Empty if they do not.")
    suggestion: str = Field(description="Another search that may have been meant, or empty.")
    filters: list[WordFilterOut] = Field(description="The words of `q` that were read as filters.")
    books: list[FoundBook] = Field(description="Those that `q` names.")


class ListingOut(Schema):
    board: str
    grade: str
    source: str


class PlaceInBook(Schema):
    key: str = Field(alias="book.key")
    title: str = Field(alias="book.title")
    page: int | None


class SiblingsOut(Schema):
    size: int = Field(description="How many graded pieces of its collection or work were used.")
    lowest: int
    highest: int


class CombinedOut(Schema):
    level: float
    low: int = Field(description="With `high`, the 80% range.")
    high: int
    from_notes: float | None = Field(alias="evidence.model", description="The model's estimate.")
    shops: list[str] = Field(description="The boards in `listings` whose grades were used.")
    siblings: SiblingsOut | None

    @staticmethod
    def resolve_shops(combined: Weighing) -> list[str]:
        return [shop.key for shop in SHOPS if getattr(combined.evidence, shop.key) is not None]

    @staticmethod
    def resolve_siblings(combined: Weighing) -> Siblings | None:
        return combined.evidence.siblings if combined.evidence.siblings.size else None


class PieceInFull(PieceOut):
    combined_estimate: CombinedOut | None = Field(
        description="If its level is an estimate from several kinds of evidence: what was used."
    )
    tonality: str
    nicknames: list[str]
    collection: str
    parent_id: int | None = Field(description="Its work, or if it is an arrangement, its tune.")
    arranger: str
    arrangements: list[PieceOut] = Field(description="Of this piece, the easiest first.")
    books: list[PlaceInBook]
    imslp_url: str
    model_labelled: list[str] = Field(description="Those of `style` and `mood` that a model gave.")
    technique_details: list[TechniqueOut]
    seconds: float | None
    listings: list[ListingOut] = Field(description="Where it has been listed, in any year.")
    exam_lists: list[PlaceOut] = Field(description="Its places in editions of the syllabuses.")
    takes_repeats: bool | None = Field(description="In that length; null where it is not known.")


@router.get("", response=Found, summary="Search and filter pieces, best match first")
def search(request: HttpRequest, search: Query[Search]) -> dict[str, Any]:  # type: ignore[valid-type]
    wanted: WordsAndLevels = search
    browse = Browse(wanted.q, **wanted.model_dump(include=set(PARAMETERS)))
    pieces, asked = browse.pieces, browse.asked
    page = slice_of(pieces, wanted.rows.start, wanted.rows.stop)
    is_all = not wanted.rows.start and len(page) < wanted.rows.stop
    count, arranged = len(page) if is_all else pieces.count(), arrangements_of(page)
    return {
        "items": [described(piece) | {"arranged": arranged.get(piece.pk)} for piece in page],
        "count": count,
        "note": asked.note if count else "",
        "suggestion": asked.search.suggestion if asked.search else "",
        "filters": asked.filters,
        "books": browse.books,
    }


@router.get("/{id}", response=PieceInFull, summary="One piece, with its board grades")
def piece(request: HttpRequest, id: int) -> dict[str, Any]:
    found = piece_with_id(id, request)
    return described(found) | {
        "combined_estimate": found.combined_estimate,
        "listings": found.listings.all(),
        "exam_lists": described_places(places_of([found])[found.pk]),
        "arrangements": [described(each) for each in arrangements_by_level(found)],
        "books": entries_of(found),
        "imslp_url": imslp_page(found),
        "model_labelled": model_labelled(found),
        "technique_details": techniques_of(found),
    }


@router.get(
    "/{id}/next", response=Suggested, summary="Kindred pieces, from this level to one above"
)
def next_pieces(request: HttpRequest, id: int, wanted: Query[Next]) -> dict[str, Any]:
    return suggested(advice_after_piece(piece_with_id(id), wanted.limit))
