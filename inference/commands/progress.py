"""Progress bars, which show only on a terminal and only for a wait."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from inference.transcription import Progress

BAR: dict[str, Any] = {"leave": False, "delay": 1, "disable": None}  # None: only on a terminal


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    with tqdm(total=1.0, desc=label, bar_format="{l_bar}{bar}| {remaining} left", **BAR) as bar:
        yield lambda done: bar.update(done - bar.n)
