"""What a teacher is drafted, and what replacing keeps to."""

from collections import Counter

import pytest

from catalog.curricula.brief import Brief
from catalog.curricula.drafting.draft import draft_curriculum
from catalog.curricula.drafting.techniques import BUILDS_ON, TEACHING_ORDER
from catalog.curricula.editing import create_curriculum
from catalog.curricula.picking import pick_again
from catalog.curricula.plan import Plan
from catalog.curricula.programmes import check_programme
from catalog.curricula.replacing import replace_unlocked
from catalog.curricula.sources import Sources
from catalog.models import Item, Piece, Unit
from catalog.syllabuses.exams import exam_with_key
from inference.techniques.findings import Technique
from tests.factories import (
    finding,
    make_arrangement,
    make_book,
    make_piece,
    make_syllabus,
    make_user,
    put_in_book,
    put_on_list,
)

pytestmark = pytest.mark.django_db
LIVING = {"composer": "Ann Living", "era": "Modern"}


@pytest.fixture
def draft():
    teacher = make_user()
    return lambda **asked: Plan.of(draft_curriculum(teacher, "Year", Brief(**asked)))


def replaced(plan):
    replace_unlocked(plan.curriculum)
    return Plan.of(plan.curriculum)


def titles(plan):
    return [piece.title for piece in plan.pieces]


def to_buy(plan):
    return [volume.title for volume in Sources.of(plan).to_buy]


def book_of(title, names, *, paged=True, level=None, **facts):
    """The pieces are made last page first, so that their ids do not give the order."""
    book = make_book(title, **{"is_complete": True} | facts)
    for page, name in reversed(list(enumerate(names.split(", "), 1))):
        piece = make_piece(name, published_level=level, **LIVING)
        put_in_book(piece, book, page=10 * page if paged else None)
    return book


def faber(title, grade, names, **facts):
    return book_of(title, names, kind="method", board="faber", grade=grade, **facts)


def test_a_method_is_followed_in_its_order_into_the_next_book_with_two_others_at_most(draft):
    faber("Lesson Book 2A", "2a", "One, Two, Three")
    faber("Lesson Book 2B", "2b", "Four, Five, Six, Seven")
    for name, grade in (("Show", "2a"), ("Tell", "2a"), ("Chord", "2b"), ("Big", "4")):
        faber(name, grade, f"{name} x, {name} y, {name} z")
    plan = draft(method="faber", rungs=["2a"], weeks=52)
    followed = [title for title in titles(plan) if " " not in title]
    assert followed == ["One", "Two", "Three", "Four", "Five", "Six"]
    assert to_buy(plan) == ["Lesson Book 2A", "Lesson Book 2B", "Show", "Chord"]
    assert all(item.reason for item in plan.items)

    after = replaced(plan)
    assert [title for title in titles(after) if " " not in title] == followed
    assert to_buy(after) == ["Lesson Book 2A", "Lesson Book 2B", "Tell", "Chord"]


def test_what_is_not_known_of_a_book_is_said_and_not_invented(draft):
    faber("Lesson Book 2B", "2b", "Stray", paged=False, is_complete=False)
    plan = draft(method="faber", rungs=["2b"], weeks=32)
    assert plan.curriculum.notes == (
        "Gradus does not know the order of the pieces in Lesson Book 2B or in Faber Piano "
        "Adventures, Level 3A (lesson book), so the plan says only how far to get."
    )
    assert [item.title.removeprefix("Lesson Book 2B: ") for item in plan.items[:7]] == [
        *("begin the book", "through its first quarter", "carry on", "reach the middle"),
        *("carry on", "into its last quarter", "finish the book"),
    ]
    assert plan.items[7].unit.title == "Along the way in Lesson Book 2B"
    assert (titles(plan), len(plan.items), Sources.of(plan).unknown) == (["Stray"], 9, [])
    assert to_buy(plan) == ["Lesson Book 2B", "Faber Piano Adventures, Level 3A (lesson book)"]


