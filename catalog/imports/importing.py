"""Taking a source's rows into the catalogue, a batch at a time.

Each batch commits with the record of its rows. So a second run changes nothing, and a run that
was interrupted goes on where it stopped.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from django.db import transaction

from catalog.imports.facts import Placed, fields_of, take_facts, take_notes, withdraw_missing
from catalog.imports.models import SourceRecord
from catalog.imports.placing import CatalogueLibrarian
from catalog.imports.recognising import by_its_name
from catalog.imports.rows import Problem, Row, Source
from catalog.locks import alone
from catalog.matching.citation import Citation
from catalog.pieces.editing import add_pieces
from catalog.pieces.models import Edit, Piece
from catalog.pieces.queries import pieces_by_key
from inference.errors import UnusableInput

BATCH = 200
LOCK = "import"


class Outcome(StrEnum):
    ADDED = "added"
    MATCHED = "matched to known pieces"
    UNCHANGED = "unchanged"
    DOUBTFUL = "waiting for a moderator"
    REJECTED = "rejected"


@dataclass
class Report:
    outcomes: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)

    def __str__(self) -> str:
        return ", ".join(f"{self.outcomes[each]:,} {each}" for each in Outcome) + "."


def batches_of(source: Source, report: Report, start: int = 0) -> Iterator[int]:
    """Imports the rows from `start` on, and yields how many are done after each batch."""
    if not start:
        report.outcomes[Outcome.REJECTED] += len(source.rejected)
        report.problems += source.rejected + source.warnings
    distinct = {row.reference: row for row in source.rows}.values()
    report.outcomes[Outcome.UNCHANGED] += 0 if start else len(source.rows) - len(distinct)
    is_part = {row.reference: Citation.read(row.cited).is_movement for row in distinct}
    rows = sorted(distinct, key=lambda row: is_part[row.reference])  # a part needs its work's id
    with alone(LOCK):
        if source.is_own_list and not start:
            report.problems += withdraw_missing(source)
        run = _Run(source, report)
        for first in range(start, len(rows), BATCH):
            with transaction.atomic():
                for _, batch in groupby(
                    rows[first : first + BATCH], lambda row: is_part[row.reference]
                ):
                    run.take(list(batch))
            yield first + BATCH if first + BATCH < len(rows) else len(source.rows)


def import_source(source: Source) -> Report:
    report = Report()
    for _ in batches_of(source, report):
        pass
    return report


class _Run:
    def __init__(self, source: Source, report: Report) -> None:
        self.is_typed = source.is_own_list
        self.source, self.report, self.librarian = source.name, report, CatalogueLibrarian()
        self.records = SourceRecord.objects.filter(source=source.name)
        self.claimed: set[str | None] = set(self.records.values_list("piece__key", flat=True))

    def take(self, rows: list[Row]) -> None:
        stored = self.records.filter(reference__in=[row.reference for row in rows])
        records = {record.reference: record for record in stored.select_related("piece")}
        named = pieces_by_key([row.key for row in rows if row.key])
        new: dict[str, Piece] = {}
        changed: list[tuple[SourceRecord, Row, str | None]] = []
        for row in rows:
            record = records.setdefault(
                row.reference, SourceRecord(source=self.source, reference=row.reference)
            )
            if record.is_dismissed or record.row == row.to_json():
                is_settled = record.piece_id or record.is_dismissed
                self.report.outcomes[Outcome.UNCHANGED if is_settled else Outcome.DOUBTFUL] += 1
            else:
                known = record.piece or named.get(row.key)
                changed.append((record, row, self._key_of(row, record, known, new)))

        add_pieces(list(new.values()), Edit.Source.IMPORT, reason=self.source)
        pieces = Piece.objects.in_bulk([key for *_, key in changed if key], field_name="key")
        placed = []
        for record, row, key in changed:
            if key:
                before = Row.from_json(record.row) if record.row and record.piece_id else None
                placed.append(Placed(pieces[key], row, before))
                record.piece, record.candidates, record.midi = pieces[key], [], None
            record.row = row.to_json()
        take_facts(placed, self.source)
        SourceRecord.objects.bulk_create(
            [record for record, *_ in changed],
            update_conflicts=True,
            update_fields=["row", "piece", "candidates", "midi"],
            unique_fields=["source", "reference"],
        )
        self._take_notes([(records[row.reference], row) for row in rows if row.midi])

    def _key_of(
        self, row: Row, record: SourceRecord, known: Piece | None, new: dict[str, Piece]
    ) -> str | None:
        """None for a row in doubt."""
        key, outcome = known.key if known else None, Outcome.MATCHED
        if not known:
            place = self.librarian.place(row.composer, row.cited)
            if self.is_typed and place.composers and not place.match.candidates:
                place = by_its_name(place, row.composer, row.cited)
            # What the source itself lists apart is, where there is doubt, another piece.
            rivals = [key for key in place.match.candidates if key not in self.claimed]
            if place.piece:
                key = place.piece
            elif rivals or len(place.composers) > 1:
                record.candidates, outcome = list(place.match.candidates), Outcome.DOUBTFUL
            else:
                piece = self.librarian.draft(row, place)
                vars(piece).update(fields_of(row))
                new[key := piece.key], outcome = piece, Outcome.ADDED
        self.claimed.add(key)
        self.report.outcomes[outcome] += 1
        return key

    def _take_notes(self, rows: list[tuple[SourceRecord, Row]]) -> None:
        placed = {record.piece_id: row for record, row in reversed(rows) if record.piece_id}
        self.report.problems += take_notes(placed)
        for record, row in rows:
            if row.midi and not (record.piece_id or record.midi or record.is_dismissed):
                try:
                    self.records.filter(reference=row.reference).update(midi=row.midi())
                except (UnusableInput, OSError) as error:
                    self.report.problems.append(
                        Problem(row.where, f"its notes are left out: {error}")
                    )
