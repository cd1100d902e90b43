import pytest
from django.test import Client

from tests.factories import make_pupil, make_user


@pytest.fixture
def clara(db):
    return make_user("clara")


@pytest.fixture
def teacher(clara):
    """A browser in which Clara is signed in."""
    (browser := Client()).force_login(clara)
    return browser


@pytest.fixture
def mia(clara):
    return make_pupil("Mia", clara)
