import pytest
from django.utils import timezone

from catalog.accounts.tokens import issue_token
from catalog.curricula.editing import create_curriculum
from catalog.models import Item, Pupil, Student, Unit
from tests.factories import make_book, make_piece, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def call(client, member):
    headers = {"Authorization": f"Bearer {issue_token(member, 'test')}"}

    def call(method, path="", body=None, status=200):
        send = getattr(client, method)
        answer = send(f"/api/pupils{path}", body, content_type="application/json", headers=headers)
        assert answer.status_code == status, answer.text
        return answer.content and answer.json()

    return call


def test_a_pupil_is_added_changed_archived_and_deleted(call):
    book = make_book()
    mia = call("post", body={"name": "Mia", "grade": "ABRSM 3", "book": book.key}, status=201)
    assert (mia["grade"], mia["book"], mia["needs_a_piece"]) == ("abrsm:3", book.key, True)
    at = f"/{mia['id']}"
    change = {"book": None, "exam_date": f"{timezone.localdate().year + 1}-03-14"}
    assert call("patch", at, change) == mia | change
    for refused in ({"book": "none"}, {"exam_date": "0202-03-14"}):
        call("patch", at, refused, 400)
    for wrong in ({"name": " "}, {"name": None}, {"grade": "ABRSM 99"}):
        call("patch", at, wrong, 422)
    call("patch", at, {"is_archived": True})
    assert (call("get"), len(call("get", "?archived=true"))) == ([], 1)
    call("delete", at, status=204)
    assert not Pupil.objects.exists()


def test_marks_tastes_and_plans_go_into_the_pupils_record(call, member):
    at = f"/{call('post', body={'name': 'Mia'}, status=201)['id']}"
    known, following = (make_piece(f"No. {n}", angle=n, published_level=n) for n in (2, 3))
    items = [Item(piece=known), Item(title="Scales"), Item(piece=following)]
    plan = create_curriculum(member, "Term", [(Unit(title="A"), items)])
    call("put", f"{at}/repertoire/{known.pk}", {"status": "learned"})
    call("patch", f"{at}/tastes", {"audience": "child"})
    call("put", f"{at}/curricula/{plan.pk}", status=204)
    call("put", f"{at}/ticks/{items[1].pk}", status=204)
    call("put", f"{at}/curricula/{create_curriculum(make_user('bo'), 'Bo’s').pk}", status=404)

    assert call("get", f"{at}/repertoire")["level"] == 2
    assert [each["id"] for each in call("get", f"{at}/next")["items"]] == [following.pk]
    assert call("get", f"{at}/curricula")[0]["learned"] == [each.pk for each in items[:2]]
    assert list(Student.objects.values_list("pupil__name", "audience")) == [("Mia", "child")]
