from datetime import date

import pytest
from django.utils import timezone

from catalog.pieces.boards import BOARDS
from catalog.sheets.writing import write_xlsx
from catalog.studio.roster import enrol, read_roster
from inference.errors import UnusableInput
from tests.factories import make_book, make_pupil, make_user

pytestmark = pytest.mark.django_db
YEAR = timezone.localdate().year + 1
MIA, TOM = ("Mia Ödman", "abrsm:3", date(YEAR, 3, 14)), ("Tom Li", "faber:2a", None)


@pytest.fixture
def teacher():
    return make_user()


def read(teacher, content, **options):
    lines = (each for each in read_roster(teacher, content, **options) if not each.is_left_out)
    return [(e.details.name, e.details.grade, e.details.exam_date) for e in lines]


def paste(teacher, text):
    enrol(teacher, [each.details for each in read_roster(teacher, text) if not each.is_left_out])
    return sorted(teacher.pupils.values_list("name", "grade"))


@pytest.mark.parametrize(
    "content",
    [
        f"Mia Ödman, ABRSM 3, 14 March {YEAR}\nTom Li, Faber 2A",
        f"My pupils:\n1. Mia Ödman – ABRSM Grade 3 – 14/3/{YEAR}\n2. Tom Li (Faber 2A)",
        f"Mia\tÖdman\tABRSM\t3\t{YEAR}-03-14\tmum@example.org\nTom\tLi\tPiano Adventures 2A",
        f"Studio\n\nSurname;First name;Born;ABRSM grade;Book;Exam date\n"
        f"Ödman;Mia;1.2.2017;3;;14.03.{YEAR}\nLi;Tom;3.4.2019;;Faber 2A;\nTotal;;;2".encode(
            "cp1252"
        ),
        write_xlsx(
            [
                ("Pupil", "Age", "Board", "Level", "Next exam"),
                ("Mia Ödman", 9, "ABRSM", "Gr. 3", f"March 14th, {YEAR}"),
                ("Tom Li", 7, "Faber", "2A", "tbc"),
            ]
        ),
    ],
    ids=["typed", "numbered", "cells", "csv", "workbook"],
)
def test_a_list_is_read_however_it_is_kept(teacher, content):
    assert read(teacher, content) == [MIA, TOM]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mia, Tom, and Ada", ["Mia", "Tom", "Ada"]),
        ("Ödman, Mia\nThompson, Alfred", ["Ödman, Mia", "Thompson, Alfred"]),
        (
            "Name\nMonday\nApril\nMay\nMia (Tuesday)\n李明",
            ["April", "May", "Mia (Tuesday)", "李明"],
        ),
        ("Name,Grade\nMia\tLi,", ["Mia Li"]),
        ("Mia, 9, 07700 900123\nTom, 3/4/2018", ["Mia", "Tom"]),
        ("Mia (9)\nTom aged 7\nAda - 9 years old\nBo born 3/4/2018", ["Mia", "Tom", "Ada", "Bo"]),
        ("Mia - mum 07700 900123\nTom <tom@example.org>\nAda, beginner", ["Mia", "Tom", "Ada"]),
        ("Mia, Aria and Tom", ["Mia", "Aria", "Tom"]),
        ("Mia Ödman, Tom Li", ["Mia Ödman", "Tom Li"]),
        ("Monday: Mia, Tom\nAda, Bo, Cy\nDi", ["Mia", "Tom", "Ada", "Bo", "Cy", "Di"]),
        ("Li, Tom\nHoliday, Bo\nvan Berg, Mia", ["Li, Tom", "Holiday, Bo", "van Berg, Mia"]),
        ("Mia Ödman\tEva\nTom Li\tWei", ["Mia Ödman", "Tom Li"]),
        ("1.Mia\n2 Tom\n4pm Ada\nSat 17.00-17.30 Sun Li", ["Mia", "Tom", "Ada", "Sun Li"]),
    ],
)
def test_names_stay_names_and_an_age_or_a_birthday_is_not_taken(teacher, text, names):
    assert read(teacher, text) == [(name, "", None) for name in names]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mia, grade 3\nTom (9), Faber 2A", "Mia"),
        ("Mia G3, Tom Faber 2A", "Mia"),
        ("Mon 4pm - Mia working towards grade 3\nTue\t16:30\tTom\tFaber 2A", "Mia"),
        ("Ödman, Mia - Grade 3 exam in spring\nTom 07700 900123 (Faber 2A)", "Ödman, Mia"),
    ],
)
def test_a_grade_is_found_wherever_it_is_typed(teacher, text, name):
    expected = [(name, "abrsm:3", None), ("Tom", "faber:2a", None)]
    assert read(teacher, text, board=BOARDS["abrsm"]) == expected


def test_a_date_that_reads_two_ways_goes_by_the_others_or_is_remarked_on(teacher):
    (line,) = read_roster(teacher, f"Mia, 3/4/{YEAR}")
    assert (line.details.exam_date, len(line.remarks)) == (date(YEAR, 4, 3), 1)
    assert read(teacher, f"Mia, 3/4/{YEAR}", is_day_first=False)[0][2] == date(YEAR, 3, 4)
    line, _ = read_roster(teacher, f"Mia, 3/4/{YEAR}\nTom, 6/25/{YEAR}")
    assert (line.details.exam_date, line.remarks) == (date(YEAR, 3, 4), [])


def test_what_is_not_understood_is_said_and_the_pupil_is_still_added(teacher):
    book = make_book("Piano Town, Lessons, Level 1")
    mia, tom = read_roster(
        teacher, "Name,Grade,Book,Exam\nMia,ABRSM 14,Unheard Of,soon\nTom,,piano town lessons 1,"
    )
    assert (mia.is_new, len(mia.remarks), tom.details.book) == (True, 3, book)
    assert read_roster(teacher, "Tom, Piano Town Lessons Level 1")[0].details.book == book
    with pytest.raises(UnusableInput, match="Give each pupil a line"):
        read_roster(teacher, "Mia, " * 101)
    with pytest.raises(UnusableInput, match="No column is headed"):
        read_roster(teacher, "Grade,Book\nABRSM 3,")
    with pytest.raises(UnusableInput, match="1,000 rows"):
        read_roster(teacher, "Mia\n" * 1001)


def test_pasting_again_adds_nobody_twice_and_replaces_nothing(teacher):
    make_pupil("Ada", teacher, grade="rcm:5"), make_pupil("Tom", teacher, is_archived=True)
    text = "Mia, ABRSM 1\nMia, ABRSM 5\nmia, ABRSM 5\nADA, RCM 4\nTom, Faber 1"
    expected = [("Ada", "rcm:5"), ("Mia", "abrsm:1"), ("Mia", "abrsm:5"), ("Tom", "faber:1")]
    assert paste(teacher, text) == paste(teacher, f"{text}\n{text}") == expected
    assert paste(teacher, "Mia") == expected


def test_a_listed_exam_takes_the_place_of_a_past_one_only(teacher):
    make_pupil("Ada", teacher, exam_date=date(2020, 1, 1))
    make_pupil("Tom", teacher, exam_date=date(YEAR, 6, 1))
    paste(teacher, f"Ada, {YEAR}-03-14\nTom, {YEAR}-03-14")
    assert [each.exam_date.month for each in teacher.pupils.all()] == [3, 6]
