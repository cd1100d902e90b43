"""schemathesis calls each operation with what its description allows, and what it does not."""

import json

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from catalog.corrections.proposing import propose_correction
from catalog.curricula.editing import create_curriculum
from catalog.models import Item, Unit
from portal.api import root
from portal.wsgi import application
from tests.factories import make_analysis, make_piece, make_pupil, make_recording, make_user
from tests.lessons import teach

SCHEMA = schemathesis.openapi.from_dict(json.loads(json.dumps(root.api.get_openapi_schema())))
SCHEMA.app = application
OPERATIONS = [found.ok() for found in SCHEMA.get_all_operations()]
NAMED = {
    "piece_id": "/api",
    "curriculum_id": "/api/curricula",
    "unit_id": "/api/curricula/units",
    "item_id": "/api/curricula/items",
}


@pytest.fixture(autouse=True)
def _in_the_tests_transaction():
    """As Django's own client does it."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def ids(api):
    """Of things that exist, by the start of their path: a made-up id only ever meets a 404."""
    piece = make_piece(angle=0, published_level=3)
    curriculum = create_curriculum(api.user, "Term", [(Unit(title="One"), [Item(piece=piece)])])
    recording = make_analysis(recording=make_recording(owner=api.user)).recording
    pupil = make_pupil(teacher=api.user)
    change = {"decided_level": [None, 5]}
    return {
        "/api/curricula/units": Unit.objects.get().pk,
        "/api/curricula/items": Item.objects.get().pk,
        "/api/curricula": curriculum.pk,
        "/api/recordings": recording.pk,
        "/api/corrections": propose_correction(piece, change, "Why", make_user("bo")).pk,
        "/api/pupils": pupil.pk,
        "/api/lessons": teach(pupil, 1, piece, "Scales").pk,
        "/api/boards": "rcm",
        "/api": piece.pk,
    }


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_request_causes_a_server_error(operation, api, ids, data):
    def call():
        with transaction.atomic():
            case.call_and_validate(
                headers={"Authorization": f"Bearer {api.token}"},
                checks=[not_a_server_error, response_schema_conformance],
            )
            transaction.set_rollback(True)

    case = data.draw(st.one_of([operation.as_strategy(mode) for mode in GenerationMode]))
    call()
    real = next(id for start, id in ids.items() if case.path.startswith(start))
    named = {name: ids[start] for name, start in NAMED.items()}
    case.path_parameters = {name: str(named.get(name, real)) for name in case.path_parameters}
    if isinstance(case.body, dict):
        case.body |= {name: id for name, id in named.items() if name in case.body}
    call()
