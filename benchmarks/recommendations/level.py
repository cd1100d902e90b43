"""How true the step-up picks are in level, with every published level and listing hidden."""

import random
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from benchmarks.recommendations.choosers import GRADUS, Panel, named
from catalog.editing.settling import settle
from catalog.models import Listing, Piece
from catalog.recommendations.for_student import Aim
from inference.levels import HIGHEST_LEVEL

STUDENTS_A_LEVEL, PLAYED = 20, 3


def measure(panel: Panel) -> Iterator[str]:
    published = Piece.objects.exclude(published_level=None).values_list("pk", "published_level")
    truth = {pk: level or 0 for pk, level in published}
    Listing.objects.all().delete()
    Piece.objects.update(published_level=None, decided_level=None)
    settle(Piece.objects.values_list("pk", flat=True))

    rng, pieces = random.Random(0), sorted(panel.pieces, key=lambda piece: piece.pk)
    rises: dict[str, list[int]] = defaultdict(list)
    for level in range(HIGHEST_LEVEL + 1):
        known = [piece for piece in pieces if truth.get(piece.pk) == level]
        for _ in range(STUDENTS_A_LEVEL if known else 0):
            played = rng.choices(known, [1 + piece.renown for piece in known], k=PLAYED)
            lists = panel.for_student(played, level, Aim.STEP_UP)
            panel.read(f"Level {level}, after {'; '.join(map(named, played))}", lists[GRADUS])
            for name, picks in lists.items():
                rises[name] += [truth[pick.pk] - level for pick in picks if pick.pk in truth]
    yield "Step-up picks that are published at the student's level or up to two above"
    for name, each in rises.items():
        yield f"  {name}: {mean(0 <= rise <= 2 for rise in each):.1%} of {len(each)}"
