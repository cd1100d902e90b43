import pytest

from benchmarks.recommendations.kindred import is_kindred, rows_of
from catalog.models import Composer, Piece
from catalog.starter.editorial import Register

TOCCATA = Piece(
    title="Toccata in D minor",
    composer=Composer(key="sergei-prokofiev"),
    era="20th century",
    style="classical",
)


@pytest.mark.parametrize(
    ("always", "alternatives", "holds"),
    [
        ("", "era=20th-century mood=none", True),
        ("version=original", "style=jazz | composer=@soviets title=toccat", True),
        ("version=arrangement", "composer=prokofiev", False),
        ("", "composer=kofiev | title=cata | era=20th-century mood=calm", False),
    ],
)
def test_a_rule_needs_all_terms_of_one_alternative(always, alternatives, holds):
    assert is_kindred(TOCCATA, always, alternatives) == holds


def test_every_rule_is_of_a_piece_in_the_register():
    keys = {line["key"] for line in Register.read().pieces}
    assert {row[0] for name in ("tuning", "held_out") for row in rows_of(name)} <= keys
