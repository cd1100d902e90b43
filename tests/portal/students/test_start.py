import re

import pytest

from catalog.models import RepertoireEntry
from tests.factories import make_piece

pytestmark = pytest.mark.django_db


def test_a_newcomer_is_asked_which_part_of_a_work_they_played(client):
    sonata = make_piece("Sonata “Moonlight”", nicknames=["Moonlight"], published_level=9)
    adagio = make_piece("Sonata: I. Adagio", parent=sonata, published_level=6)
    assert "Which is it?" in client.post("/start/", {"first": "moonlight"}).text
    assert not RepertoireEntry.objects.exists()
    client.post("/start/", {"first": "moonlight", "first_which": adagio.slug})
    assert RepertoireEntry.objects.get().piece == adagio


def test_a_piece_that_only_sounds_alike_is_not_taken_as_played(client):
    make_piece("Thirds against a Single Voice", published_level=6)
    form = {"grade": "abrsm:1", "first": "jingle bells"}
    assert client.post("/start/", form).status_code == 200
    client.post("/start/", form | {"first_which": "none"})
    assert not RepertoireEntry.objects.exists()


def test_with_only_a_grade_something_different_is_different_and_in_their_board(client):
    for number in range(14):
        make_piece(f"No. {number}", f"Composer {'ABCDEFG'[number % 7]}x", published_level=4)
    client.post("/start/", {"grade": "rcm:4"})
    usual, other = (client.get(url).text for url in ("/next/", "/next/?different=on"))
    picks = [set(re.findall(r'class="name" href="([^"]+)', page)) for page in (usual, other)]
    assert (len(picks[0]), len(picks[1] - picks[0]), len(picks[1])) == (10, 4, 4)
    assert "From level 3 (≈ RCM" in usual
