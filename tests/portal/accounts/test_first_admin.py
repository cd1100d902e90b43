import pytest
from django.test import Client

from catalog.accounts.first_admin import invitation
from catalog.models import User

pytestmark = pytest.mark.django_db


def account(name, password="arpeggios at dawn"):
    return {"username": name, "password1": password, "password2": password}


def test_the_link_creates_one_admin_and_then_is_spent(client):
    link = f"/setup/{invitation()}/"
    assert "too short" in client.post(link, account("first", "abc")).text
    assert client.post(link, account("first")).url == "/"
    assert client.get("/admin/").status_code == 200
    assert Client().post(link, account("second")).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


def test_a_guessed_link_creates_nobody(client):
    assert client.post(f"/setup/{invitation()[:-2]}/", account("guess")).status_code == 404
    assert not User.objects.exists()