def test_a_named_book_is_taken_up_where_the_pupil_is_and_leads_to_the_next_of_its_series(draft):
    first = book_of("Album 1", "A, B, C, D", level=2, series="Album")
    book_of("Album 2", "E, F", level=3, series="Album")
    plan = draft(book=first.key, level_from=2, begun=0.5, weeks=12)
    assert titles(plan) == ["C", "D", "E", "F"]
    assert "from week 9 it goes by level" in plan.curriculum.notes


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"starts": "2027-03-01"}, ["Tune", "Three Blind Mice"]),
        ({"starts": "2027-03-01", "audience": "adult"}, ["Tune"]),
        ({"starts": "2027-11-15", "audience": "adult"}, ["Tune", "Christmas Bells"]),
    ],
)
def test_carols_and_nursery_songs_keep_their_place_in_a_book_and_out_of_one(draft, asked, expected):
    book = book_of("Album", "Tune, Christmas Bells, Three Blind Mice", level=0)
    followed = draft(book=book.key, weeks=4, **asked)
    assert titles(followed) == expected
    assert "Left out of the book" in next(iter(followed.units)).notes
    assert set(titles(draft(weeks=8, **asked))) == set(expected)


def test_no_form_comes_three_times_running_and_no_tune_twice(draft):
    for number in range(6):
        make_piece(f"Minuet No. {number}", published_level=2, renown=12)
    tune = make_piece("Ode")
    for title in ("Ode", "Song of Joy"):
        make_arrangement(tune, title=title, published_level=2)
    forms = [piece.form for piece in draft(level_from=2, level_to=2, weeks=16).pieces]
    assert (forms.count(""), "Minuet " * 3 in " ".join(forms) + " ") == (1, False)


def test_a_limit_on_books_holds_through_replacing_and_owned_books_come_first(draft):
    for name in "ABC":
        book_of(name, ", ".join(f"{name}{n}" for n in range(4)), level=4)
    make_piece("Untraced", published_level=4, renown=15, **LIVING)
    asked = {"level_from": 4, "level_to": 4, "weeks": 8}
    plan = draft(most_books=1, **asked)
    assert (len(plan.pieces), len(to_buy(plan))) == (3, 1)
    Item.objects.filter(pk=plan.items[0].pk).update(is_locked=True)
    after = replaced(plan)
    assert (to_buy(after), len(set(after.pieces) - set(plan.pieces))) == (to_buy(plan), 1)
    assert {title[0] for title in titles(draft(owned=["c"], **asked))} == {"C"}


def test_no_book_is_bought_for_one_piece_in_a_draft_or_in_replacing(draft):
    book_of("Thick", ", ".join(f"Tune {n}" for n in range(16)), level=2)
    for name in ("Hit", "Other hit"):
        put_in_book(make_piece(name, published_level=2, renown=15, **LIVING), make_book(name))
    plan = draft(level_from=2, level_to=2, weeks=16, most_books=3)
    for each in (plan, replaced(plan)):
        assert (len(each.pieces), to_buy(each)) == (8, ["Thick"])


def test_the_last_weeks_of_a_year_buy_no_supplement_for_the_next_book(draft):
    faber("Show", "2a", ", ".join(f"Song {n}" for n in range(9)))
    faber("Chord", "2b", "Lone, Other")
    assert [t for t in to_buy(draft(method="faber", rungs=["2a"], weeks=31)) if " " not in t] == [
        "Show"
    ]


def test_pieces_with_no_known_book_come_from_one_collection_and_are_asked_for_together(draft):
    facts = {"published_level": 4, "style": "minimalist", **LIVING}
    for number in range(3):
        make_piece(f"Single {number}", renown=3, collection=f"Album {number}", **facts)
        make_piece(f"Night {number}", collection="Night", **facts)
    make_arrangement(make_piece("Hit", estimate=None), renown=15, **facts)
    plan = draft(level_from=4, level_to=4, weeks=8, styles=["minimalist"])
    assert Sources.of(plan).to_ask_for == [("Night", plan.items)]


def test_an_arrangement_is_for_a_pupil_who_is_far_from_the_original(draft):
    for level in (5, 6):
        original = make_piece(f"Rag at {level}", published_level=level)
        make_arrangement(original, "Ann Living", published_level=4)
    assert titles(draft(level_from=4, level_to=4, weeks=8)) == ["Rag at 6"]


def test_a_reason_names_the_show_and_ends_in_one_stop(draft):
    make_piece("Food", published_level=2, style="musicals", collection="Oliver!", **LIVING)
    assert draft(level_from=2, weeks=4).items[0].reason == "Music from Oliver!"


