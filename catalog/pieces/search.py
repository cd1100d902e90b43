"""Finding pieces by words. Each must begin a word of the piece or, failing that, be near one."""

import re
from functools import reduce
from itertools import pairwise
from operator import add, and_

from django.contrib.postgres.search import TrigramStrictWordSimilarity
from django.db.models import Case, Expression, FloatField, Q, QuerySet, Value, When
from django.db.models.lookups import GreaterThanOrEqual

from catalog.pieces.identity import words
from catalog.pieces.models import Piece

MAX_QUERY_LENGTH = 200
NEAR_ENOUGH = 0.33  # trigram similarity: "elize" is this near to "elise"
_FILLER = {"by", "in", "no", "the", "from", "of", "for", "and", "piano"}
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4"}


def search_words(piece: Piece) -> str:
    """What `Piece.search_words` holds: words with a space on either side."""
    composer = piece.composer
    texts = [piece.title, piece.catalogue, *piece.nicknames, piece.collection, piece.tonality]
    if (
        piece.parent_id
        and piece.position
        and piece.parent
        and piece.parent.catalogue == piece.catalogue
    ):
        texts.append(f"movement {piece.position}")
    return f" {' '.join(_terms(' '.join([*composer.other_spellings, composer.name, *texts])))} "


def matching(pieces: QuerySet[Piece], query: str) -> QuerySet[Piece]:
    """Annotated with `relevance`, the higher the better."""
    terms = _terms(query) if len(query) <= MAX_QUERY_LENGTH else []
    if not terms:
        return pieces.annotate(relevance=Value(0.0)).none()
    # Decided on the whole catalogue, so that a filter narrows a search and never changes its sense.
    for condition in (_begins_a_word, _is_near_a_word):
        wanted = reduce(and_, map(condition, dict.fromkeys(terms)))
        if Piece.objects.filter(wanted).exists():
            break
    return pieces.filter(wanted).annotate(relevance=_relevance(terms))


def _terms(text: str) -> list[str]:
    text = re.sub(r"(?i)\b(\d)(?:st|nd|rd|th)\b", r"\1", text)
    text = re.sub(r"(?i)\b([a-g])b\b", r"\1 flat", text)
    every = [_ORDINALS.get(word, word) for word in words(text)]
    terms = " ".join(word for word in every if word not in _FILLER) or " ".join(every)
    return re.sub(r"(?<!mvt )\b(\d) mvt\b(?! \d)", r"mvt \1", terms).split()


def _begins_a_word(term: str) -> Q:
    whole_word = term.isdigit() or len(term) == 1
    return Q(search_words__contains=f" {term} " if whole_word else f" {term}")


def _is_near_a_word(term: str) -> Q:
    if len(term) < 4 or not term.isalpha():
        return _begins_a_word(term)
    return _begins_a_word(term) | Q(GreaterThanOrEqual(_nearness(term), NEAR_ENOUGH))


def _nearness(term: str) -> Expression:
    return TrigramStrictWordSimilarity(term, "search_words")


def _relevance(terms: list[str]) -> Expression:
    """Whole words beat parts of words, and words that stand together beat scattered ones."""
    phrases = [" ".join(pair) for pair in pairwise(terms)] + [" ".join(terms)]
    together = [
        Case(
            When(search_words__contains=f" {phrase} ", then=0.5),
            default=0.0,
            output_field=FloatField(),
        )
        for phrase in phrases
    ]
    return reduce(add, [*map(_nearness, terms), *together])
