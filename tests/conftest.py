import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.installation import Installation

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    """pytest-django asks for this before it creates the test database."""


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("GRADUS_DATA"):
        pytest.skip("GRADUS_DATA does not name the folder of real data")
    return Path(os.environ["GRADUS_DATA"])


@pytest.fixture(scope="session")
def analyser():
    from inference.analyser import Analyser

    return Analyser("cpu")


@pytest.fixture(scope="session")
def site():
    """All of Gradus, started by its own command."""
    with Installation("site") as installation:
        installation.start()
        yield installation
