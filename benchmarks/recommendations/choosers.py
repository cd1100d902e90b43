"""Putting one question to Gradus and to each baseline."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from uuid import uuid4

import click
from django.db import transaction
from django.db.models import Q

from benchmarks.recommendations.baselines import BASELINES, Question, Vectors
from catalog.pieces.models import LISTED, Piece
from catalog.pieces.queries import families_of, listed_pieces
from catalog.recommendations import after, for_student
from catalog.recommendations.for_student import Aim
from catalog.students.repertoire import Status, mark_piece, student_for
from catalog.students.standing import Standing
from inference.levels import HIGHEST_LEVEL

GRADUS = "Gradus"
Lists = dict[str, list[Piece]]  # by chooser


@contextmanager
def undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@dataclass
class Panel:
    alone: bool = False
    reads: bool = False

    @cached_property
    def pieces(self) -> list[Piece]:
        """The solos that have a level, as they are at first use, the best known first."""
        solos = listed_pieces().filter(LISTED, is_duet=False).defer("weighing", "technique_marks")
        return list(solos.order_by("-prominence", "pk"))

    @cached_property
    def _vectors(self) -> Vectors:
        return Vectors()

    def after(self, piece: Piece) -> Lists:
        """What follows on a piece's page."""
        picks, level = [each.piece for each in after.next_after_piece(piece)], piece.level or 0
        return self._beside(picks, level, [piece], Q(level__in=(level, level + 1)), after.HOW_MANY)

    def for_student(self, learned: list[Piece], level: int, aim: Aim) -> Lists:
        """The picks for a student who has learned these pieces and said nothing else."""
        with undone():
            student = student_for(uuid4())
            for piece in learned:
                mark_piece(student, piece, Status.LEARNED)
            picks = for_student.advice_for_student(Standing(student), level, aim, changes=0).picks
        levels = (min(level + 1, HIGHEST_LEVEL),) if aim == Aim.STEP_UP else (level - 1, level)
        wanted = Q(level__in=levels) & for_student.fits_a_lesson(max(levels))
        own = [each.piece for each in picks]
        return self._beside(own, level, learned[::-1], wanted, for_student.HOW_MANY)

    def _beside(
        self, own: list[Piece], level: int, played: list[Piece], wanted: Q, limit: int
    ) -> Lists:
        if self.alone:
            return {GRADUS: own}
        ids = set(Piece.objects.filter(wanted).values_list("pk", flat=True)) - families_of(played)
        choice = [piece for piece in self.pieces if piece.id in ids]
        question = Question(level, played, choice, limit, self._vectors)
        return {GRADUS: own} | {name: choose(question) for name, choose in BASELINES.items()}

    def read(self, heading: str, picks: list[Piece], wrong: list[Piece] | None = None) -> None:
        if self.reads:
            click.echo(f"\n{heading}")
            for piece in picks:
                facts = ", ".join(filter(None, (piece.era, piece.style, piece.mood)))
                mark = "✗" if piece in (wrong or ()) else " "
                click.echo(f" {mark} {piece.level} {named(piece)} [{facts}]")


def named(piece: Piece) -> str:
    return f"{piece.composer.surname}, {piece}"
