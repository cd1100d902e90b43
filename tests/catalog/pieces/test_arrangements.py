"""An arrangement is no movement of its tune, and never passes as the original."""

import pytest

from catalog.browsing.export import piece_rows
from catalog.identifying.placing import CatalogueLibrarian
from catalog.imports.sources.sheet import read_sheet_file
from catalog.lists.entries import Entry, read_grade
from catalog.lists.matching import Matcher
from catalog.paths.readiness import readiness
from catalog.pieces.boards import board_in
from catalog.pieces.queries import parts_of, pieces_with_ids
from catalog.recommendations.after import next_after_piece
from catalog.recommendations.anchors import anchors_of
from catalog.recommendations.for_student import Aim, advice_for_student
from catalog.review.levels import doubtful_levels
from catalog.sheets.writing import WRITERS
from catalog.students.played import played_piece
from catalog.students.repertoire import mark_piece, state_level, student_for
from catalog.students.standing import Standing
from inference.errors import UnusableInput
from tests.community import fresh, graded_link, merged, queue
from tests.factories import make_arrangement, make_book, make_piece, make_user
from tests.lists import brought

pytestmark = pytest.mark.django_db
BEETHOVEN = "Ludwig van Beethoven"


@pytest.fixture
def elise():
    return make_piece("Für Elise", BEETHOVEN, catalogue="WoO 59", published_level=5, renown=16)


@pytest.fixture
def simple(elise):
    book = make_book("ShowTime Classics", board="faber", grade="2a")
    return make_arrangement(elise, "Nancy Faber", book)


@pytest.fixture
def ode():
    """A tune that is no piano piece, and its arrangements, the easiest first."""
    tune = make_piece("Ode to Joy", BEETHOVEN, renown=12)
    hard = make_arrangement(tune, "Lanning", published_level=3)
    easy = make_arrangement(tune, book=make_book("PreTime", board="faber", grade="primer"))
    return tune, easy, hard


def matched(composer, title, grade="", remark=""):
    entry = Entry(composer, title, remark=remark)
    read_grade(entry, grade, board_in(grade))
    match = Matcher().match(entry)
    return pieces_with_ids([match.piece] if match.piece else match.candidates), match.doubt


def test_it_is_named_with_its_arranger_and_book_and_is_no_part(elise, simple):
    assert str(simple) == "Für Elise, WoO 59 (arr. Nancy Faber, ShowTime Classics)"
    assert list(parts_of(elise)) == []
    assert (fresh(elise).level, simple.level) == (5, 0)


def test_the_original_is_new_to_a_student_who_played_an_arrangement_but_others_are_not(
    elise, simple
):
    make_arrangement(elise, "Agay", published_level=5)
    mark_piece(student := student_for(make_user()), simple, "learned")
    suggested = advice_for_student(Standing.of(student), 4, Aim.STEP_UP).picks
    assert [each.piece for each in suggested] == [elise]


def test_a_tune_takes_nothing_from_its_arrangements_and_is_neither_suggested_nor_reviewed():
    tune = make_piece("Ode to Joy", BEETHOVEN)
    heard = make_arrangement(tune, "Agay", angle=0, estimate=1)
    state_level(student := student_for(make_user()), 1)
    assert readiness(Standing.of(student), tune) is None
    assert anchors_of([tune])[0].vector is None
    another = make_arrangement(make_piece("Surprise", BEETHOVEN), "Agay", published_level=1)
    assert [each.piece for each in next_after_piece(another)] == [heard]
    assert [item.piece for item in queue()] == [heard]


def test_the_levels_of_a_collection_say_nothing_of_an_arrangement():
    for number in range(4):
        make_piece(f"Nocturne {number}", collection="Nocturnes", published_level=9)
    whole = make_piece("Nocturne 5", collection="Nocturnes", published_level=9)
    guessed = make_arrangement(whole, collection="Nocturnes", angle=0, estimate=1)
    assert "collection" not in next(doubtful_levels(only=guessed)).reason
    unheard = make_arrangement(whole, "Agay", collection="Nocturnes")
    assert graded_link(unheard, make_user(), level=1, angle=90).screening.doubt == ""


