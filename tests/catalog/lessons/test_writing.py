from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.changes.merging import merge, unmerge
from catalog.curricula.editing import create_curriculum
from catalog.lessons.reading import as_written, carried_over, current_work, lessons_of
from catalog.lessons.writing import Line, SavedAlready, WriteUp, delete_lesson, save_lesson
from catalog.models import Item, Unit
from catalog.students.repertoire import mark_piece, student_for
from inference.errors import UnusableInput
from tests.factories import make_piece, make_pupil, make_user
from tests.lessons import aside, learned, line_of, march, teach

pytestmark = pytest.mark.django_db


@pytest.fixture
def pupil():
    return make_pupil()


@pytest.fixture
def piece():
    return make_piece()


def marks(student):
    return [(each.status, each.since.day) for each in student.repertoire.order_by("piece")]


def test_ticking_marks_a_piece_and_unticking_takes_that_back_in_the_account_too(piece):
    pupil = make_pupil(account=make_user())
    both = pupil.student, student_for(pupil.account)
    first = teach(pupil, 3, piece)
    assert list(map(marks, both)) == [[("learning", 3)]] * 2
    teach(pupil, 10, learned(piece))
    assert list(map(marks, both)) == [[("learned", 10)]] * 2
    second = teach(pupil, 10, piece)
    assert list(map(marks, both)) == [[("learning", 3)]] * 2
    delete_lesson(second), delete_lesson(first)
    assert (list(map(marks, both)), pupil.works.count()) == ([[], []], 0)


def test_deleting_the_only_lesson_puts_back_the_mark_from_before(pupil, piece):
    mark_piece(pupil.student, piece, "want", "hard", march(1))
    delete_lesson(teach(pupil, 3, learned(piece)))
    assert (marks(pupil.student), pupil.student.repertoire.get().feel) == ([("want", 1)], "hard")


def test_a_piece_that_was_learned_stays_so_when_it_is_revised(pupil, piece):
    mark_piece(pupil.student, known := make_piece("Gavotte"), "learned", since=march(1))
    teach(pupil, 3, learned(piece), learned(known))
    teach(pupil, 3, learned(piece), known)
    teach(pupil, 10, piece, aside(known))
    assert marks(pupil.student) == [("learned", 3), ("learned", 1)]


def test_a_piece_that_was_marked_as_learned_between_lessons_is_ticked_already(pupil, piece):
    mark_piece(pupil.student, revised := make_piece("Gavotte"), "learned", since=march(3))
    lesson = teach(pupil, 3, piece, revised)
    mark_piece(pupil.student, piece, "learned", since=march(5))
    assert [line.outcome for line in carried_over(lesson, march(10)).lines] == ["learned", "set"]


def test_a_piece_that_is_put_aside_or_left_out_is_no_longer_being_learned(pupil, piece):
    teach(pupil, 3, piece, make_piece("Gavotte"))
    teach(pupil, 10, aside(piece))
    assert marks(pupil.student) == [("want", 10), ("want", 3)]
    assert current_work([pupil]) == {}


def test_a_back_dated_lesson_takes_its_place_in_the_history(pupil, piece):
    teach(pupil, 17, line_of(piece, bars="9-16"))
    teach(pupil, 10, line_of(piece, bars="1-8"), "Scales")
    [(work, since, entry)] = current_work([pupil])[pupil.pk]
    assert (work.piece, since, entry.bars) == (piece, march(10), "9–16")


def test_time_on_a_piece_starts_again_after_a_break(piece, django_assert_num_queries):
    pupils = make_pupil("Mia"), make_pupil("Tom")
    for day, line in ((3, piece), (10, aside(piece)), (17, piece), (24, piece)):
        teach(pupils[0], day, line)
        teach(pupils[1], day, piece)
    with django_assert_num_queries(3):
        current = current_work(pupils)
    assert [current[each.pk][0].since.day for each in pupils] == [17, 3]


def test_an_item_in_the_teachers_words_is_ticked_in_its_curriculum(pupil):
    create_curriculum(pupil.teacher, "Term", [(Unit(title="One"), [Item(title="Study")])])
    line = Line(title="Study", item=Item.objects.get())
    teach(pupil, 3, learned(line))
    assert pupil.student.ticks.count() == 1
    teach(pupil, 3, line)
    assert pupil.student.ticks.count() == 0


def test_new_words_mend_a_title_but_never_rewrite_an_earlier_lesson(pupil):
    work = teach(pupil, 3, "C majr").entries.get().work_id
    assert teach(pupil, 3, Line(title="C major", work_id=work)).entries.get().work_id == work
    teach(pupil, 10, Line(title="G major", work_id=work))
    assert [str(each.entries.get().work) for each in lessons_of(pupil)] == ["G major", "C major"]


def test_lessons_follow_a_merge_and_its_undoing(pupil, piece):
    duplicate = make_piece("Menuet")
    teach(pupil, 3, piece, duplicate)
    merge(duplicate, piece)
    lesson = lessons_of(pupil).get()
    assert [line.piece for line in carried_over(lesson, march(10)).lines] == [piece]
    save_lesson(pupil, as_written(lesson), seen=lesson.version)
    unmerge(duplicate, piece)
    assert [each.work.piece for each in lessons_of(pupil).get().entries.all()] == [piece, duplicate]


def test_a_deleted_piece_goes_on_under_its_name(pupil, piece):
    teach(pupil, 3, piece)
    piece.delete()
    save_lesson(pupil, carried_over(lessons_of(pupil).get(), march(10)))
    [current] = current_work([pupil])[pupil.pk]
    assert (str(current.work), current.since) == ("Haydn, Minuet", march(3))


def test_no_lesson_is_overwritten_unseen(pupil):
    first, second = teach(pupil, 3, "Scales"), teach(pupil, 10, "Scales")
    teach(pupil, 3, "Arpeggios")
    for seen in ("", first.version):
        with pytest.raises(SavedAlready):
            save_lesson(pupil, WriteUp(march(3), note="Mine"), seen=seen)
    with pytest.raises(UnusableInput, match="another lesson on 3 March"):
        save_lesson(pupil, WriteUp(march(3), note="Mine"), mends=second.pk, seen=second.version)
    assert not pupil.lessons.filter(note="Mine")


@pytest.mark.parametrize(
    ("day", "titles", "cause"),
    [
        (timezone.localdate() + timedelta(days=3), ["Scales"], "not come yet"),
        (march(3), ["Scales", "scales"], "twice"),
        (march(3), [" "], "needs a piece or a title"),
        (march(3), [], "nothing in this lesson"),
        (march(3), list(map(str, range(21))), "at most 20"),
    ],
)
def test_a_refused_lesson_leaves_nothing(pupil, day, titles, cause):
    with pytest.raises(UnusableInput, match=cause):
        save_lesson(pupil, WriteUp(day, list(map(line_of, titles))))
    assert (pupil.lessons.count(), pupil.works.count()) == (0, 0)


def test_bars_are_read_as_teachers_write_them(pupil):
    read = {
        "bars 9 - 16": ("Bars 9–16", ("9", "16")),
        "m. 12a": ("Bar 12a", ("12a", "12a")),
        "17 to the end": ("Bars 17–end", ("17", "end")),
        "1-4, 9-12": ("Bars 1–4, 9–12", ("1", "4")),
        "2 octaves": ("2 octaves", None),
        "first page": ("first page", None),
    }
    entries = teach(pupil, 3, *(line_of(bars, bars=bars) for bars in read)).entries.all()
    assert [(each.directions[0], each.first_bars) for each in entries] == list(read.values())
