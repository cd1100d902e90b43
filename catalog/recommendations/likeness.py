"""How like an anchor a piece is: how near their worlds lie, and how much ties them within it.

Every candidate is first judged in outline, from columns. The best of them are then judged in
detail. A fact that either piece lacks counts for nothing, so a piece with no notes takes part.
"""

import math
from typing import NamedTuple

import numpy as np

from catalog.analyses.techniques import Degree
from catalog.naming.styles import Style
from catalog.recommendations import worlds
from catalog.recommendations.anchors import Anchor
from catalog.recommendations.candidates import Candidates
from catalog.recommendations.traits import Traits
from inference.levels import HIGHEST_LEVEL
from inference.notes import Array
from inference.techniques.findings import Technique

# What each tie adds, at the most. Ties of 1 in all are a close likeness.
ORIGINAL = 1.5  # of the arrangement that was played
VECTOR = 1.0
COMPOSER = 0.6  # the same one, and less for one who is only kin
FORM = 0.6
SHOW = 0.6
TECHNIQUES = 0.45
BOOK = 0.4
GENRE = 0.35
MOOD = 0.35
SUBJECT = 0.35
AUDIENCE = 0.3
METHOD = 0.3
OWN_STYLE = 0.3  # unless it is as broad as "classical"
COLLECTION = 0.25
PACE = 0.2
ARRANGER = 0.15
SERIES = 0.15
EXAM_LIST = 0.1
MINOR_KEY = 0.1
# What each difference takes away.
FAR_HARDER = 3  # for each level
ARRANGED_CLASSIC = 0.6  # beside an original, or the reverse
THEME_AND_SONG = 0.45
NOTHING_TO_NAME = 0.4  # after a recording of which only the notes are known
OTHER_LENGTH = 0.2

USUAL_COSINE = 0.15  # between two pieces of one world and level
SMALL_BOOK = 12  # pieces; a larger one ties them less
_BROAD_STYLES = (*worlds.BY_PERIOD, Style.TEACHING)
COMMONPLACE = {Technique.CHORDS, Technique.BROKEN_CHORDS, Technique.VOICING, Technique.OCTAVES}


class Outline(NamedTuple):
    """For each candidate."""

    world: Array  # from 0 to 1
    ties: Array


class SharedTechnique(NamedTuple):
    name: str
    hand: str  # that has it in both pieces, if any
    weight: float


def likeness(world: Array | float, ties: Array | float) -> Array:
    """From 0 to 1. Each further tie adds less, and no number of them makes up for another world."""
    return np.asarray(world * (1 - 0.6 * np.exp(-np.maximum(ties, -0.5))))


def outline(anchor: Anchor, pieces: Candidates) -> Outline:
    known = anchor.traits
    if anchor.is_a_liking:
        world = pieces.style.map(lambda each: known.style in ("", each))
        world *= pieces.mood.map(lambda each: known.mood in ("", each))
        world *= pieces.era.map(lambda each: known.era in ("", each))
        return Outline(world, np.full(len(pieces), OWN_STYLE))
    if not anchor.piece:  # a recording of nobody knows what, which only its notes can place
        return Outline(pieces.has_notes.astype(float), np.full(len(pieces), OWN_STYLE))
    is_own = (pieces.composer == known.composer_id) & known.has_composer
    kinship = pieces.composers.kinship(known.composer_id)[pieces.composer_rows]
    form = pieces.form.map(lambda each: worlds.form_nearness(known.form, each))
    in_collection = pieces.collection.among(known.collection_slug) & bool(known.collection_slug)
    in_collection &= is_own | (known.style not in _BROAD_STYLES)
    in_method = np.any([pieces.in_method[method] for method in known.methods], axis=0)
    is_classic = pieces.style.among(*worlds.BY_PERIOD)
    audience = pieces.audience.map(lambda each: worlds.audience_nearness(known.audience, each))
    ties = (
        COMPOSER * np.where(is_own, 1, kinship)
        + (SHOW if known.style in worlds.OF_A_SHOW else COLLECTION) * in_collection
        + FORM * form
        + MOOD * pieces.mood.map(lambda each: worlds.mood_nearness(known.mood, each))
        + OWN_STYLE * pieces.style.among(known.style) * (known.style not in _BROAD_STYLES)
        + METHOD * in_method
        + AUDIENCE * audience
        + ORIGINAL * (pieces.ids == known.tune_id)
        + _by_books(known, pieces)
        - ARRANGED_CLASSIC * is_classic * (pieces.is_arrangement != known.is_arrangement)
    )
    world = _world(known, pieces, form == 1)
    world = np.maximum(world, 0.75 * (in_collection | (is_own & ~pieces.is_arrangement)))
    if idiom := worlds.STYLE_OF_GENRE.get(known.named.genre or known.form):
        in_idiom = pieces.style.among(idiom) & (idiom != known.style)
        world, ties = np.maximum(world, 0.9 * in_idiom), ties + FORM * in_idiom
    if known.style in (Style.TEACHING, Style.FOLK):  # a lesson book moves between the two
        world = np.maximum(world, 0.9 * in_method * pieces.style.among(Style.TEACHING, Style.FOLK))
    return Outline(np.where(audience < -1, world / 2, world), ties)


