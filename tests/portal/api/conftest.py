import pytest

from tests.factories import make_user
from tests.portal.api.caller import Caller


@pytest.fixture
def api(db):
    return Caller(make_user())
