"""Small catalogues for paths."""

from itertools import count

from django.test import TestCase

from catalog.paths.outline import Outline
from catalog.paths.readiness import readiness
from catalog.students.repertoire import mark_piece
from catalog.students.standing import Standing
from tests.factories import finding, make_piece

_numbers = count()


def romantic(level, *techniques, title=None, **fields):
    """A technique is a finding, or its name with any hand: "octaves:left"."""
    found = [
        finding(each.partition(":")[0], hand=each.partition(":")[2] or "both")
        if isinstance(each, str)
        else each
        for each in techniques
    ]
    labels = {"era": "Romantic", "style": "classical", "published_level": level}
    title = title or f"Piece {next(_numbers)}"
    return make_piece(title, "Clara Schumann", techniques=found, estimate=level, **labels | fields)


def committed():
    return TestCase.captureOnCommitCallbacks(execute=True)


def mark(*args):
    with committed():
        mark_piece(*args)


def ready_for(goal, student):
    return readiness(Standing(student), goal)


def outline_of(goal, student):
    return Outline.of(ready_for(goal, student))
