"""How long things take a pupil who has one lesson a week. The figures are model-labelled."""

from django.db.models import TextChoices

from catalog.pieces.boards import Board


class Pace(TextChoices):
    GENTLE = "gentle", "Gentle"
    USUAL = "usual", "Usual"
    BRISK = "brisk", "Brisk"


SLOWNESS: dict[str, float] = {Pace.GENTLE: 1.3, Pace.USUAL: 1, Pace.BRISK: 0.75}
WEEKS_A_LEVEL = 40
WEEKS_A_PIECE = (1.5, 2, 2, 2.5, 3, 3, 3.5, 4, 5, 6, 6)  # by level
WEEKS_FOR_AN_EXAM = (12, 16, 16, 16, 20, 24, 24, 28, 32, 40, 40)  # from its first piece, by level
WEEKS_A_SUPPLEMENT = 3
QUICK_STUDY = 0.6  # of a piece's weeks, for a pupil who is above its level
# An adult's book covers the ground of three of a child's.
_WEEKS_A_LESSON_BOOK = {"faber_adult": 44, "alfred_adult": 52, "thompson": 20}


def weeks_for_a_lesson_book(method: Board) -> int:
    return _WEEKS_A_LESSON_BOOK.get(method.key, 28)


def weeks_a_unit(level: int) -> int:
    return 4 if level < 8 else 6
