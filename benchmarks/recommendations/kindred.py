"""Whether a teacher would call the picks kindred, by the model-labelled rules in `rules/`.

A pick must meet a piece's rule `always`, and one of the alternatives that `|` divides. Each is a
row of terms that must all hold, such as `era=baroque title=gavotte,minuet`. A `title` value begins
a word of the title or the collection, a `composer` value ends the composer's key, `none` is an
empty label, and `@name` stands for the members of a group.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.recommendations.choosers import GRADUS, Panel, named
from catalog.naming.identity import slug
from catalog.pieces.models import Piece

RULES = Path(__file__).parent / "rules"


@cache
def rows_of(name: str) -> list[list[str]]:
    with (RULES / f"{name}.tsv").open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines, delimiter="\t"))[1:]


def is_kindred(pick: Piece, always: str, alternatives: str) -> bool:
    return any(
        all(_holds(pick, term) for term in f"{always} {alternative}".split())
        for alternative in alternatives.split("|")
    )


def _holds(piece: Piece, term: str) -> bool:
    field, _, listed = term.partition("=")
    groups = {f"@{group}": members.split() for group, members in rows_of("groups")}
    values = [value for each in listed.split(",") for value in groups.get(each, [each])]
    if field == "title":
        return any(
            f"-{value}" in f"-{slug(f'{piece.title} {piece.collection}')}" for value in values
        )
    if field == "composer":
        return any(f"-{piece.composer.key}".endswith(f"-{value}") for value in values)
    if field == "version":
        return ("arrangement" if piece.is_arrangement else "original") in values
    return (slug(getattr(piece, field)) or "none") in map(slug, values)


def measure(panel: Panel, rules: str = "tuning") -> Iterator[str]:
    pieces = {piece.key: piece for piece in panel.pieces}
    verdicts: dict[str, list[list[bool]]] = defaultdict(list)
    for key, in_words, *rule in rows_of(rules):
        lists = panel.after(pieces[key])
        for name, picks in lists.items():
            verdicts[name].append([is_kindred(pick, *rule) for pick in picks])
        wrong = [pick for pick in lists[GRADUS] if not is_kindred(pick, *rule)]
        panel.read(f"After {named(pieces[key])}: {in_words}", lists[GRADUS], wrong)
    yield f"Kindred picks, by {rules}.tsv"
    for name, judged in verdicts.items():
        picked, kindred = sum(map(len, judged)), sum(map(sum, judged))
        good = sum(bool(each) and 2 * sum(each) >= len(each) for each in judged)
        yield (
            f"  {name}: {kindred / picked:.0%} of {picked} picks; at least half of the list in "
            f"{good} of {len(judged)}; {judged.count([])} empty"
        )


def measure_held_out(panel: Panel) -> Iterator[str]:
    return measure(panel, "held_out")