def test_a_style_that_is_asked_for_leads_and_one_that_is_lacking_is_named(draft):
    for number in range(6):
        make_piece(f"Old {number}", published_level=4, renown=15)
        make_piece(f"Boss {number}", published_level=4, style="games", **LIVING)
    plan = draft(level_from=4, level_to=4, styles=["games", "latin"])
    for each in (plan, replaced(plan)):
        assert Counter(piece.style for piece in each.pieces) == {"games": 3, "": 1}
    assert "“Latin”" in plan.curriculum.notes


def test_every_technique_is_taught_after_those_that_it_builds_on():
    assert sorted(TEACHING_ORDER) == sorted(Technique)
    for name, bases in BUILDS_ON.items():
        assert max(map(TEACHING_ORDER.index, bases)) < TEACHING_ORDER.index(name)


def test_techniques_come_in_order_and_each_in_an_easier_piece_first(draft):
    for name in ("arpeggios", "broken-chords"):
        for level in (5, 4):
            make_piece(f"{name} {level}", published_level=level, techniques=[finding(name)])
    plan = draft(
        level_from=4, level_to=5, techniques=["tremolo", "arpeggios", "broken-chords"], weeks=16
    )
    assert titles(plan) == ["broken-chords 4", "arpeggios 4", "broken-chords 5", "arpeggios 5"]
    assert plan.items[1].reason.startswith("To introduce arpeggios in the right hand")
    assert "No piece for tremolo" in plan.curriculum.notes


def test_an_exams_programme_is_valid_prepared_begun_in_time_and_stays_so(draft):
    rules = [{"exam": "", "grades": ["3"], "pieces": ["A", "B"]}]
    syllabus, book = make_syllabus(edition="2025", rules=rules), make_book("Exam Pieces")
    for name in ("A1", "A2", "A3", "B1", "B2"):
        piece = put_on_list(make_piece(name, **LIVING), syllabus, "3", name[0])
        if name[1] == "2":
            put_in_book(piece, book)
    for number in range(4):
        make_piece(f"Easier {number}", published_level=2, **LIVING)
    exam = exam_with_key("abrsm:3")

    def holds(plan):
        return [finding.holds for finding in check_programme(plan, exam)]

    plan = draft(level_from=2, weeks=20, exam=exam.key)
    weeks = {item.piece.title: item.unit.title for item in plan.programme}
    assert (sorted(weeks), set(weeks.values())) == (["A2", "B2"], {"Weeks 5–8", "Weeks 9–12"})
    assert all(item.reason.startswith("An easier step towards") for item in plan.items[:2])
    assert (holds(plan), list(plan.units.values())[-1]) == ([True, True], [])

    after = replaced(plan)
    assert (holds(after), set(after.programme) & set(plan.programme)) == ([True, True], set())
    shown = [item.piece for item in after.programme]
    spare = Piece.objects.exclude(pk__in=[each.pk for each in shown]).filter(title__in=["A1", "A3"])
    picked = [spare.get(), *(each for each in shown if each.title[0] == "B")]
    pick_again(plan.curriculum, exam, shown, picked)
    assert holds(Plan.of(plan.curriculum)) == [True, True]


def test_a_short_plan_has_a_step_to_each_exam_piece_and_its_techniques_or_says_what_it_lacks(draft):
    syllabus = make_syllabus(edition="2025")
    for name in "ABC":
        put_on_list(make_piece(name, published_level=3, **LIVING), syllabus, "3", name)
        make_piece(f"Easier {name}", published_level=2, **LIVING)
    make_piece("Runs", published_level=3, techniques=[finding("scales")])
    asked = {"level_from": 3, "exam": exam_with_key("abrsm:3").key, "techniques": ["scales"]}
    plan = draft(weeks=24, **asked)
    early = [item.reason[:12] for item in plan.items[:4]]
    assert (early, plan.curriculum.notes) == ([*["An easier st"] * 3, "To introduce"], "")
    assert len({unit.notes for unit in list(plan.units)[2:]}) == 4
    assert "No easier step was found, or had room," in draft(weeks=8, **asked).curriculum.notes


def test_a_brief_of_the_first_release_still_guides_a_replacement():
    old = {"level_from": 3, "level_to": 3, "weeks": 4, "eras": {"Baroque": 1}, "skills": []}
    first, _, wanted = (
        make_piece(era, era=era, published_level=3) for era in ("Modern", "Classical", "Baroque")
    )
    units = [(Unit(title="Weeks 1–4"), [Item(piece=first)])]
    stored = create_curriculum(make_user(), "Old", units, brief=old | {"span": None})
    assert replaced(Plan.of(stored)).pieces == [wanted]
