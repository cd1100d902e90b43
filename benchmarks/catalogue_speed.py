"""How quickly a large catalogue answers, and how much its vector index misses.

GRADUS_HOME=/tmp/large python -m benchmarks.catalogue_speed 30000
"""

import random
import time
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import click
import numpy as np

from benchmarks.what_people_ask import FILTERS, filtered_page, searches
from portal.local.launcher import database

if TYPE_CHECKING:
    from catalog.models import User

REQUESTS, NEIGHBOURS = 150, 60
STUDENTS_LEVEL = 3
AIMS = ("consolidate", "step-up", "stretch")


@click.command()
@click.argument("size", type=int)
def main(size: int) -> None:
    with database():
        from django.test import Client

        from benchmarks.large_catalogue import grow_to
        from catalog.pieces.models import LISTED, Piece

        grow_to(size)
        rng, client = random.Random(0), Client(SERVER_NAME="localhost")
        ids = rng.sample(
            list(Piece.objects.filter(LISTED).order_by("pk").values_list("pk", flat=True)), REQUESTS
        )
        click.echo(f"{Piece.objects.count():,} pieces")
        goals = Piece.objects.filter(LISTED, level__gt=STUDENTS_LEVEL + 1).order_by(
            "-prominence", "pk"
        )
        slugs = rng.sample(list(goals.values_list("slug", flat=True)[: 10 * REQUESTS]), REQUESTS)
        student, token = _student(rng)
        for name, urls in {
            "search": [f"/api/pieces?{urlencode({'q': typed})}" for typed in _searches(rng)],
            "search, as a page with its counts": [
                f"/pieces/?{urlencode({'q': typed})}" for typed in _searches(rng)
            ],
            "a filtered page with its counts": [filtered_page(rng) for _ in range(REQUESTS)],
            "a piece's next pieces": [f"/api/pieces/{id}/next" for id in ids],
            "a student's next pieces": [
                f"/api/repertoire/next?aim={rng.choice(AIMS)}&level={rng.randrange(11)}"
                for _ in range(REQUESTS)
            ],
            "a path, as a page": [f"/pieces/{slug}/ready/" for slug in slugs],
        }.items():
            if name.startswith("a student"):  # those before it are a visitor's
                client.force_login(student)
                client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
            times = []
            for url in urls[:10] + urls:
                start = time.perf_counter()
                assert client.get(url).status_code == 200, url
                times.append(1000 * (time.perf_counter() - start))
            median, high = np.percentile(times[10:], [50, 95])
            slowest = urls[int(np.argmax(times[10:]))]
            click.echo(
                f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms; slowest {slowest}"
            )
        _recall(rng)


def _student(rng: random.Random) -> tuple["User", str]:
    """A member who has learned twenty pieces and given their tastes, and a token of theirs."""
    from catalog.accounts.tokens import issue_token
    from catalog.models import Book, Piece, User
    from catalog.students.repertoire import mark_pieces, student_for
    from catalog.students.tastes import state_tastes

    User.objects.filter(username="benchmark").delete()
    student = student_for(user := User.objects.create_user("benchmark"))
    easy = Piece.objects.filter(level__in=(STUDENTS_LEVEL - 1, STUDENTS_LEVEL))
    mark_pieces(student, rng.sample(list(easy.order_by("-prominence", "pk")[:200]), 20), "learned")
    books = rng.sample(list(Book.objects.all()), 3)
    state_tastes(student, {"styles": ["jazz"], "audience": "adult", "span": 12, "books": books})
    return user, issue_token(user, "benchmark")


def _searches(rng: random.Random) -> list[str]:
    """Whole searches, and as many again broken off half typed."""
    return searches() + [text[: rng.randint(3, len(text))] for text in searches()]


def _recall(rng: random.Random) -> None:
    from django.db.models import Q
    from pgvector.django import CosineDistance

    from catalog.analyses.models import Analysis
    from catalog.pieces.models import Piece
    from catalog.search.nearest import nearest

    analysed = Analysis.objects.exclude(piece=None).order_by("pk").values_list("piece", flat=True)
    ids, recalls, short = rng.sample(list(analysed), 50), [], 0
    for analysis in Analysis.objects.filter(piece__in=ids).select_related("piece"):
        level = analysis.whole_level
        also = rng.choice([Q(), Q(span__lte=9), Q(era=rng.choice(FILTERS["era"][:4]))])
        wanted = Q(level__in=(level, level + 1)) & also
        found = nearest(analysis.vector, analysis.encoder, wanted, NEIGHBOURS)
        scan = Analysis.objects.filter(piece__in=Piece.objects.filter(wanted))
        exact = scan.order_by(CosineDistance("vector", analysis.vector) + 0)[:NEIGHBOURS]
        if truth := set(exact.values_list("piece", flat=True)):
            recalls.append(len(truth & found.keys()) / len(truth))
            short += len(found) < len(truth)
    click.echo(
        f"filtered vectors: recall {np.mean(recalls):.3f}; {short} of {len(recalls)} pages short"
    )


if __name__ == "__main__":
    main()
