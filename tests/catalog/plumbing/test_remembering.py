import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from catalog.plumbing import remembering
from catalog.plumbing.remembering import lately


def reader(*results):
    return iter(results).__next__


def test_only_a_long_result_is_remembered():
    read = reader("a", "bb", "cc")
    assert [lately("letters", read, least=2) for _ in range(3)] == ["a", "bb", "bb"]


def test_first_requests_that_come_together_share_one_reading():
    together, readings = threading.Barrier(4), []

    def read():
        readings.append(None)
        time.sleep(0.05)  # lets the others arrive
        return "letters"

    def ask(_):
        together.wait()
        return lately("letters", read, least=1)

    with ThreadPoolExecutor(4) as requests:
        assert list(requests.map(ask, range(4))) == ["letters"] * 4
    assert len(readings) == 1


def test_a_stale_result_is_given_at_once_and_read_anew_only_once(monkeypatch):
    monkeypatch.setattr(remembering, "FRESH_SECONDS", 0)
    monkeypatch.setattr(remembering, "HEAD_START", 0)
    read = reader("old", "new", "newer")
    assert [lately("letters", read, least=1) for _ in range(2)] == ["old", "old"]
    for thread in threading.enumerate():
        if thread.name == "letters":
            thread.join()
    assert [lately("letters", read, least=1), read()] == ["new", "newer"]


@pytest.mark.django_db
def test_within_a_transaction_a_stale_result_is_read_anew_at_once(monkeypatch):
    monkeypatch.setattr(remembering, "FRESH_SECONDS", 0)
    read = reader("old", "new")
    assert [lately("letters", read, least=1) for _ in range(2)] == ["old", "new"]
