"""The order in which techniques are taught, which is model-labelled, and keeping to it."""

from dataclasses import replace

from catalog.curricula.slots import Slot
from catalog.pieces.models import Piece

TEACHING_ORDER = """
    scales chords broken-chords alberti-bass repeated-notes syncopation hand-crossing ornaments
    chromatic arpeggios counterpoint thirds sixths leaps trills voicing octaves stretches tremolo
    polyrhythm
""".split()
BUILDS_ON: dict[str, tuple[str, ...]] = {
    "chromatic": ("scales",),
    "alberti-bass": ("broken-chords",),
    "arpeggios": ("broken-chords",),
    "sixths": ("thirds",),
    "octaves": ("thirds", "sixths"),
    "stretches": ("octaves",),
    "tremolo": ("octaves",),
    "trills": ("ornaments",),
    "voicing": ("chords",),
    "polyrhythm": ("syncopation",),
}
MOST_MEETINGS = 4


def with_techniques(slots: list[Slot], techniques: list[str]) -> list[Slot]:
    """Gives the techniques their slots, in rounds, and leaves a third free if there are enough."""
    in_order = [each for each in TEACHING_ORDER if each in techniques]
    rounds = min(max(len(slots) * 2 // 3 // max(len(in_order), 1), 2), MOST_MEETINGS)
    lessons = (in_order * rounds)[: len(slots)]
    places = {index * len(slots) // len(lessons): name for index, name in enumerate(lessons)}
    return [replace(slot, technique=places.get(index, "")) for index, slot in enumerate(slots)]


class Training:
    """How far a draft has come with the techniques that were asked for."""

    def __init__(self, techniques: list[str]) -> None:
        self.awaited = set(techniques)  # whose first turn is still to come
        self.reached: dict[str, float] = {}  # the difficulty at which each was last trained

    def note(self, technique: str, piece: Piece | None) -> None:
        self.awaited.discard(technique)
        if piece and technique in piece.techniques:
            self.reached[technique] = piece.difficulty or 0

    def admits(self, piece: Piece, technique: str) -> bool:
        """A technique comes after those that it builds on, and then in ever harder pieces."""
        early = self.awaited.intersection(piece.techniques) - {technique}
        if not technique:
            return not early
        is_harder = (piece.difficulty or 0) > self.reached.get(technique, -1)
        is_too_soon = any(self.awaited.intersection(BUILDS_ON.get(each, ())) for each in early)
        return technique in piece.techniques and is_harder and not is_too_soon
