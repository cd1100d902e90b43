import pytest

from catalog.pieces.boards import BOARDS
from catalog.pieces.conversion import Cell, Reading, boards_beside, conversion_table, read_in
from inference.levels import LEVELS
from tests.factories import make_piece

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("board", "level", "name"),
    [
        ("abrsm", 0, "Initial"),
        ("rcm", 0, "Preparatory A to Preparatory B"),
        ("rcm", 3, "Level 3 to 4"),
        ("rcm", 9, "Level 10"),
        ("trinity", 9, "ATCL"),
        ("lcm", 0, "below Grade 1"),
        ("anzca", 10, "above Grade 8"),
    ],
)
def test_a_level_is_read_in_a_boards_own_words(board, level, name):
    assert read_in(BOARDS[board], level).name == name


def test_no_ladder_has_a_gap_and_every_grade_is_known_by_its_names():
    for board in BOARDS.values():
        reached = [level for level in LEVELS if board.grades_at(level)]
        assert reached == list(range(reached[0], reached[-1] + 1)), board
        for grade in board.grades:
            assert board.grade_named(grade.name.upper()) == board.grade_named(grade.code) == grade


def test_my_board_is_kept_and_a_converted_grade_is_marked(client):
    make_piece("Listed", published_level=5, listings=[("rcm", "8")])
    make_piece("Converted", published_level=7)
    make_piece("Listed lower", published_level=7, listings=[("rcm", "6")])
    client.post("/boards/mine/", {"board": "rcm"})
    response = client.get("/pieces/?grade_min=rcm:8&grade_max=rcm:8")
    assert [piece.title for piece in response.context["page"]] == ["Listed", "Converted"]
    assert 'title="RCM Level 8">8<' in response.text
    assert 'title="About RCM Level 8">≈8<' in response.text


def test_a_cell_has_its_middle_grade_its_spread_and_its_pieces(client):
    for grade in "556667":
        make_piece(listings=[("rcm", "8"), ("abrsm", grade)])
    cells = {name: cells for name, _, cells in conversion_table(BOARDS["rcm"])}["Level 8"]
    by_board = dict(zip(boards_beside(BOARDS["rcm"]), cells, strict=True))
    assert by_board[BOARDS["abrsm"]] == Cell(Reading("6", "Grade 6", True), "5–6", 6)
    assert by_board[BOARDS["ameb"]] == Cell(Reading("7", "Grade 7"))
    assert "6 pieces" in client.get("/boards/?from=rcm").text
