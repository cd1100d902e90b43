"""Who grades pieces, and roughly what their grades are on our scale."""

from django.db import models


class Board(models.TextChoices):
    HENLE = "henle", "Henle"
    PIANO_STREET = "piano_street", "Piano Street"


# The median Piano Syllabus level of pieces that stand on both scales: docs/catalogue.md.
LEVEL_OF_GRADE: dict[str, dict[str, float]] = {
    Board.HENLE: {"1": 1, "2": 3, "3": 4, "4": 5, "5": 6, "6": 7.5, "7": 8, "8": 10, "9": 10},
    Board.PIANO_STREET: {"1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "8+": 9},
}
