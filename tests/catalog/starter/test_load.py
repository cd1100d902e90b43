from dataclasses import replace

import numpy as np
import pytest

from catalog.models import Analysis, Edit, Listing, Piece
from catalog.pieces.editing import edit_piece
from catalog.pieces.queries import find_pieces, piece_at
from catalog.starter.entries import SHIPPED, Starter
from catalog.starter.load import load_starter

pytestmark = pytest.mark.django_db
ELISE = "ludwig-van-beethoven/woo-59"

SEARCHES = {
    "fur elise": ELISE,
    "FÜR ELIZE": ELISE,
    "moonlight 1st mvt": "ludwig-van-beethoven/op-27-no-2/mvt-1",
    "pathetique second movement": "ludwig-van-beethoven/op-13/mvt-2",
    "chopin op9 no2": "frederic-chopin/op-9-no-2",
    "chopin 10/12": "frederic-chopin/op-10-no-12",
    "revoloutionary etude": "frederic-chopin/op-10-no-12",
    "rachmaninov prelude c# minor": "sergei-rachmaninoff/op-3-no-2",
    "claire de lune": "claude-debussy/l-75/clair-de-lune",
    "shubert impromptu gb": "franz-schubert/d-899-no-3",
    "burgmueller arabesque": "friedrich-burgmuller/op-100-no-2",
    "maple lea": "scott-joplin/maple-leaf-rag",
}


def test_the_shipped_catalogue_loads_once_and_can_be_searched(analyser):
    load_starter()
    counts = [model.objects.count() for model in (Piece, Analysis, Listing, Edit)]
    load_starter()
    assert [model.objects.count() for model in (Piece, Analysis, Listing, Edit)] == counts
    assert (
        Analysis.objects.filter(encoder=analyser.grader.encoder_version).count() == counts[1] > 2000
    )
    assert Piece.objects.values("composer", "title", "catalogue").distinct().count() == counts[0]
    assert {query: find_pieces(query)[0].key for query in SEARCHES} == SEARCHES


def test_a_new_edition_brings_its_analyses_and_keeps_the_sites_edits(tmp_path):
    shipped = Starter.read(SHIPPED)
    entry = next(entry for entry in shipped.entries if entry.key == ELISE)
    replace(shipped, entries=[entry]).write(tmp_path)
    load_starter(tmp_path)
    piece = Piece.objects.get()
    address = piece.slug
    edit_piece(piece, {"title": "Our title", "decided_level": 2}, Edit.Source.MODERATOR)

    details = entry.details | {"title": "Their title", "catalogue": "WoO 59a"}
    newer = replace(entry, details=details, analysis=entry.analysis | {"level": 9.0})
    Starter(shipped.composers, [newer], {ELISE: np.ones(256)}).write(tmp_path)
    load_starter(tmp_path)

    piece = piece_at(address)
    assert (piece.title, piece.catalogue, piece.level) == ("Our title", "WoO 59a", 2)
    assert piece.analysis.level == 9
    assert piece.listings.count() == len(entry.listings)
