"""What to play after one piece: from its level to one above, and from another work."""

from dataclasses import replace

from django.db.models import Q

from catalog.analyses.models import Analysis
from catalog.pieces.models import Piece
from catalog.pieces.queries import families_of
from catalog.recommendations.anchors import Anchor, anchor_of_recording, anchors_of
from catalog.recommendations.choosing import Advice, Suggestion, Wish, advise, suggest
from catalog.recommendations.clues import by_its_name, by_its_neighbours
from catalog.recommendations.method_steps import Rungs
from catalog.search.recognition import Recognised

HOW_MANY, CHANGES = 8, 2
FIRST_LESSONS = 0.1  # a level; below it, a recording is as plain as the first pages of a method
IN_FIRST_BOOKS = Q(difficulty__lt=0)


def next_after_piece(piece: Piece, limit: int = HOW_MANY) -> list[Suggestion]:
    return advice_after_piece(piece, limit, changes=0).picks


def advice_after_piece(piece: Piece, limit: int = HOW_MANY, changes: int = CHANGES) -> Advice:
    if piece.level is None:
        return Advice()
    wish = _wish(piece.level, anchors_of([piece]), [piece])
    own = Rungs.of_piece(piece)
    if own and piece.level == 0 and (near := own.moved((0, 1))):
        # Level 0 holds several of a method's books, and the rest of level 1 is further still.
        wish = replace(wish, allowed=wish.allowed & near.condition, rung=own)
    else:
        wish = replace(wish, allowed=wish.allowed & ~IN_FIRST_BOOKS, rung=own)
    return advise(wish, limit, changes)


def next_after_recording(analysis: Analysis, recognised: Recognised | None) -> list[Suggestion]:
    return advice_after_recording(analysis, recognised, changes=0).picks


def advice_after_recording(
    analysis: Analysis, recognised: Recognised | None, changes: int = CHANGES
) -> Advice:
    """Leaves out the piece that the recording names, and every piece that has its notes.

    Only a recording that is known, or named after something known, has a world,
    from which another can be a change.
    """
    named = analysis.recording and (analysis.recording.offered_to or analysis.recording.piece)
    played = [*filter(None, [named]), *(recognised.pieces if recognised else ())]
    anchor = anchor_of_recording(analysis, next(iter(played), None))
    if not played and analysis.recording:
        anchor = by_its_name(anchor, analysis.recording.name) or anchor
    guesses = [] if anchor.piece else by_its_neighbours(anchor)
    wish = _wish(analysis.whole_level, [anchor, *guesses], played)
    if analysis.level < FIRST_LESSONS:
        return Advice(_after_first_lessons(wish if played else replace(wish, anchors=[])))
    return advise(wish, HOW_MANY, changes if anchor.piece else 0)


def _after_first_lessons(wish: Wish) -> list[Suggestion]:
    """Pieces of the methods' first books, then the rest of level 0. Few of them have notes."""
    wish = replace(wish, levels=(0,))
    early = suggest(replace(wish, allowed=wish.allowed & IN_FIRST_BOOKS), HOW_MANY // 2)
    taken = [each.piece for each in early]
    later = replace(wish, allowed=wish.allowed & ~IN_FIRST_BOOKS, taken=taken)
    return early + suggest(later, HOW_MANY - len(early))


def _wish(level: int, anchors: list[Anchor], played: list[Piece]) -> Wish:
    others = ~Q(pk__in=families_of(played)) if played else Q()
    return Wish(level, (level, level + 1), anchors, others)