def test_it_cannot_be_merged_with_its_original(elise, simple):
    with pytest.raises(UnusableInput, match="An arrangement is not a duplicate"):
        merged(simple, elise)


def test_a_bare_title_means_the_original_and_an_arranger_the_arrangement(elise, simple):
    librarian = CatalogueLibrarian()
    assert librarian.place("Beethoven", "Für Elise, WoO 59").piece == elise.key
    assert librarian.place("Beethoven, arr. Faber", "Für Elise, WoO 59").piece == simple.key
    assert matched("", "fur elise") == matched("Beethoven", "Für Elise", "5") == ([elise], "")
    assert played_piece("fur elise").piece == elise


def test_a_teachers_row_that_may_mean_an_arrangement_is_offered_it(elise, simple, ode):
    tune, easy, hard = ode
    assert matched("Beethoven", "Für Elise", "Faber 2A") == ([simple], "")
    assert matched("Beethoven", "Für Elise", "1")[0] == [simple, elise]
    assert matched("Beethoven", "Für Elise (easy version)")[0] == [simple, elise]
    assert matched("Beethoven", "Ode to Joy", "3") == (
        [hard, easy, tune],
        "Each of its arrangements has its own level.",
    )
    assert played_piece("ode to joy").candidates == (easy, hard)


def test_a_lone_arrangement_is_only_offered():
    lone = make_piece("Hedwig’s Theme", "John Williams", is_arrangement=True, renown=16)
    doubt = "This is an arrangement, and yours may be another."
    assert matched("Williams", "Hedwig's Theme") == ([lone], doubt)


def test_an_export_tells_versions_apart_and_reads_back_as_them(elise, simple, tmp_path):
    rows = list(piece_rows([elise, simple], ""))
    assert [row[-1] for row in rows[1:]] == ["", "arr. Nancy Faber, ShowTime Classics"]
    (sheet := tmp_path / "pieces.csv").write_bytes(WRITERS["csv"](rows))
    assert [row.key for row in read_sheet_file(sheet).rows] == [elise.key, simple.key]
    assert set(brought(make_user(), sheet.read_bytes()).pieces) == {elise, simple}


@pytest.fixture
def hymn(ode):
    """An arrangement in a method's book for two levels."""
    book = make_book("FunTime Piano Hymns", kind="method", board="faber", grade="3a/3b")
    return make_arrangement(ode[0], "Nancy Faber", book)


@pytest.mark.parametrize(
    "row",
    [
        ("", "Ode to Joy - FunTime Hymns"),
        ("", "ode to joy funtime piano hymns p. 12"),
        ("", "FunTime Hymns: Ode to Joy (Beethoven)"),
        ("Beethoven", "Ode to Joy", "", "Book: Faber FunTime"),
        ("Beethoven", "Ode to Joy", "Faber 3A"),
        ("Beethoven", "Ode to Joy", "Faber 3B"),
    ],
)
def test_a_row_that_names_its_method_book_is_matched(hymn, row):
    assert matched(*row) == ([hymn], "")


@pytest.mark.parametrize(
    "row",
    [
        ("", "Ode to Joy (FunTime)"),
        ("", "Ode to Joy, piano hymns"),
        ("", "Ode to Joy - FunTime Classics"),
        ("Mier", "Ode to Joy - FunTime Hymns"),
    ],
)
def test_a_row_that_only_may_name_it_is_not(hymn, row):
    assert matched(*row) != ([hymn], "")


def test_a_duet_that_is_called_one_is_no_other_version():
    duet = make_piece("Hornpipe Rondo", is_duet=True)
    assert "version" not in matched("Haydn", "Hornpipe Rondo (duet)")[1]
    assert matched("Haydn", "Hornpipe Rondo", remark="duet") == ([duet], "")
