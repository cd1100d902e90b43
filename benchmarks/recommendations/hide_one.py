"""Whether the rest of a pupil-like set of pieces leads to the one that is hidden.

Each set is asked twice: as the catalogue stands, and without the fact that made it a set.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from django.core.cache import caches

from benchmarks.recommendations.choosers import Panel, undone
from catalog.models import BookEntry, Listing, Piece
from catalog.naming.styles import Style
from catalog.recommendations.for_student import Aim

SETS, SIZE = 150, 4
FEWEST_COMPOSERS = 3  # in a book, since one composer's album would be found by its composer


class Trial(NamedTuple):
    fact: Any  # the book's id, or the style
    hidden: Piece
    learned: list[Piece]


def measure(panel: Panel) -> Iterator[str]:
    pieces = {piece.pk: piece for piece in panel.pieces}
    entries = BookEntry.objects.order_by("book__key").values_list("book", "piece")
    books = _by_level((book, pieces[pk]) for book, pk in entries if pk in pieces)
    books = [(book, its) for book, its in books if _composers(its) >= FEWEST_COMPOSERS]
    styled = (piece for piece in panel.pieces if piece.style not in ("", Style.CLASSICAL))
    styles = _by_level((piece.style, piece) for piece in sorted(styled, key=lambda p: p.key))
    yield from _report(panel, "book", _trials(books), _forget_book)
    yield from _report(panel, "style", _trials(styles), _forget_style)


def _composers(pieces: list[Piece]) -> int:
    return len({piece.composer_id for piece in pieces})


def _by_level(facts: Iterable[tuple[Any, Piece]]) -> list[tuple[Any, list[Piece]]]:
    """The pieces that share a fact and a level, with only one of each work or tune."""
    groups: dict[tuple[Any, int | None], dict[int, Piece]] = defaultdict(dict)
    for fact, piece in facts:
        groups[fact, piece.level].setdefault(piece.parent_id or piece.pk, piece)
    return [
        (fact, sorted(its.values(), key=lambda piece: piece.key))
        for (fact, _), its in groups.items()
        if len(its) >= SIZE
    ]


def _trials(groups: list[tuple[Any, list[Piece]]]) -> list[Trial]:
    """Draws sets as pupils come by their pieces: the better known, the likelier."""
    rng, trials = np.random.default_rng(0), []
    for fact, pieces in random.Random(0).choices(groups, k=SETS):
        weights = np.array([1 + piece.prominence for piece in pieces])
        drawn = rng.choice(len(pieces), SIZE, replace=False, p=weights / weights.sum())
        hidden, *learned = (pieces[at] for at in rng.permutation(drawn))
        trials.append(Trial(fact, hidden, learned))
    return trials


def _forget_book(trial: Trial) -> None:
    Piece.objects.filter(book_entries__book=trial.fact).update(arranged_in="")
    Listing.objects.filter(book=trial.fact).update(book=None)
    BookEntry.objects.filter(book=trial.fact).delete()


def _forget_style(trial: Trial) -> None:
    Piece.objects.filter(pk=trial.hidden.pk).update(style="")


def _report(
    panel: Panel, kind: str, trials: list[Trial], forget: Callable[[Trial], None]
) -> Iterator[str]:
    found: dict[str, tuple[list[bool], list[bool]]] = defaultdict(lambda: ([], []))
    for is_forgotten in (False, True):
        for trial in trials:
            with undone():
                if is_forgotten:
                    forget(trial)
                    caches["process"].clear()  # where the chooser remembers the catalogue
                learned = [Piece.objects.get(pk=piece.pk) for piece in trial.learned]
                lists = panel.for_student(learned, trial.hidden.level or 0, Aim.CONSOLIDATE)
            for name, picks in lists.items():
                found[name][is_forgotten].append(trial.hidden in picks)
    caches["process"].clear()
    yield f"Of {len(trials)} sets of one {kind} at a level, those whose hidden piece is picked"
    for name, (known, forgotten) in found.items():
        yield f"  {name}: {mean(known):.0%}; with the {kind} forgotten, {mean(forgotten):.0%}"
