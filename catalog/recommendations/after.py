"""What to play after one piece: from its level to one above, and from another work."""

from dataclasses import replace

from django.db.models import Q

from catalog.analyses.models import Analysis
from catalog.pieces.models import Piece
from catalog.pieces.queries import families_of
from catalog.recommendations.anchors import Anchor, anchors_of
from catalog.recommendations.choosing import Suggestion, Wish, suggest
from catalog.recommendations.method_steps import Rungs
from catalog.search.recognition import Recognised

HOW_MANY = 8
FIRST_LESSONS = 0.1  # a level; below it, a recording is as plain as the first pages of a method


def next_after_piece(piece: Piece, limit: int = HOW_MANY) -> list[Suggestion]:
    if piece.level is None:
        return []
    wish = _wish(piece.level, anchors_of([piece]), [piece])
    own = Rungs.of_piece(piece)
    if own and own.grades[0].level < 0 and (near := own.moved((0, 1))):
        # After a first lesson's piece, the rest of level 0 is already several books away.
        wish = replace(wish, allowed=wish.allowed & near.condition)
    return suggest(wish, limit)


def next_after_recording(analysis: Analysis, recognised: Recognised | None) -> list[Suggestion]:
    """Leaves out the piece that the recording names, and every piece that has its notes."""
    named = analysis.recording and (analysis.recording.offered_to or analysis.recording.piece)
    played = [*filter(None, [named]), *(recognised.pieces if recognised else ())]
    techniques = tuple(each.name.value for each in analysis.findings.techniques)
    anchor = Anchor(next(iter(played), None), analysis.vector, analysis.encoder, techniques)
    wish = _wish(analysis.whole_level, [anchor], played)
    return _after_first_lessons(wish) if analysis.level < FIRST_LESSONS else suggest(wish, HOW_MANY)


def _after_first_lessons(wish: Wish) -> list[Suggestion]:
    """Pieces of the methods' first books, then the rest of level 0."""
    wish, is_early = replace(wish, levels=(0,)), Q(difficulty__lt=0)
    early = suggest(replace(wish, allowed=wish.allowed & is_early), HOW_MANY // 2)
    later = replace(wish, allowed=wish.allowed & ~is_early, taken=[each.piece for each in early])
    return early + suggest(later, HOW_MANY - len(early))


def _wish(level: int, anchors: list[Anchor], played: list[Piece]) -> Wish:
    others = ~Q(pk__in=families_of(played)) if played else Q()
    return Wish(level, (level, level + 1), anchors, others)