def by_vector(cosines: Array) -> Array:
    return np.asarray(VECTOR * np.nan_to_num(np.clip(cosines - USUAL_COSINE, -0.25, None)))


def in_detail(known: Traits, piece: Traits) -> float:
    """The ties that an outline cannot see."""
    one, other = known.named, piece.named
    ties = (
        GENRE * bool(one.genre and one.genre == other.genre)
        + SUBJECT * bool(one.subjects & other.subjects) / (1 + (piece.style in worlds.BY_PERIOD))
        + MINOR_KEY * (known.mode == "minor" == piece.mode)
        + ARRANGER * bool(known.arranger and known.arranger == piece.arranger)
        + EXAM_LIST * bool(known.lists & piece.lists)
    )
    if known.style in worlds.POPULAR and piece.style in worlds.POPULAR:
        ties -= THEME_AND_SONG * (known.is_a_theme != piece.is_a_theme)
    if one.pace and other.pace:
        ties += PACE if one.pace == other.pace else -PACE
    if known.seconds and piece.seconds:
        doublings = abs(math.log2(piece.seconds / known.seconds))
        ties -= OTHER_LENGTH * min(1, max(0, doublings - 1))
    if known.level == piece.level == HIGHEST_LEVEL:  # which is as wide as several others
        ties -= FAR_HARDER * max(0, (piece.difficulty or 0) - (known.difficulty or 0) - 0.1)
    if known.techniques and not (known.pk or known.style or shared_techniques(known, piece)):
        ties -= NOTHING_TO_NAME
    if known.techniques and piece.techniques:
        shared = sum(each.weight for each in shared_techniques(known, piece))
        ties += TECHNIQUES * (math.tanh(shared) - 0.3)  # most pairs share something
    return ties


def shared_techniques(known: Traits, piece: Traits) -> list[SharedTechnique]:
    """Those that are marked in at least one of the two, the most telling first."""
    shared = []
    for name in known.techniques:
        if other := piece.technique_marks.get(name):
            own = known.technique_marks[name]
            degrees, hands = (own["degree"], other["degree"]), {own["hand"], other["hand"]}
            if max(degrees) > Degree.SLIGHT and hands != {"left", "right"}:
                weight = math.prod(degrees) / 9 * (0.6 if name in COMMONPLACE else 1)
                hand = "" if "" in hands else min(hands, key="both".__eq__)
                shared.append(SharedTechnique(name, hand, weight / math.sqrt(len(hands))))
    return sorted(shared, key=lambda each: -each.weight)


def _world(known: Traits, pieces: Candidates, has_its_form: Array) -> Array:
    """Eras have no sharp edges: contemporaries, and pieces of one form, reach across them."""
    world = pieces.world.map(lambda each: worlds.world_nearness(known.style, known.era, *each))
    style = pieces.style.map(lambda each: worlds.style_nearness(known.style, each))
    in_time = pieces.composers.nearness_in_time(known.composer_id)[pieces.composer_rows]
    world = np.fmax(world, 0.9 * style * in_time)
    if known.style in worlds.BY_PERIOD:  # and an era is long: Debussy's is also Ligeti's
        world *= 0.8 + 0.2 * np.nan_to_num(in_time, nan=0.5) ** 0.5
    elif known.style in worlds.POPULAR:
        is_next_door = pieces.style.among(*worlds.POPULAR) & (style < 1)
        world *= np.where(is_next_door, 0.75 + 0.25 * np.nan_to_num(in_time, nan=0.5), 1)
    return np.asarray(world + 0.35 * (1 - world) * has_its_form * (world > 0.3))


def _by_books(known: Traits, pieces: Candidates) -> Array:
    ties = np.zeros(len(pieces))
    for book in known.books:
        shelf = pieces.shelves[book]
        closeness = math.sqrt(SMALL_BOOK / max(len(shelf.in_book), SMALL_BOOK))
        closeness /= 1 + shelf.is_for_an_exam  # whose pieces are chosen to differ
        for members, tie in ((shelf.in_book, BOOK * closeness), (shelf.in_series, SERIES)):
            rows = pieces.rows_of(members)
            ties[rows] = np.maximum(ties[rows], tie)
    return ties
