"""Reminding the workers of a job. Its state is in PostgreSQL, so a lost message loses nothing."""

import logging
from functools import partial

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

# A worker takes from the second queue only while the first is empty.
URGENT, BULK = "celery", "bulk"


def remind(task: str, *arguments: str | int, queue: str = URGENT) -> None:
    """Once the transaction commits. With the broker down, the job waits for the next sweep."""
    transaction.on_commit(partial(_send, task, arguments, queue))


def _send(task: str, arguments: tuple[str | int, ...], queue: str) -> None:
    try:
        current_app.send_task(task, arguments, queue=queue, retry=False)
    except OperationalError:
        logger.warning("The broker is unreachable, so %s%s waits.", task, arguments)
