"""A student's tastes: the worlds of what they have played, and the styles and moods they named."""

import math
from dataclasses import replace
from itertools import zip_longest

from catalog.naming.styles import Style
from catalog.pieces.models import Piece
from catalog.recommendations.anchors import Anchor, anchors_of
from catalog.recommendations.traits import Traits
from catalog.recommendations.worlds import world_nearness
from catalog.students.standing import Standing

MOST_LIKED, MOST_TASTES, MOST_ANCHORS = 20, 4, 5
ONE_TASTE = 0.75  # in the nearness of two pieces' worlds
UNNAMED = 0.25  # of the named styles' share goes to all else that they have played


def anchors_for(standing: Standing) -> list[Anchor]:
    """The latest pieces of each taste, and any style that they named and have not played."""
    styles = standing.student.styles
    tastes = _tastes(standing.liked(MOST_LIKED), styles)
    in_turn = [piece for turn in zip_longest(*tastes) for piece in turn if piece][:MOST_ANCHORS]
    taste_of = {piece.pk: number for number, taste in enumerate(tastes) for piece in taste}
    shares = [math.sqrt(len(taste)) for taste in tastes]
    if styles:
        unnamed = sum(taste[0].style not in styles for taste in tastes)
        shares = [1 if t[0].style in styles else UNNAMED * len(styles) / unnamed for t in tastes]
    anchors = []
    for anchor in anchors_of(in_turn):
        taste = taste_of[anchor.traits.pk]
        # Comparing vectors takes time, so a taste has only that of its latest piece.
        vector = anchor.vector if anchor.piece == tastes[taste][0] else None
        anchors.append(replace(anchor, vector=vector, taste=taste, share=shares[taste]))
    played = {taste[0].style for taste in tastes}
    likings = [Traits(style=style) for style in styles if style not in played]
    if not (anchors or likings):
        likings = [Traits(mood=mood) for mood in standing.student.moods]
    return anchors + [Anchor(each, taste=n) for n, each in enumerate(likings, len(tastes))]


def _tastes(liked: list[Piece], named: list[str]) -> list[list[Piece]]:
    """Groups the pieces by world. A carol speaks for them only while it is their latest piece."""
    tastes: list[list[Piece]] = []
    for piece in liked:
        if piece.style != Style.CHRISTMAS or piece == liked[0] or piece.style in named:
            own = next((taste for taste in tastes if _are_of_one_taste(taste[0], piece)), None)
            if own:
                own.append(piece)
            else:
                tastes.append([piece])
    kept = sorted(tastes[1:], key=lambda taste: (taste[0].style not in named, -len(taste)))
    return [*tastes[:1], *kept][:MOST_TASTES]


def _are_of_one_taste(one: Piece, other: Piece) -> bool:
    return world_nearness(one.style, one.era, other.style, other.era) >= ONE_TASTE
