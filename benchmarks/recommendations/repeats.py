"""Whether the same pick follows everything."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.recommendations.choosers import Panel, named
from catalog.pieces.models import Piece
from inference.levels import HIGHEST_LEVEL

PIECES = 30


def measure(panel: Panel) -> Iterator[str]:
    rng = random.Random(0)
    levels = [[p for p in panel.pieces if p.level == level] for level in range(HIGHEST_LEVEL + 1)]
    for sample, sets in {
        "best-known": [pieces[:PIECES] for pieces in levels],
        "random": [rng.sample(sorted(pieces, key=_key), PIECES) for pieces in levels],
    }.items():
        yield f"Of the lists after a level's {PIECES} {sample} pieces, the most that share a pick"
        commonest: dict[str, list[tuple[Piece, int]]] = defaultdict(list)
        sizes: dict[str, list[int]] = defaultdict(list)
        for pieces in sets:
            lists = [panel.after(piece) for piece in pieces]
            for name in lists[0]:
                counts = Counter(pick for each in lists for pick in each[name])
                commonest[name] += counts.most_common(1)
                sizes[name] += [len(each[name]) for each in lists]
        for name, by_level in commonest.items():
            worst, count = max(by_level, key=lambda each: each[1])
            yield (
                f"  {name}: {count / PIECES:.0%} ({named(worst)}); "
                f"by level {' '.join(str(count) for _, count in by_level)}; "
                f"{sum(sizes[name]) / len(sizes[name]):.1f} picks a list, "
                f"{sizes[name].count(0)} of {len(sizes[name])} empty"
            )


def _key(piece: Piece) -> str:
    return piece.key
