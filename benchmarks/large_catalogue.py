"""A catalogue of any size, made of copies of the starter catalogue.

Copies keep their words, lists and books, so each search and filter has as many more matches.
They get composers of their own, and vectors that lie between the original's and a neighbour's.
"""

import random
import string

import numpy as np
from django.db import connection
from django.db.models import Model

from catalog.analyses.models import Analysis
from catalog.models import BookEntry, Listing, Rendition
from catalog.naming.spelling import sound
from catalog.pieces.models import Composer, Piece, SearchWord
from catalog.starter.load import load_starter

MOST_SETS_OF_COMPOSERS = 10
NEIGHBOURS, NOISE = 50, 0.005


def grow_to(size: int) -> None:
    originals = load_starter()
    if Piece.objects.count() >= size:
        return
    (index,) = Analysis._meta.indexes
    with connection.schema_editor() as editor:  # building it afterwards is far quicker
        editor.execute("SET maintenance_work_mem = '2GB'")
        editor.remove_index(Analysis, index)
        while (lacking := size - Piece.objects.count()) > 0:
            copy = -(-Piece.objects.count() // originals)
            _copy_pieces(copy, originals, lacking)
            _copy_analyses(copy, originals)
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        editor.add_index(Analysis, index)
    rng = random.Random(0)
    words = {"".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(size // 6)}
    SearchWord.objects.bulk_create(
        [SearchWord(word, sound(word)) for word in words], ignore_conflicts=True
    )
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _columns(model: type[Model], **replaced: str) -> tuple[str, str]:
    names = [str(field.column) for field in model._meta.concrete_fields if not field.primary_key]
    values = [replaced.get(name, f'original."{name}"') for name in names]
    return ", ".join(f'"{name}"' for name in names), ", ".join(values)


def _copy_pieces(copy: int, originals: int, most: int) -> None:
    suffix = f"'--{copy % MOST_SETS_OF_COMPOSERS}'"
    with connection.cursor() as cursor:
        names, values = _columns(Composer, key=f"original.key || {suffix}")
        cursor.execute(
            f"INSERT INTO catalog_composer ({names}) SELECT {values} "
            "FROM catalog_composer original WHERE strpos(key, '--') = 0 ON CONFLICT DO NOTHING"
        )
        names, values = _columns(
            Piece,
            **{name: f"original.{name} || '--{copy}'" for name in ("key", "slug", "shelf_mark")},
            composer_id="twin.id",
            parent_id="NULL",
        )
        cursor.execute(
            f"INSERT INTO catalog_piece ({names}) SELECT {values} "
            f"FROM (SELECT * FROM catalog_piece ORDER BY id LIMIT {originals}) original "
            "JOIN catalog_composer composer ON composer.id = original.composer_id "
            f"JOIN catalog_composer twin ON twin.key = composer.key || {suffix} "
            f"ORDER BY hashtext(original.key) LIMIT {most}"
        )
        for model in (Listing, BookEntry):
            names, values = _columns(model, piece_id="twin.id")
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} ({names}) SELECT {values} "
                f"FROM {model._meta.db_table} original "
                f"JOIN catalog_piece piece ON piece.id = original.piece_id {_twins(copy)}"
            )


def _twins(copy: int) -> str:
    return f"JOIN catalog_piece twin ON twin.key = piece.key || '--{copy}'"


def _copy_analyses(copy: int, originals: int) -> None:
    last = Piece.objects.order_by("pk")[originals - 1].pk
    ids, vectors = zip(
        *Analysis.objects.filter(piece__lte=last).values_list("pk", "vector"), strict=True
    )
    shaken = np.array(vectors) / np.linalg.norm(vectors, axis=1, keepdims=True)
    rng = np.random.default_rng(copy)
    near = np.argpartition(-shaken @ shaken.T, NEIGHBOURS)[:, :NEIGHBOURS]
    others = shaken[near[np.arange(len(near)), rng.integers(NEIGHBOURS, size=len(near))]]
    shaken += rng.uniform(0, 1, (len(near), 1)) * others + rng.normal(0, NOISE, shaken.shape)
    names, values = _columns(Rendition, piece_id="twin.id", reference="twin.key")
    twins = _twins(copy)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO catalog_rendition ({names}) SELECT {values} "
            "FROM catalog_rendition original "
            f"JOIN catalog_piece piece ON piece.id = original.piece_id {twins}"
        )
        pointers = {"piece_id": "twin.id", "shown_for_id": "twin.id", "rendition_id": "own.id"}
        names, values = _columns(Analysis, vector="new.vector::vector", **pointers)
        cursor.execute(
            f"INSERT INTO catalog_analysis ({names}) SELECT DISTINCT ON (twin.id) {values} "
            "FROM unnest(%s::bigint[], %s::text[]) AS new (id, vector) "
            "JOIN catalog_analysis original USING (id) "
            "JOIN catalog_piece piece ON piece.id = original.piece_id "
            f"{twins} JOIN catalog_rendition own ON own.piece_id = twin.id",
            [list(ids), [str(vector.tolist()) for vector in shaken.round(4)]],
        )
