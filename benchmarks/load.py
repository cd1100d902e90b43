"""Many people browse a large catalogue while a worker grades: `python -m benchmarks.load`.

It starts a site of its own, as `./run` does. The people run on the same machine.
"""

import random
import re
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle
from urllib.parse import urlencode

import click
import numpy as np
import requests

from benchmarks.own_site import Site, own_site, take_of
from benchmarks.what_people_ask import filtered_page, searches
from portal.local.launcher import database

READING_SECONDS, TYPING_SECONDS = (2, 8), 0.5
TAKE_SECONDS, TARGET_MS = 120, 500


@dataclass
class Log:
    milliseconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)


class Person:
    """Says their grade, and then goes from page to page by the links that they find."""

    def __init__(self, site: Site, log: Log, seed: int) -> None:
        self.site, self.log, self.chance = site, log, random.Random(seed)
        self.browser = requests.Session()
        self.links = {"pieces": [""], "composers": [""]}

    def browse(self, until: float) -> None:
        time.sleep(self.chance.uniform(0, max(READING_SECONDS)))
        self.open("first visit", "/start/")
        token, grade = self.browser.cookies["gradus_csrf"], f"abrsm:{self.chance.randint(1, 8)}"
        self.open("first visit", "/start/", {"csrfmiddlewaretoken": token, "grade": grade})
        while time.monotonic() < until:
            time.sleep(self.chance.uniform(*READING_SECONDS))
            self.go_on()

    def go_on(self) -> None:
        piece, composer = (self.chance.choice(links) for links in self.links.values())
        pages = {
            "search": (4, ""),
            "piece": (6, piece),
            "filtered list": (4, filtered_page(self.chance)),
            "next pieces": (2, "/next/"),
            "am I ready": (1, f"{piece}ready/"),
            "composer": (1, composer or "/composers/"),
            "level": (1, f"/levels/{self.chance.randint(0, 10)}/"),
            "home": (1, "/"),
        }
        (kind,) = self.chance.choices(list(pages), [often for often, _ in pages.values()])
        if kind != "search":
            return self.open(kind, pages[kind][1])
        typed = self.chance.choice(searches())
        for so_far in (typed[: len(typed) // 2], typed):
            self.open(kind, f"/pieces/?{urlencode({'q': so_far})}")
            time.sleep(TYPING_SECONDS)
        return None

    def open(self, kind: str, path: str, form: dict[str, str] | None = None) -> None:
        started, method = time.perf_counter(), "POST" if form else "GET"
        try:
            page = self.browser.request(method, self.site.url + path, data=form, timeout=30)
            page.raise_for_status()
        except requests.RequestException as error:
            self.log.errors.append(f"{path}: {error}")
            return
        self.log.milliseconds[kind].append(1000 * (time.perf_counter() - started))
        for area, known in self.links.items():
            self.links[area] = re.findall(rf'href="(/{area}/[\w-]+/)"', page.text) or known


def keep_the_worker_busy(site: Site, until: float) -> None:
    """With recordings to grade and takes to compare, in turn."""
    take, senders = take_of(TAKE_SECONDS), cycle([site.upload, site.sender_of_takes()])
    while time.monotonic() < until:
        if (site.unfinished() or 0) < 3:
            next(senders)(take).raise_for_status()
        time.sleep(0.5)


def report(log: Log) -> bool:
    every = [each for times in log.milliseconds.values() for each in times]
    for kind, times in [*sorted(log.milliseconds.items()), ("all", every)]:
        median, high = np.percentile(times, [50, 95])
        print(f"{kind:15}{len(times):6} pages, median {median:4.0f} ms, 95% {high:4.0f} ms")
    print(f"{len(log.errors)} errors", *log.errors[:10], sep="\n")
    return not log.errors and bool(np.percentile(every, 95) < TARGET_MS)


@click.command()
@click.option("--people", default=50, show_default=True)
@click.option("--pieces", default=30_000, show_default=True)
@click.option("--seconds", default=300, show_default=True)
def main(people: int, pieces: int, seconds: int) -> None:
    with own_site() as site:
        with database():
            from benchmarks.large_catalogue import grow_to

            grow_to(pieces)
        log, until = Log(), time.monotonic() + seconds
        with ThreadPoolExecutor(people + 1) as threads:
            visits = [threads.submit(Person(site, log, n).browse, until) for n in range(people)]
            for visit in [threads.submit(keep_the_worker_busy, site, until), *visits]:
                visit.result()
        graded = site.query("SELECT count(recording_id) FROM catalog_analysis")[0][0]
        compared = site.query("SELECT count(result) FROM catalog_take")[0][0]
    print(f"Meanwhile the worker graded {graded} recordings, and compared {compared} takes.")
    sys.exit(not report(log))


if __name__ == "__main__":
    main()
