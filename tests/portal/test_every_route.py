"""Every route is asked for another user's things, by a visitor and by a stranger. And every
route is sent the same thing twice."""

import gzip
import json
import re
from itertools import product
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.db.models import Q
from django.http import QueryDict
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLPattern, get_resolver

from catalog.accounts.tokens import issue_token
from catalog.curricula.editing import create_curriculum
from catalog.lessons.home_links import renew_link, secret_of
from catalog.lists.pending import bring_list
from catalog.models import Engraving, Item, Pupil, Recording, Unit, User
from catalog.paths.changing import save_path
from catalog.students.repertoire import mark_piece, student_for
from catalog.takes.studies import begin_with_work
from tests.factories import make_analysis, make_piece, make_pupil, make_recording, make_user
from tests.forms import Browser
from tests.lessons import teach
from tests.takes import make_take

pytestmark = pytest.mark.django_db
SECRET = "Private words"
OF_LIBRARIES = ("admin/", "accounts/")
FORM = "application/x-www-form-urlencoded"
ACTIONS = ("remove", "share", "publish", "lock", "replace", "move", "restore")


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from [route] if isinstance(each, URLPattern) else routes(each.url_patterns, route)


ROUTES = sorted(
    {route for route in routes(get_resolver().url_patterns) if not route.startswith(OF_LIBRARIES)}
)


@pytest.fixture
def victim():
    """The ids of things that belong to a teacher and her student, by the start of their address."""
    teacher, pupil, piece = make_user("teacher"), make_user("pupil"), make_piece(angle=0)
    curriculum = create_curriculum(teacher, SECRET, [(Unit(title=SECRET), [Item(title=SECRET)])])
    record = make_pupil(SECRET, teacher, account=pupil)
    recording = make_recording(owner=pupil)
    make_analysis(recording=recording)
    Recording.objects.update(name=SECRET)
    record.recordings.add(recording)
    mark_piece(student := student_for(pupil), piece, "learned")
    save_path(student, piece, [piece])
    mark_piece(record.student, piece, "learning")
    save_path(record.student, piece, [piece])
    item, lesson = Item.objects.get(), teach(record, 3, SECRET, note=SECRET)
    pictures = {"version": 1, "map": {"wide": SECRET}, "wide": [gzip.compress(SECRET.encode())]}
    engraving = Engraving.objects.create(rendition=recording.rendition, status="done", **pictures)
    take = make_take(begin_with_work(record.works.get()), name=SECRET)
    take.comments.create(at=0, text=SECRET)
    ids = {
        "takes": take.pk,
        "studies": take.study_id,
        "week/<slug:link>/takes": take.pk,
        "week/<slug:link>/studies": take.study_id,
        "engravings": engraving.pk,
        "curricula/units": item.unit_id,
        "curricula/items": item.pk,
        "curricula/import/<": bring_list(teacher, SECRET).pk,
        "curricula": curriculum.pk,
        "recordings": recording.pk,
        "lessons": lesson.pk,
        "assignments": record.assignments.create(curriculum=curriculum).pk,
        "repertoire/paths": student.paths.get().pk,
        "videos": piece.videos.create(video_id="x" * 11, added_by=pupil).pk,
        "account/tokens": teacher.tokens.create(name=SECRET).pk,
        **dict.fromkeys(("pupils", "teachers", "week"), record.pk),
    }
    others = {
        "item": item.pk,
        "slug": piece.slug,
        "key": piece.composer.key,
        "token": record.token,
        "kind": "csv",
        "layout": "wide",
        "spot": "hesitation-0",
        "number": 0,
        "level": 5,
        "board": "rcm",
        "grade": "5",
        "piece_id": piece.pk,
        "recording_id": recording.pk,
        "pupil": record.pk,
        "link": record.pk,
        "work": record.works.get().pk,
        "engraving": engraving.pk,
        "curriculum_id": curriculum.pk,
        "member_id": pupil.pk,
        **{
            f"{name}_id": 1
            for name in "correction edit edition comment item head encoder notes load".split()
        },
    }
    return ids, others


@pytest.fixture
def each_action(monkeypatch):
    """Gives the actions to send a form with: only the first, if nothing looks at which it is."""
    looked_at, look = set(), QueryDict.__getitem__
    monkeypatch.setattr(
        QueryDict, "__getitem__", lambda form, name: looked_at.add(name) or look(form, name)
    )

    def each_action(first, *others):
        looked_at.clear()
        yield first
        yield from others if "action" in looked_at else ()

    return each_action


