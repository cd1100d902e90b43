"""Spots where there should be none, slips that were planted, and takes of other pieces."""

import csv
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePosixPath

import numpy as np

from inference.analyser import Analyser
from inference.comparison.alignment import Alignment
from inference.comparison.chords import Chords
from inference.comparison.compare import compare_with
from inference.comparison.reference import Reference
from inference.comparison.spots import noticed
from inference.evaluation.learners import read_takes
from inference.notes import Array, Notes
from inference.performance import Performance, read_performance, with_its_notation
from inference.readers.audio import decode

Pair = tuple[Performance, Performance]  # a reference and a take
ASAP = "fosfrancesco/asap-dataset"
LONGEST_SECONDS, EVERY = 300, 5  # of its pieces that are no longer, every fifth is taken
PLANT_EVERY, WAIT = 20, 1.0  # seconds


def report(analyser: Analyser, data: Path) -> str:
    upright = [
        (read_performance(path.with_suffix(".mid")), analyser.listen(decode(path)))
        for path in sorted((data / "upright").glob("*.flac"))
    ]
    played = list(_competition_takes(data))
    learners = list(read_takes(data / "learners"))
    scores = {each.piece: each.reference for each in learners}
    tunes = [
        with_its_notation(read_performance(path), path)
        for path in sorted((data / "first-tunes").rglob("*.mid"))
    ]
    mismatched = {
        "Learners' takes against the other learners' pieces": [
            (score, each.take)
            for each in learners
            for piece, score in scores.items()
            if piece != each.piece
        ],
        "Professionals' against the next piece, mostly by the same composer": [
            (Reference.of(one[0]), other[1]) for one, other in pairwise(played)
        ],
        "Each first tune against the next": [
            (Reference.of(one), other) for one, other in pairwise(tunes)
        ],
    }
    return "\n".join(
        [
            _spots_a_minute("Upright, heard, against its own notes", upright),
            _spots_a_minute("Professionals' MIDI against library scores", played),
            _planted(upright),
            *(
                f"{name}: {sum(not compare_with(*pair).is_this_piece for pair in pairs)} "
                f"of {len(pairs)} are said to be another piece"
                for name, pairs in mismatched.items()
            ),
        ]
    )


def _spots_a_minute(name: str, pairs: list[Pair]) -> str:
    """Counts all that is noticed, without the limit on a take's spots."""
    aligned = [Alignment.of(Reference.of(reference), take) for reference, take in pairs]
    found = [noticed(each.slips()) if each else [] for each in aligned]
    minutes = np.array([take.seconds / 60 for _, take in pairs])
    rates = np.array([len(each) for each in found]) / minutes
    kinds = Counter(trouble.chief.kind for each in found for trouble in each)
    return (
        f"{name}: {sum(map(bool, aligned))} of {len(pairs)} followed, {sum(minutes):.0f} minutes, "
        f"{np.average(rates, weights=minutes):.2f} spots a minute "
        f"(median {np.median(rates):.2f}, most {rates.max():.2f}): "
        + ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    )


def _planted(pairs: list[Pair]) -> str:
    """Alters the true notes, so that real sound has a wrong top note, or a wait, against them."""
    wrong, waits = [], []
    for reference, take in pairs:
        notes, heard = reference.notes, take.notes
        chords = Chords.of(notes)
        which = np.searchsorted(chords.times, np.arange(10, notes.seconds - 10, PLANT_EVERY))
        tops = [chords.firsts[at] + notes.pitch[chords.span(at, at)].argmax() for at in which]
        moved = notes.transposed(np.isin(np.arange(len(notes)), tops))
        wrong += _have_spots(notes.onset[tops], replace(reference, notes=moved), take)

        gaps = (chords.times[which - 1] + chords.times[which]) / 2
        delay = WAIT * np.searchsorted(gaps, heard.onset)
        late = Notes.of(heard.onset + delay, heard.offset + delay, heard.pitch, heard.velocity)
        middles = gaps + WAIT * (np.arange(len(gaps)) + 0.5)
        waits += _have_spots(middles, reference, replace(take, notes=late))
    return (
        f"Planted in the upright's takes: {sum(wrong)} of {len(wrong)} top notes a semitone out "
        f"are found, and {sum(waits)} of {len(waits)} waits of {WAIT:.0f} s"
    )


def _have_spots(times: Array, reference: Performance, take: Performance) -> list[bool]:
    alignment = Alignment.of(Reference.of(reference), take)
    found = noticed(alignment.slips()) if alignment else []
    return [any(each.start <= time <= each.end for each in found) for time in times]


def _competition_takes(data: Path) -> Iterator[Pair]:
    """Yields performances of the corpus, each with the score that its data set has beside it."""
    with (data / "corpus" / "manifest.csv").open(encoding="utf-8-sig", newline="") as lines:
        takes = {
            str(PurePosixPath(row["source_path"]).with_name("xml_score.musicxml")): row["file"]
            for row in csv.DictReader(lines)
            if (row["source"], row["kind"]) == (ASAP, "performance")
            and float(row["seconds"]) < LONGEST_SECONDS
        }
    archive = data / "editions" / f"{ASAP.replace('/', '+')}.zip"
    with zipfile.ZipFile(archive) as scores, tempfile.TemporaryDirectory() as folder:
        for name in sorted(takes.keys() & set(scores.namelist()))[::EVERY]:
            score = read_performance(Path(scores.extract(name, folder)))
            yield score, read_performance(data / "corpus" / takes[name])
