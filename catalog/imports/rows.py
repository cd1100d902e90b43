"""What every source is read into."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self


class Listed(NamedTuple):
    board: str
    grade: str
    source: str


@dataclass(frozen=True)
class Row:
    reference: str  # unique in its source, and the same when that is read again
    composer: str
    cited: str  # the title as the source has it, with any number, key and movement
    key: str = ""  # of a piece, where the source knows it
    collection: str = ""
    era: str = ""
    tonality: str = ""
    has_lost_sharps: bool = False
    by_a_woman: bool = False
    published_level: int | None = None
    listings: tuple[Listed, ...] = ()
    video: str = ""
    seconds: float | None = None
    place: str = field(default="", compare=False)  # where to look for it, if not by its reference
    midi: Callable[[], bytes] | None = field(default=None, compare=False)

    @property
    def where(self) -> str:
        return self.place or self.reference

    def to_json(self) -> dict[str, Any]:
        facts = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return facts | {"listings": [list(listed) for listed in self.listings]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), listings=tuple(Listed(*each) for each in stored["listings"]))


@dataclass(frozen=True)
class Problem:
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


@dataclass
class Source:
    """`name` keeps one source's references apart from another's."""

    name: str
    is_own_list: bool = False  # typed by hand, and whole: what it no longer has is withdrawn
    rows: list[Row] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)  # rows that are taken, but not whole