def address_of(route, ids, others):
    """The id of the victim's thing that the route is about, if any, and the route filled in."""
    own_id = next(
        (id for start, id in ids.items() if route.removeprefix("api/").startswith(start)), None
    )
    values = others | {"id": own_id or 1}
    return own_id, "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(values[name[1]]), route)


def their_rows():
    """Every row that leads to one of the two, however indirectly it is theirs."""
    theirs = ["teacher", "pupil"]
    ways = (
        "user",
        "owner",
        "teacher",
        "added_by",
        "pupil__teacher",
        "lesson__pupil__teacher",
        "student__user",
        "student__pupil__teacher",
        "curriculum__owner",
        "unit__curriculum__owner",
        "study__pupil__teacher",
        "take__study__pupil__teacher",
    )
    rows = {}
    for model in apps.get_app_config("catalog").get_models():
        fields = {field.name: field for field in model._meta.fields}
        for way in (way for way in ways if way.partition("__")[0] in fields):
            found = model.objects.filter(Q(**{f"{way}__username__in": theirs}))
            rows[model, way] = list(found.order_by("pk").values())
    return rows


@pytest.fixture
def no_turns(settings):
    """Spares each request the lock of `OnceOnly`, which does no more for one without a key."""
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if each != "portal.once.OnceOnly"]


def signed_in(user):
    """A client with the user's session and token."""
    client = Client(headers={"Authorization": f"Bearer {issue_token(user, 'test')}"})
    client.force_login(user)
    client.get("/api/pupils")  # a token notes its first use of the day
    return client


@pytest.mark.parametrize("asker", ["visitor", "stranger"])
def test_nobody_reads_or_changes_what_is_anothers(victim, each_action, no_turns, asker):
    ids, others = victim
    before, client = their_rows(), Client() if asker == "visitor" else signed_in(make_user(asker))
    form = {
        "curriculum": ids["curricula"],
        "unit": ids["curricula/units"],
        "recording": ids["recordings"],
        "pupil": ids["pupils"],
        "piece": others["slug"],
        "title": "x",
        "status": "want",
        **{"day": "2025-03-04", "note": "x", "save": "", "revoke": ""},
    }
    body = {"title": "x", "unit_id": ids["curricula/units"], "status": "want"}
    body |= {"day": "2025-03-04", "note": "x", "text": "x", "version": "1.1"}
    for route in ROUTES:
        own_id, url = address_of(route, ids, others)
        answers = [client.get(url), client.delete(url)]
        if url.startswith("/api/"):
            answers += [
                send(url, body, "application/json")
                for send in (client.post, client.put, client.patch)
            ]
        else:
            answers += [
                client.post(url, urlencode(form | {"action": each}), FORM)
                for each in each_action(*ACTIONS)
            ]
        for answer in answers:
            assert SECRET.encode() not in answer.getvalue(), url
            assert answer.status_code != 429, url
            if own_id and "<" in route.partition("/")[2]:
                is_sent_to_sign_in = answer.get("Location", "").startswith("/accounts/login/")
                assert answer.status_code in (401, 404, 405) or is_sent_to_sign_in, url
    assert their_rows() == before
    is_signed_in = {client.get(url).status_code == 200 for url in ("/pupils/", "/api/pupils")}
    assert is_signed_in == {asker == "stranger"}  # to the last route


def test_a_link_for_home_opens_one_pupils_week_and_nothing_else(victim):
    ids, others = victim
    record = Pupil.objects.get(pk=others["pupil"])
    teach(classmate := make_pupil("Tom", record.teacher), 3, "Scales")
    revoked = secret_of(record)
    renew_link(record)
    before, home = their_rows(), Client()
    assert SECRET in home.get(f"/week/{secret_of(record)}/").text
    at_home = [route for route in ROUTES if route.startswith("week/")]
    for route, link in product(at_home, (secret_of(classmate), revoked)):
        url = address_of(route, ids, others | {"link": link})[1]
        for answer in (home.get(url), home.post(url, {"text": "x"})):
            assert SECRET.encode() not in answer.getvalue(), url
            is_own_week = link != revoked and (url.count("/") == 3 or answer.status_code == 302)
            assert answer.status_code in (404, 405) or is_own_week, url
            assert answer["Referrer-Policy"] == "strict-origin", url
            assert answer["Cache-Control"] == "private, no-store", url
            assert "noindex" in answer["X-Robots-Tag"], url
    assert their_rows() == before
    assert home.get(record.get_absolute_url()).url.startswith("/accounts/login/")


