"""Time and memory of a comparison: `python -m benchmarks.comparing_speed RECORDING REFERENCE`.

The recording lasts three minutes or more. Times are the processor's, on one thread.
"""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from inference import limits
from inference.comparison.compare import compare
from inference.notes import LOWER_STAFF, UPPER_STAFF, Notes
from inference.performance import Performance
from inference.readers.audio import SAMPLE_RATE, decode
from inference.rendering.mp3 import write_mp3

NOTES_A_SECOND = 12


def in_a_new_process(recording: Path, reference: Path) -> None:
    """Counts all that a worker's first job pays for: imports, models, numba and transcription."""
    with tempfile.TemporaryDirectory() as folder:
        take = Path(folder, "take.mp3")
        write_mp3(decode(recording)[: 180 * SAMPLE_RATE], take, bit_rate=64_000)
        command = [sys.executable, "-m", "portal", "compare", str(reference), str(take)]
        once, thrice = _seconds_of(command), _seconds_of([*command, str(take), str(take)])
    print(f"Three minutes of sound, in a new process: {once:.1f} s")
    print(f"Each such take after that: {(thrice - once) / 2:.1f} s")


def _seconds_of(command: list[str]) -> float:
    def used() -> float:
        return os.times().children_user + os.times().children_system

    before = used()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | _ONE_THREAD)
    return used() - before


_ONE_THREAD = {"OMP_NUM_THREADS": "1", "GRADUS_DEVICE": "cpu"}


def wandering(count: int, seconds: float) -> Notes:
    """Two hands in even notes, which never repeat a passage."""
    rng, onset = np.random.default_rng(0), np.linspace(0, seconds, count // 2).repeat(2)
    pitch = rng.integers((40, 62), (58, 84), (count // 2, 2)).ravel()
    staff = np.tile((LOWER_STAFF, UPPER_STAFF), count // 2)
    return Notes.of(onset, onset + 0.1, pitch, staff=staff)


def from_notes(reference: Notes, take: Notes) -> None:
    """One in fifty of the take's notes is made wrong."""
    take = take.transposed(np.random.default_rng(1).random(len(take)) < 0.02)
    pair = Performance(reference, reference.end), Performance(take, take.end)
    started = time.process_time()
    assert compare(*pair).is_this_piece
    seconds = time.process_time() - started
    tracemalloc.start()
    compare(*pair)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{take.seconds / 60:3.0f} minutes, {len(take):6,} notes, against {len(reference):7,}: "
        f"{seconds:5.1f} s, {peak / limits.MEGABYTE:3.0f} MB"
    )


if __name__ == "__main__":
    in_a_new_process(Path(sys.argv[1]), Path(sys.argv[2]))
    short = wandering(100, 10)
    compare(Performance(short, 10), Performance(short, 10))  # loads librosa
    for minutes in (3, 30, 90):
        piece = wandering(NOTES_A_SECOND * 60 * minutes, 60 * minutes)
        from_notes(piece, piece)
    longest = wandering(limits.MAX_NOTES, limits.MAX_SECONDS)
    from_notes(longest, longest[150_000 : 150_000 + NOTES_A_SECOND * 180].stretched(3))
