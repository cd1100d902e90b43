"""Uploads and takes while parts of the site are killed: `.venv/bin/python -m benchmarks.faults`.

It starts a site of its own in a temporary folder, and kills only that site's processes.
"""

import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click
import requests

from benchmarks.own_site import SAMPLE, Site, own_site, recording_id, wait_for

NOT_MUSIC = b"%PDF-1.7" + bytes(999)
VICTIMS = ("child", "worker", "redis", "postgres")

Sender = Callable[[bytes], requests.Response]


def run(
    site: Site, recordings: int, rounds: int, seconds: float, seed: int, takes: int = 0
) -> Counter[str]:
    """Counts what happened. What must never happen has a name that begins with WRONG."""
    seen: Counter[str] = Counter()
    senders: list[Sender] = [site.upload] * recordings
    senders += [site.sender_of_takes()] * takes if takes else []
    random.Random(seed).shuffle(senders)
    accepted: defaultdict[str, list[str]] = defaultdict(list)
    with ThreadPoolExecutor() as threads:
        killing = threads.submit(_kill, site, rounds, seconds, random.Random(seed))
        for number, send in enumerate(senders, 1):
            content = SAMPLE.read_bytes() if number % 10 else NOT_MUSIC
            while (answer := send(content)).status_code == 503:
                seen["uploads refused with a 503, and sent again"] += 1
                time.sleep(0.5)
            answer.raise_for_status()
            accepted[answer.headers["Location"].split("/")[1]].append(recording_id(answer))
            time.sleep(seconds / len(senders))
        seen += killing.result()
    wait_for(lambda: site.unfinished() == 0)
    seen += _outcomes(site, accepted["recordings"]) + _outcomes_of_takes(site, accepted["takes"])
    return seen + _stray_and_lost_files(site)


def _kill(site: Site, rounds: int, seconds: float, chance: random.Random) -> Counter[str]:
    victims = [name for _ in range(rounds) for name in chance.sample(VICTIMS, len(VICTIMS))]
    for name in victims:
        time.sleep(chance.uniform(0, 2 * seconds / len(victims)))
        wait_for(partial(site.process, name)).kill()
    return Counter(f"kills of the {name}" for name in victims)


def _outcomes(site: Site, accepted: list[str]) -> Counter[str]:
    rows = site.query(
        """SELECT status, error, attempts,
            (SELECT count(*) FROM catalog_analysis WHERE rendition_id = rendition.id)
        FROM catalog_rendition rendition WHERE recording_id = ANY(%s::uuid[])""",
        accepted,
    )
    seen = Counter({"accepted": len(accepted), "WRONG: lost": len(accepted) - len(rows)})
    for status, error, attempts, analyses in rows:
        seen["tried more than once"] += attempts > 1
        if (status, analyses) == ("done", 1):
            seen["graded once"] += 1
        elif (status, analyses) == ("failed", 0) and error:
            seen[f"failed: {error.partition('. ')[0]}"] += 1
        else:
            seen[f"WRONG: {status} with {analyses} analyses"] += 1
    return seen


def _outcomes_of_takes(site: Site, accepted: list[str]) -> Counter[str]:
    rows = site.query(
        "SELECT status, error, result IS NOT NULL FROM catalog_take WHERE id = ANY(%s::uuid[])",
        accepted,
    )
    seen = Counter({"takes accepted": len(accepted), "WRONG: lost": len(accepted) - len(rows)})
    for status, error, is_compared in rows:
        if status == "done" and is_compared:
            seen["takes compared"] += 1
        elif status == "failed" and error:
            seen[f"takes failed: {error.partition('. ')[0]}"] += 1
        else:
            seen[f"WRONG: a take is {status}, and not compared"] += 1
    return seen


def _stray_and_lost_files(site: Site) -> Counter[str]:
    failed = dict(
        site.query(
            """SELECT file, status = 'failed' FROM catalog_rendition WHERE file > ''
            UNION ALL SELECT file, status = 'failed' FROM catalog_take
            UNION ALL SELECT sound, false FROM catalog_take WHERE sound > ''"""
        )
    )
    stored = {f"recordings/{file.name}" for file in site.home.media.glob("recordings/*")}
    stray, lost = stored - failed.keys(), [not failed[name] for name in failed.keys() - stored]
    return Counter(
        {"WRONG: a file without its record": len(stray), "WRONG: a file lost unnoticed": sum(lost)}
    )


@click.command()
@click.option("--recordings", default=200, show_default=True)
@click.option("--takes", default=40, show_default=True)
@click.option("--rounds", default=4, show_default=True, help="Each kills all four parts.")
@click.option("--seconds", default=180, show_default=True, help="Over which it is all spread.")
@click.option("--seed", default=0, show_default=True)
def main(recordings: int, takes: int, rounds: int, seconds: int, seed: int) -> None:
    with own_site() as site:
        started = time.monotonic()
        seen = run(site, recordings, rounds, seconds, seed, takes)
        print(f"{time.monotonic() - started:.0f} seconds")
    for what, count in sorted(seen.items()):
        print(f"{count:5}  {what}")
    sys.exit(any(what.startswith("WRONG") for what in seen))


if __name__ == "__main__":
    main()
