import pytest

from catalog.curricula.editing import create_curriculum
from catalog.curricula.plan import Plan
from catalog.models import Item, Unit
from catalog.students.repertoire import mark_piece, student_for
from tests.factories import make_piece, make_user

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
    tuition = member.pupils.create(name="Bo", student=make_user("bo"))
    tuition.assignments.create(curriculum=curriculum)
    mark_piece(student_for(tuition.student), begun, "learning")
    client.post(f"/curricula/{curriculum.pk}/change/", {"action": "replace"})
    *kept, new = Plan.of(curriculum).pieces
    assert (kept, new != plain) == ([begun, noted], True)
