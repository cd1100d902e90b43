"""How well an import recognises the corpus's pieces in PSyllabus, with the manifest's keys hidden.

python -m benchmarks.matching DATA [--show even|odd]
"""

import zlib
from pathlib import Path

import click

from catalog.imports.sources.json_files import read_object
from catalog.imports.sources.psyllabus import SPLITS, read_psyllabus
from catalog.starter.corpus_entries import corpus_entries
from catalog.starter.facts import known_composers
from catalog.starter.outside_facts import librarian_of
from catalog.starter.works import gather
from inference.corpus import read_corpus

HALVES = ("even", "odd")  # by a hash of the key; the rules were written from the even half's errors


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--show", type=click.Choice(HALVES), help="Print this half's errors.")
def main(data: Path, show: str | None) -> None:
    drafts = gather(read_corpus(data / "corpus"))
    entries = corpus_entries(drafts, data / "composers")
    truth = {key: entry.key for entry in entries for key in entry.psyllabus_keys}
    librarian = librarian_of(known_composers(drafts, data / "composers"), entries)
    splits = read_object(data / "psyllabus" / SPLITS)
    published = {key for split in splits.values() for part in split.values() for key in part}
    rows = [row for row in read_psyllabus(data / "psyllabus").rows if row.reference in published]
    # The manifest has no row for a work that the corpus holds only in its movements.
    unjudged = {identity.key for identity, draft in drafts.items() if not draft.files}
    for half in (*HALVES, "all"):
        right = wrong = unlabelled = doubtful = expected = 0
        for row in rows:
            if half not in ("all", HALVES[zlib.crc32(row.reference.encode()) % 2]):
                continue
            place, true = librarian.place(row.composer, row.cited), truth.get(row.reference)
            if not true and place.piece in unjudged:
                continue
            expected += bool(true)
            doubtful += place.is_doubtful
            right += bool(true) and place.piece == true
            wrong += bool(true and place.piece) and place.piece != true
            unlabelled += bool(place.piece) and not true
            if half == show and (place.piece != true or place.is_doubtful):
                click.echo(f"{row.reference}\n    is {true}; found {place.match}")
        click.echo(
            f"{half}: found {right / expected:.1%} of {expected}; {wrong} taken for another piece; "
            f"{unlabelled} matched that the manifest does not match; "
            f"{right / (right + wrong + unlabelled):.1%} of matches confirmed; {doubtful} doubtful"
        )


if __name__ == "__main__":
    main()
