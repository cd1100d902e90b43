import pytest

from catalog.curricula.editing import create_curriculum
from catalog.curricula.plan import Plan
from catalog.models import Item, Unit
from catalog.students.repertoire import mark_piece, student_for
from tests.factories import make_piece, make_pupil, make_user

pytestmark = pytest.mark.django_db


def test_changing_a_timing_is_no_conflict_and_a_bare_number_is_asked_about(client, member):
    item = Item(piece=make_piece(), own_seconds=160)
    create_curriculum(member, "Term", [(Unit(title="One"), [item])])
    url, first = f"/curricula/items/{item.pk}/edit/", {"initial-own_seconds": "2:40"}
    assert "minutes or seconds" in client.post(url, first | {"own_seconds": "3"}).text
    client.post(url, first | {"own_seconds": "3:00"})
    assert Item.objects.values_list("own_seconds", "notes").get() == (180, "")


def test_replacing_spares_what_has_notes_and_what_a_pupil_has_begun(client, member):
    begun, noted, plain, *_ = (make_piece(f"No. {n}", published_level=3) for n in range(6))
    items = [Item(piece=begun), Item(piece=noted, notes="Bar 5!"), Item(piece=plain)]
    curriculum = create_curriculum(member, "Term", [(Unit(title="One"), items)])
    pupil = make_pupil("Bo", member, account=make_user("bo"))
    pupil.assignments.create(curriculum=curriculum)
    mark_piece(student_for(pupil.account), begun, "learning")
    client.post(f"/curricula/{curriculum.pk}/change/", {"action": "replace"})
    *kept, new = Plan.of(curriculum).pieces
    assert (kept, new != plain) == ([begun, noted], True)


@pytest.fixture
def draft(client, member):
    pieces = [make_piece(f"No. {n}", published_level=3) for n in range(9)]
    items = [Item(piece=pieces[0]), Item(title="Scales"), *(Item(piece=p) for p in pieces[1:3])]
    return create_curriculum(member, "Term", [(Unit(title="One"), items)])


def press(client, curriculum, action, **fields):
    url = f"/curricula/{curriculum.pk}/change/"
    return client.post(url, {"action": action, **fields}, follow=True).text


def test_one_undo_restores_a_replaced_draft_whole(client, draft):
    before = Plan.of(draft)
    assert "Replaced: 3 pieces" in press(client, draft, "replace")
    between, first = Plan.of(draft), draft.replacements.get().pk
    assert not set(between.pieces) & set(before.pieces)
    assert between.items[1].title == "Scales"
    press(client, draft, "replace")
    assert "replaced again since" in press(client, draft, "undo-replace", replacement=first)
    press(client, draft, "undo-replace", replacement=draft.replacements.first().pk)
    assert Plan.of(draft).items == between.items
    assert "are back" in press(client, draft, "undo-replace", replacement=first)
    assert "undone already" in press(client, draft, "undo-replace", replacement=first)
    assert Plan.of(draft) == before


def test_undoing_keeps_a_new_piece_that_the_teacher_has_written_on(client, draft):
    before = Plan.of(draft).items
    press(client, draft, "replace")
    noted = Plan.of(draft).items[0]
    Item.objects.filter(pk=noted.pk).update(notes="Bar 5!")
    page = press(client, draft, "undo-replace", replacement=draft.replacements.get().pk)
    assert f"These stay too, since they are in use: {noted}." in page
    assert Plan.of(draft).items == [before[0], noted, *before[1:]]


def test_replacing_nothing_or_too_much_says_so(client, draft, monkeypatch):
    monkeypatch.setattr("catalog.curricula.replacing.MOST_REPLACED", 2)
    assert "At most 2 pieces can be replaced" in press(client, draft, "replace")
    Item.objects.update(is_locked=True)
    assert "Nothing was replaced" in press(client, draft, "replace")
    assert not draft.replacements.exists()
