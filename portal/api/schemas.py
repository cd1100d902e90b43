"""What several parts of the API take and give."""

from typing import Annotated, Any, Literal

from django.db.models import TextChoices
from django.http import Http404, HttpRequest
from ninja import Field, Schema
from pydantic import StringConstraints, WithJsonSchema, model_validator

from catalog.analyses.techniques import Mark, Source
from catalog.naming.styles import Mood, Style
from catalog.pieces.models import LevelSource, Piece, Sound
from catalog.pieces.queries import pieces_with_ids
from catalog.recommendations.choosing import Advice, Suggestion
from inference.eras import Era
from inference.levels import HIGHEST_LEVEL
from inference.techniques.findings import Technique
from portal.pieces.views import may_see

Id = Annotated[int, Field(ge=1, lt=2**63)]
Level = Annotated[float, Field(ge=0, le=HIGHEST_LEVEL)]
WholeLevel = Annotated[int, Field(ge=0, le=HIGHEST_LEVEL)]
Hand = Literal["right", "left", "both", ""]
Limit = Annotated[int, Field(ge=1, le=10_000)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]  # PostgreSQL cannot store that character
Words = Annotated[Text, StringConstraints(strip_whitespace=True, min_length=1)]


def spelt_out(choices: type[TextChoices]) -> WithJsonSchema:
    """Several models have a `Status`, and OpenAPI would keep only one under that name."""
    return WithJsonSchema({"type": "string", "enum": choices.values})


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


class Page(Parameters):
    limit: Limit = 20
    offset: Offset = 0

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class PassageOut(Schema):
    start: float = Field(description="In seconds.")
    end: float
    hand: Hand
    bars: str = Field(description="As printed. Empty unless the notes are from a score.")


class TechniqueOut(Schema):
    name: Technique
    how_marked: Literal["slight", "marked", "very marked"]
    hand: Hand = Field(description="Empty where it is not known.")
    ratio: str = Field(description="Of a polyrhythm, as `3:2`. Else empty.")
    source: Source = Field(
        description="Found in the `notes`, found there with its hand `corrected` by members, "
        "or added by `members`."
    )
    strength: float | None = Field(description="From 0 to 1. Null if members added it.")
    places: list[PassageOut] = Field(description="The clearest first.")

    @staticmethod
    def resolve_strength(mark: Mark) -> float | None:
        return mark.finding.strength if mark.finding else None


class PieceOut(Schema):
    id: int
    key: str = Field(description="The same on every Gradus site, and never changed.")
    url: str
    composer: str
    title: str
    catalogue: str
    version: str = Field(description="Tells an arrangement or a duet from its namesakes, or empty.")
    is_arrangement: bool
    is_duet: bool
    style: Style | Literal[""] = Field(description="Model-labelled, unless a member corrected it.")
    mood: Mood | Literal[""] = Field(description="Likewise.")
    era: Era | Literal[""] = Field(description="Empty where no source states it.")
    level: int | None = Field(description="From 0 to 10, or null where nothing gives one.")
    level_source: LevelSource | Literal[""]
    sound: Sound | Literal[""] = Field(description="The best that can be heard of it, or empty.")
    has_score: bool = Field(description="Whether its page shows an engraved score.")
    techniques: list[Technique] = Field(description="The most marked first.")


class SuggestionOut(PieceOut):
    reason: str


class Suggested(Schema):
    items: list[SuggestionOut] = Field(description="Fewer than asked for, if few pieces fit.")
    changes: list[SuggestionOut] = Field(description="A few of another style or period.")


def described(piece: Piece) -> dict[str, Any]:
    url, composer = piece.get_absolute_url(), piece.composer.name
    return vars(piece) | {"url": url, "composer": composer, "version": piece.version}


def suggested(advice: Advice) -> dict[str, Any]:
    def explained(suggestions: list[Suggestion]) -> list[dict[str, Any]]:
        return [described(each.piece) | {"reason": each.reason} for each in suggestions]

    return {"items": explained(advice.picks), "changes": explained(advice.changes)}


def piece_with_id(id: int, request: HttpRequest | None = None) -> Piece:
    """The public piece with this id, or the one that absorbed it.

    With the request, also a hidden one that the caller has to do with.
    """
    found = pieces_with_ids([id], hidden_too=bool(request)) if 0 < id < 2**63 else []
    if found and (not request or may_see(request, found[0])):
        return found[0]
    raise Http404
