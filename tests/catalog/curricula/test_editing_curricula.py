import threading

import pytest
from django.db import connection

from catalog.curricula import editing
from catalog.curricula.plan import Plan
from catalog.models import Item, Unit
from inference.errors import UnusableInput
from tests.factories import make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def curriculum():
    units = [(Unit(title=unit), [Item(title=title) for title in unit]) for unit in ("ab", "cd")]
    return editing.create_curriculum(make_user(), "Term", units)


def order(curriculum):
    return " ".join("".join(map(str, items)) for items in Plan.of(curriculum).units.values())


def item(title):
    return Item.objects.get(title=title)


@pytest.mark.parametrize(
    ("title", "up", "result"),
    [
        ("a", True, "ab cd"),
        ("a", False, "ba cd"),
        ("b", False, "a bcd"),
        ("c", True, "abc d"),
        ("d", False, "ab cd"),
        ("d", True, "ab dc"),
    ],
)
def test_a_piece_moves_one_place_and_across_units(curriculum, title, up, result):
    editing.nudge(item(title), up)
    assert order(curriculum) == result


@pytest.mark.parametrize(
    ("title", "up", "result"),
    [("ab", False, "cd ab"), ("cd", True, "cd ab"), ("cd", False, "ab cd")],
)
def test_a_unit_moves_one_place(curriculum, title, up, result):
    editing.nudge(Unit.objects.get(title=title), up)
    assert order(curriculum) == result


def test_what_is_removed_comes_back_to_its_place(curriculum):
    for thing in (item("a"), item("a").unit):
        editing.set_removed(thing, True)
    assert order(curriculum) == "cd"
    editing.set_removed(item("a"), False)
    assert order(curriculum) == "ab cd"


def test_an_out_of_date_tab_undoes_nothing(curriculum):
    first, stale = item("a").unit, item("d")
    editing.add_items(first, [Item(title="x")])
    editing.set_removed(item("b"), True)
    editing.set_removed(first, True)
    editing.move_item(stale, first, before=item("b").pk)
    assert order(curriculum) == "adx c"


def test_two_tabs_words_are_both_kept(client, curriculum):
    client.force_login(curriculum.owner)
    opened = {"title": "Term", "initial-title": "Term", "notes": "", "initial-notes": ""}
    for typed in ({"title": "Spring"}, {"notes": "Scales"}, {"notes": "Arpeggios"}):
        client.post(f"/curricula/{curriculum.pk}/edit/", opened | typed)
    curriculum.refresh_from_db()
    assert (curriculum.title, curriculum.notes) == (
        "Spring",
        "Arpeggios\n\nFrom another tab: Scales",
    )


@pytest.mark.django_db(transaction=True)
def test_additions_at_the_same_instant_all_land(curriculum):
    unit, together = item("a").unit, threading.Barrier(4)

    def add(title):
        together.wait()
        editing.add_items(unit, [Item(title=title)])
        connection.close()

    threads = [threading.Thread(target=add, args=[title]) for title in "wxyz"]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert list(unit.items.values_list("position", flat=True)) == [1, 2, 3, 4, 5, 6]


def test_a_copy_is_apart_from_its_original_and_private(curriculum):
    curriculum.is_published, curriculum.share_token = True, "secret"
    copy = editing.copy_curriculum(curriculum, make_user("bea"))
    editing.set_removed(Plan.of(copy).items[0], True)
    assert (order(curriculum), order(copy), copy.is_published, copy.share_token) == (
        "ab cd",
        "b cd",
        False,
        None,
    )


def test_a_curriculum_has_a_limit(curriculum):
    with pytest.raises(UnusableInput, match="at most 1,000"):
        editing.add_items(item("a").unit, [Item(title="x") for _ in range(997)])
