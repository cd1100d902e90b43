"""Remembering what is slow to read and slow to change, so that only a first request waits."""

import threading
import time
from collections.abc import Callable, Sized
from typing import TypeVar

from django.core.cache import caches
from django.db import connection

Found = TypeVar("Found", bound=Sized)

FRESH_SECONDS = 300
HEAD_START = 1  # seconds that the request has to itself
_FIRST_READING = threading.RLock()


def lately(name: str, read: Callable[[], Found], least: int) -> Found:
    """What `read` gave lately. If that is no longer fresh, it is read anew after the answer.

    A result that is shorter than `least` is quick to read, and is not remembered.
    """
    cache = caches["process"]

    def renew() -> Found:
        found = read()
        if len(found) >= least:
            cache.set(name, (time.monotonic(), found), timeout=None)
        else:
            cache.delete(name)
        return found

    remembered: tuple[float, Found] | None = cache.get(name)
    if not remembered:
        with _FIRST_READING:  # requests that come together wait for one reading
            if not (remembered := cache.get(name)):
                return renew()
    read_at, found = remembered
    if time.monotonic() - read_at >= FRESH_SECONDS:
        if connection.in_atomic_block:  # whose changes another connection would not see
            return renew()
        if cache.add(f"renewing-{name}", True):
            _meanwhile(name, renew)
    return found


def _meanwhile(name: str, work: Callable[[], object]) -> None:
    def run() -> None:
        try:
            work()
        finally:
            connection.close()

    timer = threading.Timer(HEAD_START, run)
    timer.name, timer.daemon = name, True
    timer.start()
