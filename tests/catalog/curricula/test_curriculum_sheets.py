import pytest

from catalog.curricula.editing import create_curriculum
from catalog.curricula.plan import Plan
from catalog.curricula.sheets import curriculum_from_sheet, curriculum_from_text, curriculum_rows
from catalog.models import Item, Unit
from catalog.pieces.boards import BOARDS
from catalog.sheets.writing import WRITERS
from tests.factories import make_piece, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def teacher():
    make_piece("Für Elise", "Ludwig van Beethoven", catalogue="WoO 59", published_level=5)
    make_piece("A Skating Waltz", "Boris Berlin", published_level=0)
    return make_user()


@pytest.mark.parametrize("kind", WRITERS)
def test_an_export_imports_back_unchanged(teacher, kind):
    piece = make_piece("Minuet", published_level=1)
    own = Item(
        title="Für Elise", composer="=Me", own_level=0, notes="Two\nlines; “quoted”", role="own"
    )
    units = [
        (
            Unit(title="Term", notes="+ scales"),
            [own, Item(piece=piece, is_locked=True, own_seconds=7)],
        ),
        (Unit(title="Term"), []),
        (Unit(title="1"), [Item(piece=piece), Item(title="Unit")]),
    ]
    original = create_curriculum(
        teacher, "@Mia", units, notes="Notes", programme="rcm:3", minutes=9
    )
    rows = list(curriculum_rows(Plan.of(original)))
    back = curriculum_from_sheet(teacher, "file name", WRITERS[kind](rows), BOARDS["rcm"])
    assert list(curriculum_rows(Plan.of(back))) == rows


def test_a_teachers_own_sheet_loses_no_row_and_no_word(teacher):
    saved = (
        "Autumn;;;\n\nPiece;Composer;Grade;Comments\nFur Elise;Beethoven;Grade 5;slowly\n"
        ";;;\nWaltz;Berlin;;\nOwn tune;Me;Grade 4;\nOther tune;;early;\n;Just a name;;\n"
    )
    plan = Plan.of(curriculum_from_sheet(teacher, "Ours", saved.encode("cp1252"), BOARDS["rcm"]))
    assert [(str(item), item.level, item.notes, len(item.candidates)) for item in plan.items] == [
        ("Own tune", 3, "", 0),
        ("Für Elise, WoO 59", 5, "slowly", 0),
        ("Waltz", None, "", 1),
        ("Other tune", None, "early", 0),
        ("Just a name", None, "", 0),
    ]


def test_a_sheet_with_terms_keeps_them_and_one_without_a_header_is_a_list(teacher):
    plan = Plan.of(
        curriculum_from_text(teacher, "Ours", "Term\tTitle\nAutumn\tB\n\tA\nSpring\tC", None)
    )
    assert {str(unit): list(map(str, items)) for unit, items in plan.units.items()} == {
        "Autumn": ["B", "A"],
        "Spring": ["C"],
    }
    bare = Plan.of(
        curriculum_from_sheet(teacher, "Ours", b"Beethoven,Fur Elise\nSomething else\n", None)
    )
    assert list(map(str, bare.items)) == ["Für Elise, WoO 59", "Something else"]