def test_a_pupils_record_is_open_to_their_teacher_alone(victim, no_turns):
    """Not to their own account, and not to a classmate's, though it is a moderator and an admin.

    Another teacher asks through a pupil of their own, for the things of the victim's.
    """
    ids, others = victim
    record, own = Pupil.objects.get(), make_pupil("Tom")
    classmate = make_user("classmate", is_staff=True, is_superuser=True)
    make_pupil("Ada", record.teacher, account=classmate)
    theirs = {"pupils": record.student.paths.get().pk}, others | {"pupil": own.pk}
    of_the_teacher, of_both = (
        [address_of(route, ids, others)[1] for route in ROUTES if re.match(start, route)]
        for start in ("(api/)?(pupils|lessons|takes|studies).*<", "(week|teachers|assignments)/<")
    )
    asked = [
        *product((record.account, classmate), of_the_teacher),
        *product([classmate], of_both),
        (own.teacher, address_of("pupils/<pupil>/repertoire/paths/<id>/delete/", *theirs)[1]),
        (own.teacher, f"/pupils/{own.pk}/items/{others['item']}/"),
        (own.teacher, f"/pupils/{own.pk}/assign/"),
        (own.teacher, f"/api/pupils/{own.pk}/ticks/{others['item']}"),
    ]
    form = {"curriculum": ids["curricula"], "status": "learned"}
    clients = {user: signed_in(user) for user in (record.account, classmate, own.teacher)}
    before = their_rows()
    for user, url in asked:
        client = clients[user]
        last = client.delete(url) if url.startswith("/api/") else client.post(url, form)
        assert {client.get(url).status_code, last.status_code} <= {404, 405}, url
    assert their_rows() == before


def writes_in(queries):
    """Counting a request against a rate limit aside."""
    changes = (each["sql"] for each in queries if re.match("INSERT|UPDATE|DELETE", each["sql"]))
    return [sql for sql in changes if "catalog_tally" not in sql and "catalog_receipt" not in sql]


def test_no_route_writes_again_when_it_is_sent_twice(victim, each_action):
    ids, others = victim
    User.objects.update(is_staff=True, is_superuser=True)
    browser, wrote = Browser(user := User.objects.get(username="teacher")), set()
    headers = {"Authorization": f"Bearer {issue_token(user, 'test')}", "Idempotency-Key": "key"}
    fields = {"curriculum": ids["curricula"], "piece": others["slug"], "status": "want"}
    fields |= dict.fromkeys(("title", "name", "text", "reason", "composer"), "Words") | {"level": 3}
    fields |= {"day": "2025-03-04", "note": "Words", "save": "", "renew": ""}
    browser.get("/api/repertoire", headers=headers)  # a token notes its first use of the day
    page = browser.drawn(fields)
    for route in [*ROUTES, "accounts/logout/", "admin/logout/"]:
        url = address_of(route, ids, others)[1]
        if url.startswith("/api/"):
            sendings = [
                (method, url, json.dumps(fields, default=str), "application/json")
                for method in ("POST", "PUT", "DELETE")
            ]
        else:
            actions = each_action("remove", "replace", "refit")
            sendings = (("POST", url, urlencode(page | {"action": a}), FORM) for a in actions)
        for sending in sendings:
            with transaction.atomic():
                twin = browser.twin()
                with CaptureQueriesContext(connection) as queries:
                    first = twin.generic(*sending, headers=headers)
                if first.status_code < 400 and writes_in(queries):
                    wrote.add(route)
                    with CaptureQueriesContext(connection) as queries:
                        second = twin.generic(*sending, headers=headers)
                    assert writes_in(queries) == [], url
                    assert (second.status_code, second.text) == (first.status_code, first.text), url
                transaction.set_rollback(True)
    assert len(wrote) >= 20, wrote


def test_a_revoked_link_and_an_unpublished_curriculum_are_gone(client, member):
    curriculum, reader = create_curriculum(member, "Term"), Client()

    def after(action):
        client.post(f"/curricula/{curriculum.pk}/change/", {"action": action})
        curriculum.refresh_from_db()
        return curriculum.share_token

    link = f"/shared/{after('share')}/"
    after("publish")
    urls = [link, f"{link}export.csv", curriculum.get_absolute_url()]
    assert [reader.get(url).status_code for url in urls] == [200] * 3
    assert curriculum.share_token not in reader.get(curriculum.get_absolute_url()).text
    after("revoke"), after("unpublish")
    assert [reader.get(url).status_code for url in urls] == [404] * 3
