"""A whole site for a benchmark, in a temporary folder and on a free port."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import psycopg
import requests

from inference.readers.audio import SAMPLE_RATE, decode
from inference.rendering.mp3 import write_mp3
from portal.local.home import Home

SAMPLE = Path(__file__).parents[1] / "static" / "sample-minuet.mp3"
COMMANDS = {"worker": " worker ", "redis": "redis-server", "postgres": "bin/postgres"}
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Site:
    url: str
    home: Home
    launcher: psutil.Process

    def query(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        """No rows while the database is down."""
        with suppress(psycopg.OperationalError), psycopg.connect(self.home.database_url) as db:
            return db.execute(sql, parameters).fetchall()
        return []

    def unfinished(self) -> int | None:
        rows = self.query(
            """SELECT count(*) FROM (
                SELECT status FROM catalog_rendition WHERE recording_id IS NOT NULL
                UNION ALL SELECT status FROM catalog_take
            ) AS job WHERE status IN ('queued', 'working')"""
        )
        return rows[0][0] if rows else None

    def process(self, name: str) -> psutil.Process | None:
        reported = self.query("SELECT split_part(name, ' ', -1)::int FROM catalog_worker")
        for process in self.launcher.children(recursive=name == "child"):
            with suppress(psutil.NoSuchProcess):
                command = " ".join(process.cmdline())
                if command and (
                    (process.pid,) in reported if name == "child" else COMMANDS[name] in command
                ):
                    return process
        return None

    def upload(self, content: bytes, to: str = "/grade/", session: str = "") -> requests.Response:
        token = secrets.token_hex(16)  # each upload is from another page, and so no repeat
        return requests.post(
            self.url + to,
            {"csrfmiddlewaretoken": token},
            files={"file": ("take.mp3", content)},
            cookies={"gradus_csrf": token} | ({"gradus_session": session} if session else {}),
            allow_redirects=False,
            timeout=60,
        )

    def sender_of_takes(self) -> Callable[[bytes], requests.Response]:
        """Sends as one visitor, whose reference is the sample."""
        begun = self.upload(SAMPLE.read_bytes(), "/studies/")
        address, session = f"{begun.headers['Location']}takes/", begun.cookies["gradus_session"]
        return partial(self.upload, to=address, session=session)


@contextmanager
def own_home() -> Iterator[Home]:
    """For this process and its children, whatever servers the environment names."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        outside = ("DATABASE_URL", "REDIS_URL", "GRADUS_URL", "GRADUS_S3_BUCKET")
        os.environ |= dict.fromkeys(outside, "") | {"GRADUS_HOME": folder, "GRADUS_LIBRARY": "off"}
        yield Home.from_environment()


@contextmanager
def own_site() -> Iterator[Site]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with own_home() as home:
        command = [sys.executable, "-m", "portal", "up", f"--port={port}"]
        launcher = psutil.Popen(command, stdout=subprocess.PIPE)
        try:
            if not any(b"Ctrl-C" in line for line in launcher.stdout):
                sys.exit("The site did not start.")
            yield Site(f"http://127.0.0.1:{port}", home, launcher)
        finally:
            with suppress(psutil.NoSuchProcess):
                launcher.terminate()
            launcher.wait()


def take_of(seconds: int) -> bytes:
    """The sample, played over and over, as an mp3."""
    with tempfile.TemporaryDirectory() as folder:
        take = Path(folder, "take.mp3")
        write_mp3(np.resize(decode(SAMPLE), seconds * SAMPLE_RATE), take, bit_rate=64_000)
        return take.read_bytes()


def recording_id(accepted: requests.Response) -> str:
    return accepted.headers["Location"].split("/")[-2]


def wait_for(find: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError("The site did not recover.")
        time.sleep(0.05)
    return found
