"""The rows of the paper's tables II and III."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Variant:
    inputs: tuple[str, ...]
    task: str = ""  # learned beside the level: era, composer or rankings


VARIANTS = {
    "cqt": Variant(("cqt",)),
    "roll": Variant(("roll",)),
    "fusion": Variant(("cqt", "roll")),
    **{
        f"{source}+{task}": Variant((source,), task)
        for task in ("era", "composer", "rankings")
        for source in ("cqt", "roll")
    },
}
ENSEMBLE = ("cqt", "roll")  # its outputs are the mean of these two's
