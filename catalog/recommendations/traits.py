"""What a choice goes by. Hundreds of pieces are weighed, and whole ones are slow to load."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from django.db import connection

from catalog.naming.identity import slug
from catalog.naming.styles import Style
from catalog.pieces.boards import METHODS
from catalog.pieces.models import NOBODY
from catalog.recommendations.titles import CHRISTMAS, Title, read_title
from catalog.recommendations.worlds import BY_PERIOD


@dataclass(eq=False)
class Traits:
    """Of a piece. A recording, or a style that somebody likes, has only a few of them."""

    pk: int = 0
    parent_id: int | None = None
    composer_id: int = 0
    title: str = ""
    era: str = ""
    style: str = ""
    mood: str = ""
    audience: str = ""
    form: str = ""
    tonality: str = ""
    collection: str = ""
    collection_slug: str = ""
    is_arrangement: bool = False
    arranger: str = ""
    level: int = 0
    level_source: str = ""
    difficulty: float | None = None
    grades: list[str] = field(default_factory=list)
    prominence: int = 0
    seconds: float | None = None
    span: int | None = None
    techniques: list[str] = field(default_factory=list)
    technique_marks: dict[str, dict[str, Any]] = field(default_factory=dict)
    composer_key: str = ""
    books: list[int] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # on exam lists: "syllabus id|list|grade"

    @cached_property
    def named(self) -> Title:
        return read_title(self.title)

    @property
    def has_composer(self) -> bool:
        return bool(self.composer_id) and self.composer_key not in NOBODY

    @property
    def tune_id(self) -> int | None:
        return self.parent_id if self.is_arrangement else None

    @property
    def is_dated(self) -> bool:
        """Whether its era is its world."""
        return bool(self.era) and self.style in BY_PERIOD

    @property
    def has_notes(self) -> bool:
        return self.span is not None

    @property
    def is_for_christmas(self) -> bool:
        return self.style == Style.CHRISTMAS or CHRISTMAS in self.named.subjects

    @property
    def is_a_theme(self) -> bool:
        """Whether it is played rather than sung, as far as its labels tell."""
        is_titled = self.named.is_a_theme or self.title == self.collection
        return self.style == Style.GAMES or (self.style == Style.FILM and is_titled)

    @cached_property
    def mode(self) -> str:
        return next((mode for mode in ("major", "minor") if self.tonality.endswith(mode)), "")

    @property
    def methods(self) -> list[str]:
        return [method.key for method in METHODS if method.key in self.grades]

    @cached_property
    def lists(self) -> set[str]:
        """Its lists without their grades, since a board's List A is of one kind all the way up."""
        return {place.rpartition("|")[0] for place in self.places}

    @cached_property
    def titles(self) -> set[str]:
        """Its title, if that names a tune. Not every arrangement is linked to its own."""
        is_generic = self.form or self.named.genre or self.named.pace
        return {slug(self.title)} - {""} if self.is_arrangement or not is_generic else set()

    @cached_property
    def tunes(self) -> set[int | str]:
        """What it has in common with the rest of its work, and with other versions of its tune."""
        return {self.parent_id or self.pk, *self.titles}


_DERIVED = {
    "pk": "piece.id",
    "composer_key": "composer.key",
    "technique_marks": "piece.technique_marks::json",
    "books": "ARRAY(SELECT book_id FROM catalog_bookentry WHERE piece_id = piece.id ORDER BY 1)",
    "places": "ARRAY(SELECT concat_ws('|', syllabus_id, list_name, grade) FROM catalog_listing"
    " WHERE piece_id = piece.id AND list_name <> '' AND syllabus_id IS NOT NULL)",
}
# Written out, since the ORM takes longer to compile this than PostgreSQL takes to answer it.
_READ = (
    f"SELECT {', '.join(_DERIVED.get(f.name, f'piece.{f.name}') for f in fields(Traits))}"
    " FROM catalog_piece piece JOIN catalog_composer composer ON composer.id = piece.composer_id"
    " WHERE piece.id = ANY(%s)"
)


def traits_of(ids: Iterable[int]) -> dict[int, Traits]:
    if not (ids := list(ids)):
        return {}
    with connection.cursor() as cursor:
        cursor.execute(_READ, [ids])
        return {row[0]: Traits(*row) for row in cursor.fetchall()}
