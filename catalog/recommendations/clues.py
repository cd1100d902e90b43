"""Guessing the world of a recording that is not recognised: by its file's name, or by its notes.

Hardly any music but classical has notes in the catalogue, so the notes alone never lead to it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from django.db.models import Q

from catalog.naming.identity import words
from catalog.naming.styles import Style
from catalog.pieces.models import LISTED, NOBODY, Piece
from catalog.pieces.queries import listed_pieces
from catalog.recommendations.anchors import Anchor
from catalog.recommendations.traits import Traits, traits_of
from catalog.recommendations.worlds import BY_PERIOD, OF_A_SHOW
from catalog.search.indexing import name_term, plain_terms, set_term, title_term
from catalog.search.nearest import nearest

MOST_WORDS = 8  # of a name within a file's
TELLING = 6  # letters; a shorter word alone, such as Love or King, is no clue
NEIGHBOURS, AGREEING = 12, 10
SHARE_OF_NEIGHBOURS = 0.5  # of the list, beside 1 for the nearest pieces themselves
# What each part of a piece's name vouches for.
_OF_A_COMPOSER = ("style", "era", "is_arrangement", "composer_id", "composer_key")
_OF_A_SHOW = (*_OF_A_COMPOSER, "collection", "collection_slug")
_VOUCHED = {
    "composer": _OF_A_COMPOSER,
    "collection": _OF_A_SHOW,
    "title": (*_OF_A_SHOW, "title", "mood"),
}


def by_its_name(heard: Anchor, file_name: str) -> Anchor | None:
    """The recording, in the world of the tune, film, game or composer that its name holds."""
    if not (found := _namesake(PurePath(file_name).stem.replace("_", " "))):
        return None
    pk, part = found
    piece, its = listed_pieces().get(pk=pk), traits_of([pk])[pk]
    traits = replace(heard.traits, **{name: getattr(its, name) for name in _VOUCHED[part]})
    clue = f"your file’s name suggests {getattr(piece, part)}"
    return replace(heard, traits=traits, piece=piece, clue=clue)


def by_its_neighbours(heard: Anchor) -> list[Anchor]:
    """The era or the style that nearly all of the nearest pieces have, if there is one."""
    near = [] if heard.vector is None else nearest(heard.vector, heard.encoder, Q(), NEIGHBOURS)
    votes = Counter(
        (Style.CLASSICAL, era) if style in BY_PERIOD else (Style(style), "")
        for style, era in Piece.objects.filter(pk__in=near).values_list("style", "era")
    )
    return [
        Anchor(
            Traits(style=style, era=era),
            taste=heard.taste + 1,
            share=SHARE_OF_NEIGHBOURS,
            clue=f"your recording lies nearest to {era or style.label.lower()} pieces",
        )
        for (style, era), count in votes.items()
        if count >= AGREEING and (era or style != Style.CLASSICAL)
    ]


def _namesake(name: str) -> tuple[int, str] | None:
    """The best-known piece that the longest run of the words names, and by which of its parts."""
    runs = list(_runs(_terms(name)))
    terms = {term for run in runs for term in (title_term(run), set_term(run), name_term(run[-1]))}
    named = Piece.objects.filter(LISTED, search_terms__overlap=list(terms))
    rows = named.order_by("-prominence", "pk").values_list(
        "pk", "title", "collection", "style", "composer__name", "composer__key"
    )
    meanings: dict[tuple[str, ...], tuple[int, str]] = {}
    for pk, title, collection, style, composer, key in rows if terms else ():
        names = [(collection, "collection")] * (style in OF_A_SHOW)
        if key not in NOBODY:
            names += [(composer, "composer"), (composer.split()[-1], "composer")]
        if style not in BY_PERIOD:  # where many pieces share a title
            names += [(title, "title")] * (len(words(title)) > 1 or words(title) == words(name))
        for text, part in names:
            # One word must be there as it is spelt: a friend is not Friends.
            if len(own := _terms(text)) > 1 or {*words(text)[-1:]} <= {*words(name)}:
                meanings.setdefault(tuple(own), (pk, part))
    return next(filter(None, (meanings.get(tuple(run)) for run in runs)), None)


def _terms(text: str) -> list[str]:
    return [term for term in plain_terms(text) if term.isalpha()]


def _runs(terms: list[str]) -> Iterator[list[str]]:
    """The longest first."""
    for length in range(min(len(terms), MOST_WORDS), 1, -1):
        yield from (terms[start : start + length] for start in range(len(terms) - length + 1))
    yield from ([term] for term in terms if len(term) >= TELLING)
