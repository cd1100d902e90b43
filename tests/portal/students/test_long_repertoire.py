"""A long repertoire costs a page no more queries, and no more rows, than a short one."""

from datetime import date

import pytest
from django.core.cache import caches
from django.db import connection

from catalog.models import Piece, RepertoireEntry
from catalog.recommendations import columns
from catalog.students.repertoire import state_level, student_for
from tests.factories import make_piece
from tests.portal.api.caller import Caller


@pytest.fixture
def student(member):
    state_level(student := student_for(member), 4)
    return student


def add_marks(student, numbers):
    model = make_piece(published_level=4)
    fields = {each.attname: getattr(model, each.attname) for each in Piece._meta.concrete_fields}
    pieces = Piece.objects.bulk_create(
        Piece(**fields | {"id": None, "key": f"k{n}", "slug": f"s{n}", "span": 9}) for n in numbers
    )
    RepertoireEntry.objects.bulk_create(
        RepertoireEntry(student=student, piece=piece, status=status, since=date(2026, 1, 1))
        for piece, status in zip(pieces, ["learned", "learned", "want"] * len(pieces), strict=False)
    )
    Piece.objects.filter(pk=model.pk).delete()
    with connection.cursor() as cursor:  # plans made for empty tables can take minutes here
        cursor.execute("ANALYZE catalog_piece, catalog_repertoireentry")


def work(client, address):
    """How many queries a page makes, how many values it sends, and how many rows come back."""
    done = [0, 0, 0]

    def count(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        for index, more in enumerate((1, len(parameters or ()), context["cursor"].rowcount)):
            done[index] += more
        return result

    with connection.execute_wrapper(count):
        assert client.get(address).status_code == 200
    return done


def test_the_work_of_a_page_does_not_grow_with_the_repertoire(client, member, student, monkeypatch):
    monkeypatch.setattr(columns, "WORTH_REMEMBERING", 1)
    goal = [make_piece(angle=n, published_level=level) for n, level in enumerate([4] * 5 + [5, 7])]
    api = Caller(member).client
    pages = {
        **dict.fromkeys(("/repertoire/", "/next/", f"/pieces/{goal[-1].slug}/ready/"), client),
        **dict.fromkeys(("/api/repertoire?limit=20&offset=5", "/api/repertoire/next"), api),
    }
    api.get("/api/repertoire")  # a token's first use of the day is recorded
    measured = []
    for numbers in (range(180), range(180, 540)):
        add_marks(student, numbers)
        caches["process"].clear()
        columns.Columns.lately()  # the catalogue grows here too, and is read apart from any page
        measured.append({address: work(browser, address) for address, browser in pages.items()})
    for address in pages:
        short, long = (each[address] for each in measured)
        assert list(map(max, short, long)) == short, address


def test_every_mark_is_on_one_page_and_a_status_can_be_chosen(client, member, student):
    add_marks(student, range(120))
    pages = [client.get("/repertoire/", {"page": n}).context["page"] for n in (1, 2, 3)]
    entries = [entry for page in pages for entry in page]
    assert [entry.status for entry in set(entries)].count("learned") == 80
    assert [entry.status for entry in entries] == ["want"] * 40 + ["learned"] * 80
    learned = client.get("/repertoire/?status=learned&page=2")
    assert (len(learned.context["page"]), "status=learned&amp;page=1" in learned.text) == (30, True)
    api = Caller(member)
    everything = api("get", "repertoire")["items"]
    assert len(everything) == 120
    assert api("get", "repertoire?limit=3&offset=100")["items"] == everything[100:103]
