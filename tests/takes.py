"""An edition of the étude, and takes of it."""

import tempfile
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog import tasks
from catalog.editing.settling import settle
from catalog.models import Composer, Piece, Rendition, Take
from catalog.renditions.models import LIBRARY
from catalog.takes.comparing import compare_take
from catalog.takes.sending import send_take
from inference.performance import read_performance
from inference.readers.midi import write_midi
from tests.factories import make_analysis, make_piece
from tests.scores import etude


@cache
def written():
    """A bar lasts two seconds."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(etude())
        file.flush()
        return read_performance(Path(file.name))


def piece_with_edition(title="Study", piece=None):
    piece = piece or make_piece(title)
    Composer.objects.filter(pk=piece.composer_id).update(born=1732, died=1809)
    read = {"notes": written().notes.to_bytes(), "bars": asdict(written().score.bars)}
    make_analysis(piece=piece, content=etude().encode(), is_score=True, source=LIBRARY, **read)
    settle([piece.pk])
    return Piece.objects.get(pk=piece.pk)


def playing(first=1, last=12, stops=(), slower=1):
    """Those bars of the étude, with a stop of three seconds before each bar in `stops`."""
    notes = written().notes
    notes = notes[(notes.bar >= first) & (notes.bar <= last)]
    notes = notes.shifted(-notes.onset[0]).stretched(slower)
    return notes.shifted(3 * np.searchsorted(sorted(stops), notes.bar, side="right"))


def midi(notes=None, name="take.mid"):
    with tempfile.NamedTemporaryFile() as file:
        write_midi(replace(notes or playing(), bar=None, staff=None), Path(file.name))
        return SimpleUploadedFile(name, file.read())


def score_file(name="étude.musicxml"):
    return SimpleUploadedFile(name, etude().encode())


def make_take(study, notes=None, name="take.mid"):
    """It waits for a worker."""
    return send_take(study, midi(notes, name))


def work():
    """Does what the workers would with every upload and take that waits."""
    waiting = Rendition.objects.filter(status="queued", recording__isnull=False)
    for recording in waiting.values_list("recording", flat=True):
        tasks.grade_recording.run(str(recording))
    while take := Take.objects.filter(status="queued", error="").first():
        compare_take(take.pk)


def compared(study, notes=None):
    take = make_take(study, notes)
    work()
    return Take.objects.get(pk=take.pk)
