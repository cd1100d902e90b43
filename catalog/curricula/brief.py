"""What a teacher asked of a draft."""

from dataclasses import dataclass, field, fields
from datetime import date, timedelta
from typing import Self

from catalog.curricula.models import Curriculum
from inference.eras import Era


@dataclass(frozen=True)
class Brief:
    """It is stored with its curriculum. Every field has a default, so an older one still reads."""

    level_from: int = 0
    level_to: int | None = None  # or else as far as the pace leads
    weeks: int = 12
    eras: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Era, 1))  # shares
    skills: list[str] = field(default_factory=list)
    span: int | None = None
    method: str = ""  # if the levels were given as a method's
    rungs: list[str] = field(default_factory=list)  # the codes of its levels, from first to last
    board: str = ""  # if they were given as a board's grades
    book: str = ""  # the key of one to follow, other than a method's lesson book
    begun: float = 0  # the share of the first book that lies behind them
    starts: str = ""  # the first day, as 2027-01-04
    pace: str = "usual"
    exam: str = ""  # its key; it is taken in the last week
    techniques: list[str] = field(default_factory=list)
    audience: str = ""
    styles: list[str] = field(default_factory=list)
    moods: list[str] = field(default_factory=list)
    most_books: int | None = None  # to buy, besides those that are followed
    owned: list[str] = field(default_factory=list)  # the keys of books

    @classmethod
    def of(cls, curriculum: Curriculum) -> Self:
        known = {each.name for each in fields(cls)}
        return cls(**{name: value for name, value in curriculum.brief.items() if name in known})

    @property
    def follows_a_book(self) -> bool:
        return bool(self.method or self.book)

    @property
    def keeps_to_its_books(self) -> bool:
        """Whether every piece must be free, or in one of the books that the draft chooses."""
        return self.follows_a_book or self.most_books is not None

    def day_after(self, weeks: float) -> date | None:
        return date.fromisoformat(self.starts) + timedelta(weeks=weeks) if self.starts else None
