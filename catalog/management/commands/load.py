from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from catalog.starter.entries import SHIPPED
from catalog.starter.load import load_starter


class Command(BaseCommand):
    help = "Imports a catalogue source."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", choices=["starter"])
        parser.add_argument("path", nargs="?", type=Path, default=SHIPPED)

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        try:
            pieces = load_starter(path)
        except OSError as error:
            raise CommandError(f"{path} does not hold a starter catalogue: {error}") from error
        self.stdout.write(f"The starter catalogue is loaded: {pieces:,} pieces.")
