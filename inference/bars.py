"""Where a score's bars lie on the clock of its notes."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Bars:
    """Parallel lists in the order of playing, so a repeated bar is in them twice."""

    starts: list[float]  # seconds
    names: list[str]  # as printed, which may be empty
    places: list[int]  # among the printed bars, from 0
    printed: int  # how many bars the page has
    tempos: list[float] = field(default_factory=list)  # the metre's beats a minute, where known
