from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import transaction
from tqdm import tqdm

from catalog.analyses import pending
from catalog.analyses.models import PendingNotes
from catalog.imports.download import NOTICE, download_folder, download_psyllabus
from catalog.imports.importing import Report, batches_of
from catalog.imports.rows import Source
from catalog.imports.sources.choosing import read_sources
from catalog.pieces.boards import PUBLIC_BOARDS, board_named
from catalog.review.queue import refresh_queue
from catalog.starter.entries import SHIPPED
from catalog.starter.load import load_starter
from inference.errors import UnusableInput


class Command(BaseCommand):
    help = "Imports starter, psyllabus, corpus, grades, or a CSV or Excel sheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source")
        parser.add_argument("path", nargs="?", type=Path)
        parser.add_argument("--dry-run", action="store_true")
        parser.add_argument("--no-wait", action="store_true")
        parser.add_argument("--board", default="own")

    def handle(self, *args: Any, dry_run: bool, no_wait: bool, **options: Any) -> None:
        try:
            with transaction.atomic() if dry_run else nullcontext():
                self._load(options["source"], options["path"], options["board"])
                if dry_run:
                    transaction.set_rollback(True)
        except (UnusableInput, OSError) as error:
            raise CommandError(str(error)) from error
        if dry_run:
            self.stdout.write("That was a dry run: nothing has changed.")
            return
        if pending.waiting().exists():
            self._analyse(wait=not no_wait)
        refresh_queue()

    def _load(self, kind: str, path: Path | None, board_name: str) -> None:
        if kind == "starter":
            size = load_starter(path or SHIPPED)
            self.stdout.write(f"The starter catalogue is loaded: {size:,} pieces.")
            return
        board = board_named(board_name)
        if not board:
            raise UnusableInput(f"The boards are {', '.join(map(str, PUBLIC_BOARDS))}.")
        if kind == "psyllabus" and not path:
            path = self._download()
        sources = read_sources(kind, path, board)
        load_starter()  # first, so that its pieces are recognised
        for source in sources:
            self._import(source)

    def _download(self) -> Path:
        self.stdout.write(NOTICE)
        with tqdm(desc="Downloading", unit="B", unit_scale=True, disable=None) as bar:
            for done, bar.total in download_psyllabus(download_folder()):
                bar.update(done - bar.n)
        return download_folder()

    def _import(self, source: Source) -> None:
        report = Report()
        with tqdm(desc=source.name, total=len(source.rows), unit=" rows", disable=None) as bar:
            for done in batches_of(source, report):
                bar.update(done - bar.n)
        for problem in report.problems:
            self.stdout.write(str(problem))
        self.stdout.write(f"{source.name}: {report}")

    def _analyse(self, wait: bool) -> None:
        """Beside any workers that are running, since each batch is claimed."""
        total, failed = pending.waiting().count(), PendingNotes.objects.exclude(error="")
        earlier = list(failed.values_list("pk", flat=True))
        self.stdout.write(
            f"The notes of {total:,} pieces are left to the workers."
            if not wait
            else f"Analysing the notes of {total:,} pieces. After Ctrl-C, the workers go on."
        )
        if wait:
            with tqdm(desc="Analysing", total=total, unit=" pieces", disable=None) as bar:
                while pending.analyse_batch():
                    bar.update(total - pending.waiting().count() - bar.n)
            for each in failed.exclude(pk__in=earlier).select_related("piece__composer"):
                self.stdout.write(
                    f"{each.piece.composer}, {each.piece}: not analysed. {each.error}"
                )
