import io
from datetime import time

import openpyxl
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


def items_of(teacher, content):
    return Plan.of(curriculum_from_sheet(teacher, "Ours", content, None)).items


def test_headings_may_have_further_words_and_unknown_columns_become_notes(teacher):
    saved = "Name;Piece / Study;RCM Level;Teacher Notes;Book\nEmma;My tune;4;slowly;Blue one"
    (item,) = items_of(teacher, saved.encode())
    assert (item.title, item.level) == ("My tune", 3)
    assert item.notes == "slowly\nName: Emma\nBook: Blue one"


def test_a_worksheet_without_a_header_is_kept_and_a_time_is_as_it_was_typed(teacher):
    book = openpyxl.Workbook()
    for row in (["Title", "Length"], ["One", time(1, 10)], ["Two", time(0, 3)], ["Three", 3]):
        book.active.append(row)
    book.active["B2"].number_format = "h:mm"
    book.create_sheet().append(["Four"])
    book.save(saved := io.BytesIO())
    found = [(each.title, each.seconds, each.notes) for each in items_of(teacher, saved.getvalue())]
    assert found == [
        ("One", 70, ""),
        ("Two", 180, ""),
        ("Three", None, "Length: 3"),
        ("Four", None, ""),
    ]


@pytest.mark.parametrize("saved", ["Title,Minutes\nTune,2.5", "Title,Time\nTune,2.5 min"])
def test_a_length_may_be_in_minutes(teacher, saved):
    assert items_of(teacher, saved.encode())[0].seconds == 150


@pytest.mark.parametrize(
    ("pasted", "is_sure"),
    [
        ("1.\tFür Elise", True),
        ("Piece;Grade\nFür Elise;5", True),
        ("Für Elise, Grade 1", False),
        ("Für Elise - first section only", False),
        ("Beethoven Für Elise posth", False),
    ],
)
def test_what_may_be_another_version_is_asked_about(teacher, pasted, is_sure):
    (item,) = Plan.of(curriculum_from_text(teacher, "Ours", pasted, None)).items
    assert (bool(item.piece), len(item.candidates)) == (is_sure, not is_sure)


def test_an_export_can_be_edited_before_it_comes_back(teacher):
    units = [(Unit(title="Autumn"), [Item(piece=make_piece("Minuet", published_level=1))])]
    rows = list(curriculum_rows(Plan.of(create_curriculum(teacher, "Mia", units))))
    rows[1][:2] = ["Beethoven", "Für Elise"]
    rows.append(["", "Scales", "", "", "AUTUMN"])
    plan = Plan.of(curriculum_from_sheet(teacher, "Ours", WRITERS["csv"](rows), None))
    assert [list(map(str, items)) for items in plan.units.values()] == [
        ["Für Elise, WoO 59", "Scales"]
    ]
