"""Markup or a formula, wherever a user can put it, stays text wherever it comes out."""

import csv
import io
import zipfile

import openpyxl
import pytest

from catalog.corrections import proposing
from catalog.corrections.blocking import report_abuse
from catalog.curricula.editing import create_curriculum
from catalog.models import Item, Recording, ReviewItem, Unit
from catalog.review.queue import refresh_queue
from catalog.students.repertoire import mark_piece, student_for
from tests.factories import make_analysis, make_piece, make_pupil, make_recording

pytestmark = pytest.mark.django_db
TEXT = '=1+1"><blink>\r\nX-Injected: yes'


@pytest.fixture
def piece():
    return make_piece(TEXT, f"{TEXT} {TEXT}", angle=0, published_level=3, nicknames=[TEXT])


@pytest.fixture
def curriculum(admin_user, piece):
    items = [Item(piece=piece, notes=TEXT), Item(composer=TEXT, title=TEXT, own_level=7)]
    return create_curriculum(admin_user, TEXT, [(Unit(title=TEXT, notes=TEXT), items)], notes=TEXT)


@pytest.fixture
def correction(admin_user, piece):
    changes = {"title": [TEXT, f"{TEXT}!"]}
    return proposing.propose_correction(piece, changes, TEXT, admin_user)


def test_in_pages_and_their_pictures(admin_client, admin_user, piece, curriculum, correction):
    proposing.add_comment(correction, admin_user, TEXT)
    report_abuse(admin_user, admin_user, TEXT)
    refresh_queue()
    mark_piece(student_for(admin_user), piece, "learned")
    recording = make_analysis(recording=make_recording(owner=admin_user)).recording
    Recording.objects.update(name=TEXT)
    admin_user.tokens.create(name=TEXT)
    things = [piece, piece.composer, curriculum, correction, recording, ReviewItem.objects.last()]
    for url in [
        *(thing.get_absolute_url() for thing in [*things, make_pupil(TEXT, admin_user)]),
        *(piece.get_absolute_url() + page for page in ("history/", "correct/", "ready/")),
        *("/pieces/", "/pieces/?q=<blink>", "/levels/3/", f"/compare/?piece={piece.slug}"),
        *(
            "/repertoire/",
            "/curricula/",
            "/pupils/",
            "/grade/",
            "/corrections/",
            "/review/",
            "/account/tokens/",
        ),
        *("/admin/catalog/piece/", "/admin/catalog/correction/"),
    ]:
        page = admin_client.get(url).text
        assert ("&lt;blink&gt;" in page, "<blink>" in page) == (True, False), url


def test_in_sheets_and_their_file_names(admin_client, curriculum):
    for address in ("/pieces.", f"{curriculum.get_absolute_url()}export."):
        as_csv, as_excel = (admin_client.get(address + kind) for kind in ("csv", "xlsx"))
        assert "<" not in as_csv["Content-Disposition"]
        rows = csv.reader(io.StringIO(as_csv.getvalue().decode("utf-8-sig")))
        assert {cell[:2] for row in rows for cell in row if "1+1" in cell} == {"'="}
        sheet = openpyxl.load_workbook(io.BytesIO(as_excel.getvalue())).active
        assert {cell.data_type for row in sheet for cell in row if "1+1" in str(cell.value)} == {
            "s"
        }
    with zipfile.ZipFile(io.BytesIO(admin_client.get("/account/export.zip").getvalue())) as export:
        assert not any("<" in name for name in export.namelist())


def test_in_mail(correction, mailoutbox):
    proposing.tell_proposer(correction.pk)
    (mail,) = mailoutbox
    message = mail.message()
    assert (message.get_content_type(), message["X-Injected"]) == ("text/plain", None)
    assert "<blink>" in mail.body


@pytest.mark.parametrize(
    ("page", "kept"), [("/pieces/", "/pieces/"), ("//example.org/", ""), ("javascript:x", "")]
)
def test_a_report_links_only_to_a_page_of_ours(client, member, page, kept):
    client.post(f"/members/{member.pk}/report/", {"reason": "Spam", "page": page})
    assert member.reports.get().page == kept
