"""The filters of a list of pieces, in the order of their controls.

A line here gives a filter its parameter in the address, its condition, its counts, its control
and, with `api_type`, its place in the API. A new column also belongs in the indexes of `Piece`.
"""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from catalog.analyses.skills import SKILLS
from catalog.browsing.by_technique import ByTechnique, technique_value
from catalog.browsing.filter_kinds import (
    AtMost,
    Collection,
    Duets,
    Filter,
    Has,
    InBook,
    IsEstimated,
    LevelRange,
    Listed,
    OfComposer,
    Tag,
    UnderMinutes,
    Version,
    WithoutComposers,
)
from catalog.browsing.on_a_list import LIST_NAME, OnAList
from catalog.naming.eras import ERA_CHOICES
from catalog.naming.styles import Mood, Style, label_named
from catalog.naming.techniques import TECHNIQUES
from catalog.pieces.boards import BOARDS, board_named
from catalog.pieces.methods import grade_value
from catalog.pieces.models import Composer
from inference.eras import Era


def _listing_named(text: str) -> str:
    """Reads a board alone, or with one of its grades."""
    return board.key if (board := board_named(text)) else grade_value(text)


def _read_by(reader: Callable[[str], str]) -> BeforeValidator:
    return BeforeValidator(lambda given: reader(given) if isinstance(given, str) else given)


_style_named, _mood_named = partial(label_named, "style"), partial(label_named, "mood")
StyleName = Annotated[Style, _read_by(_style_named)]
MoodName = Annotated[Mood, _read_by(_mood_named)]
GradeName = Annotated[str, _read_by(grade_value)]
_ListingName = Annotated[str, _read_by(_listing_named)]
_TechniqueName = Annotated[
    str,
    _read_by(technique_value),
    Field(
        description=f"One of {', '.join(TECHNIQUES)}.",
        examples=["octaves", "arpeggios:left", "polyrhythm:3:2"],
    ),
]
DuetsWanted = Literal["with", "only"]
Key = Annotated[str, StringConstraints(pattern=r"^[-\w]+$")]
SPANS = {7: "A fifth", 9: "A sixth", 11: "A seventh", 12: "An octave", 14: "A ninth"}
_LENGTHS = {minutes: f"Under {minutes} min" for minutes in (1, 2, 3, 5, 10)}
_SOURCES = {"published": "Published or listed", "estimate": "Estimated"}
_VERSIONS = {"original": "Original pieces", "arrangement": "Arrangements"}
_HAS = {"sound": "Sound", "score": "A score"}
_DUETS = {"with": "Solos and duets", "only": "Duets only"}
_LISTINGS = {
    value: label
    for key, board in BOARDS.items()
    for value, label in (
        (key, f"{board}, any grade"),
        *((f"{key}:{grade.code}", f"{board} {grade.name}") for grade in board.grades),
    )
}
_LIST_NAME = Annotated[str, StringConstraints(pattern=LIST_NAME)]

LEVEL = LevelRange("level", "Level", "level")
FILTERS = (
    LEVEL,
    Filter("era", "Era", "era", ERA_CHOICES, api_type=Era),
    Filter("style", "Style", "style", dict(Style.choices), api_type=StyleName, reader=_style_named),
    Filter("mood", "Mood", "mood", dict(Mood.choices), api_type=MoodName, reader=_mood_named),
    ByTechnique(
        "technique",
        "Technique",
        "techniques",
        TECHNIQUES,
        api_type=_TechniqueName,
        reader=technique_value,
    ),
    Has("has", "Comes with", "sound", _HAS, api_type=Literal["sound", "score"]),
    OfComposer("composer", "Composer", attribute="key"),
    OfComposer(
        "women",
        "Composed by",
        choices={True: "Women"},
        attribute="gender",
        ticked=Composer.Gender.WOMAN,
    ),
    OfComposer("country", "Country", attribute="country"),
    OnAList("syllabus", "On the list", "id", _LISTINGS, api_type=_LIST_NAME),
    Listed(
        "listed",
        "Has been listed",
        "grades",
        _LISTINGS,
        api_type=_ListingName,
        reader=_listing_named,
    ),
    Filter("form", "Form", "form"),
    Filter("key", "Key", "tonality"),
    UnderMinutes("minutes", "Length", "seconds", _LENGTHS, highest=600),
    Tag("skill", "Hard for its level in", "skills", SKILLS),
    AtMost("span", "Widest span", "span", SPANS, highest=88),
    IsEstimated("source", "Level is", "level_source", _SOURCES),
    Version(
        "version",
        "Version",
        "is_arrangement",
        _VERSIONS,
        api_type=Literal["original", "arrangement"],
    ),
    Duets("duets", "Duets", "is_duet", _DUETS, api_type=DuetsWanted),
    WithoutComposers("exclude", "", "composer_id"),
    Collection("collection", "", "collection_slug"),
    InBook("book", "", "id", api_type=Key),
)
PARAMETERS = {name: field for each in FILTERS for name, field in each.fields.items()}
