"""Two workers against one: `.venv/bin/python -m benchmarks.worker_scaling`."""

import os
import signal
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import click
import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction

from benchmarks.faults import SAMPLE, wait_for
from inference.audio import SAMPLE_RATE, decode
from inference.rendering.mp3 import write_mp3
from portal.local import launcher, roles
from portal.local.home import Home
from portal.local.servers import start_servers
from portal.local.supervisor import Service, Supervisor


def seconds_to_grade(sound: bytes, count: int) -> float:
    from catalog.recordings.models import Recording
    from catalog.recordings.uploads import submit_recording

    with transaction.atomic():  # so that the workers hear of them all at once
        for _ in range(count):
            submit_recording(ContentFile(sound, "take.mp3"), uuid4())
        started = time.perf_counter()
    while Recording.objects.filter(status__in=("queued", "working")).exists():
        time.sleep(0.2)
    assert not Recording.objects.exclude(status="done").exists()
    return time.perf_counter() - started


def start_worker(supervisor: Supervisor, number: int) -> None:
    from catalog.workers import live_workers

    supervisor.start(Service(f"worker-{number}", roles.worker(1), stop_signal=signal.SIGKILL))
    wait_for(lambda: live_workers().count() == number)


@click.command()
@click.option("--recordings", default=20, show_default=True, help="For each worker.")
@click.option("--seconds", default=120, show_default=True, help="The length of each.")
def main(recordings: int, seconds: int) -> None:
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        outside = ("DATABASE_URL", "REDIS_URL", "GRADUS_URL", "GRADUS_S3_BUCKET")
        os.environ |= dict.fromkeys(outside, "") | {"GRADUS_HOME": folder, "GRADUS_DEVICE": "cpu"}
        take = Path(folder, "take.mp3")
        write_mp3(np.resize(decode(SAMPLE), seconds * SAMPLE_RATE), take, bit_rate=64_000)
        rates = []
        with Supervisor(Home.from_environment()) as supervisor:
            start_servers(supervisor)
            with launcher.database():
                for workers in (1, 2):
                    start_worker(supervisor, workers)
                    seconds_to_grade(take.read_bytes(), 2 * workers)  # to warm up
                    count = recordings * workers
                    rates.append(60 * count / seconds_to_grade(take.read_bytes(), count))
                    print(f"{workers} at work: {rates[-1]:.1f} recordings a minute")
    print(f"Two workers reach {rates[1] / rates[0]:.2f} times the throughput of one.")


if __name__ == "__main__":
    main()
