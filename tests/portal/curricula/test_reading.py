import pytest

from catalog.accounts.tokens import issue_token
from catalog.curricula.editing import create_curriculum
from catalog.models import Item, Unit
from tests.factories import make_piece, make_pupil, make_user

pytestmark = pytest.mark.django_db


def test_a_reader_gets_neither_the_words_behind_a_match_nor_a_hidden_piece(client, member):
    items = [
        Item(piece=make_piece("Minuet"), title="Minuet for little Mia"),
        Item(piece=make_piece("Rejected Rag", is_proposal=True)),
        Item(title="Scales"),
    ]
    clara = make_user("clara")
    curriculum = create_curriculum(clara, "Term", [(Unit(title="A"), items)], is_published=True)
    pupil = make_pupil("Ada", clara, account=member)
    pupil.assignments.create(curriculum=curriculum)
    address = curriculum.get_absolute_url()

    def seen_by(user, *others):
        client.force_login(user)
        token = {"Authorization": f"Bearer {issue_token(user, 'test')}"}
        roads = [address, f"{address}export.csv", f"/api/curricula/{curriculum.pk}", *others]
        pages = [client.get(road, headers=token).getvalue().decode() for road in roads]
        return {tuple(text in page for text in ("Scales", "Mia", "Rejected")) for page in pages}

    assert seen_by(clara) == {(True, True, True)}
    client.force_login(member)
    copy = client.post(f"{address}copy/").url
    assert seen_by(member, f"/teachers/{pupil.pk}/", copy) == {(True, False, False)}
