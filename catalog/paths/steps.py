"""A path's steps as they stand today, after merges and the student's marks."""

from dataclasses import dataclass

from catalog.paths.models import SavedPath
from catalog.pieces.models import Piece
from catalog.pieces.queries import pieces_by_id
from catalog.students.models import RepertoireEntry
from catalog.students.repertoire import PLAYED, Feel, Status
from catalog.students.standing import Standing


@dataclass(frozen=True)
class Step:
    piece: Piece
    stored_id: int  # by which the path names it: after a merge, not the piece's own
    entry: RepertoireEntry | None = None  # the student's mark on it, or on its whole work
    replaces: "Step | None" = None

    @property
    def was_too_hard(self) -> bool:
        return bool(self.entry and self.entry.feel == Feel.HARD)

    @property
    def is_given_up(self) -> bool:
        return bool(self.entry and gives_up(self.entry))

    @property
    def to_be_replaced(self) -> "Step | None":
        """Itself if it is given up, or a step that was too hard and for which it is no easier."""
        if self.is_given_up:
            return self
        hard = self.replaces if self.replaces and self.replaces.was_too_hard else None
        return hard if hard and hard.piece.level == self.piece.level and not self.entry else None

    @property
    def is_begun(self) -> bool:
        return bool(self.entry and self.entry.status in PLAYED) and not self.is_given_up

    @property
    def is_learned(self) -> bool:
        return bool(self.entry and self.entry.status == Status.LEARNED) and not self.is_given_up

    @property
    def is_ahead(self) -> bool:
        return not (self.is_learned or self.is_given_up)

    @property
    def stage(self) -> int | None:
        """The level under which it stands. A replacement keeps the place of what it replaces."""
        return self.replaces.stage if self.replaces else self.piece.level


def gives_up(entry: RepertoireEntry) -> bool:
    return entry.feel == Feel.HARD or entry.status == Status.REFUSED


def steps_on(path: SavedPath, standing: Standing) -> list[Step]:
    """Reads a path. A step that was given up shows as its replacement, once it has one.

    When that mark is undone the step is back, and its replacement stays only if it was begun.
    """
    pieces = pieces_by_id([*path.steps, *path.stand_ins.values()])
    works = [piece.work_id for piece in pieces.values() if piece.work_id]
    marks = standing.entries.filter(piece__in=[*pieces.values(), *works]).select_related(None)
    entries = {entry.piece_id: entry for entry in marks.defer(None)}
    seen = {path.goal_id}

    def read(stored_id: int | None, replaces: Step | None = None) -> list[Step]:
        if stored_id not in pieces or (piece := pieces[stored_id]).pk in seen:
            return []
        seen.add(piece.pk)
        step = Step(piece, stored_id, _mark_on(piece, entries), replaces)
        stand_in = path.stand_ins.get(str(stored_id))
        if step.is_given_up:
            return read(stand_in, step) or [step]
        return [*(each for each in read(stand_in) if each.is_begun), step]

    return [step for stored_id in path.steps for step in read(stored_id)]


def steps_of(path: SavedPath) -> list[Piece]:
    return [step.piece for step in steps_on(path, Standing(path.student))]


def pieces_ahead(path: SavedPath) -> list[Piece]:
    return [step.piece for step in steps_on(path, Standing(path.student)) if step.is_ahead]


def next_among(steps: list[Step]) -> Step | None:
    """The step that they are learning, or else the first that is still to be learned."""
    ahead = [step for step in steps if step.is_ahead]
    return min(ahead, key=lambda step: not step.is_begun, default=None)


def _mark_on(piece: Piece, entries: dict[int, RepertoireEntry]) -> RepertoireEntry | None:
    own, whole = entries.get(piece.pk), entries.get(piece.work_id or 0)
    is_whole_learned = whole and whole.status == Status.LEARNED and whole.feel != Feel.HARD
    return whole if is_whole_learned and not (own and own.feel == Feel.HARD) else own
