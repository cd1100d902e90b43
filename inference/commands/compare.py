"""`gradus compare`."""

import json
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inference.commands.options import device_option, transcriber_option, weights_option
from inference.commands.progress import progress_bar
from inference.comparison.result import Comparison
from inference.errors import UnusableInput
from inference.excerpt import clock

if TYPE_CHECKING:
    from inference.analyser import Analyser
    from inference.performance import Performance


@click.command()
@click.argument("score", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("takes", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
@device_option
@transcriber_option
@weights_option
def compare(
    score: Path, takes: tuple[str, ...], as_json: bool, device: str, transcriber: str, weights: Path
) -> None:
    """Find the places to work on in each take. SCORE is a score, a MIDI file or a recording."""
    from inference.comparison.compare import compare_with
    from inference.comparison.reference import Reference
    from inference.performance import with_its_notation

    @cache
    def analyser() -> "Analyser":
        from inference.analyser import Analyser

        return Analyser(device, transcriber, weights)

    try:
        reference = Reference.of(with_its_notation(_read(score, analyser), score))
    except UnusableInput as error:
        raise UnusableInput(f"{click.format_filename(score)}: {error}") from error
    failed = False
    for name in takes:
        try:
            found = compare_with(reference, _read(Path(name), analyser))
        except UnusableInput as error:
            failed, result, text = True, {"error": str(error)}, str(error)
        else:
            result, text = found.to_json(), _in_words(found)
            if not found.is_this_piece:
                failed, result["error"] = True, found.summary
        text = f"{click.format_filename(name)}: {text}"
        click.echo(json.dumps({"file": name, **result}) if as_json else text)
    sys.exit(1 if failed else 0)


def _read(path: Path, analyser: Callable[[], "Analyser"]) -> "Performance":
    """Loads the models only for a recording."""
    from inference.performance import holds_notes, read_performance
    from inference.readers.audio import decode

    try:
        if holds_notes(path):
            return read_performance(path)
        audio = decode(path)
    except OSError as error:
        raise UnusableInput(f"The file cannot be opened: {error.strerror}.") from error
    with progress_bar(path.name) as progress:
        return analyser().listen(audio, progress)


def _in_words(found: Comparison) -> str:
    lines = [found.summary, found.praise]
    lines += [f"{clock(spot.start):>5}  {spot.words}" for spot in found.spots]
    if found.more_spots:
        lines.append(f"Smaller things can wait: {found.more_spots} left out.")
    return "\n  ".join(filter(None, lines))
