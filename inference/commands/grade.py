"""`gradus grade` and `gradus transcribe`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from tqdm import tqdm

from inference import limits
from inference.commands.options import device_option, transcriber_option, weights_option
from inference.commands.progress import BAR, progress_bar
from inference.doubts import Doubt
from inference.errors import UnusableInput
from inference.excerpt import Excerpt, parse_clock
from inference.techniques.findings import Technique

if TYPE_CHECKING:
    from inference.analyser import Analyser


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
@click.option("--start", metavar="M:SS", default="0", help="Grade from here.")
@click.option("--end", metavar="M:SS", help="Grade up to here.")
@click.option(
    "--tempo",
    type=click.IntRange(limits.SLOWEST_TEMPO, limits.FASTEST_TEMPO),
    help="Crotchets a minute, for a score with no metronome mark.  [default: as its words imply]",
)
@device_option
@transcriber_option
@weights_option
def grade(
    files: tuple[str, ...],
    as_json: bool,
    start: str,
    end: str | None,
    tempo: int | None,
    device: str,
    transcriber: str,
    weights: Path,
) -> None:
    """Grade recordings, MIDI files, scores, or folders of them."""
    from inference.analyser import Analyser

    excerpt = Excerpt(parse_clock(start), None if end is None else parse_clock(end))
    analyser, failed = Analyser(device, transcriber, weights), False
    for name in tqdm([name for given in files for name in _expand(given)], unit="file", **BAR):
        result = _result(analyser, name, excerpt, tempo)
        failed |= "error" in result
        with tqdm.external_write_mode():
            click.echo(json.dumps(result) if as_json else _in_words(result))
    sys.exit(1 if failed else 0)


@click.command()
@click.argument("audio", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@device_option
@transcriber_option
@weights_option
def transcribe(audio: Path, out: Path, device: str, transcriber: str, weights: Path) -> None:
    """Write the notes that the grader hears in AUDIO to the MIDI file OUT."""
    from inference.analyser import Analyser
    from inference.performance import holds_notes
    from inference.readers.audio import decode
    from inference.readers.midi import write_midi

    if out.suffix.lower() not in limits.MIDI_SUFFIXES:
        raise click.BadParameter(
            "It must end in .mid, so that no recording is overwritten.", param_hint="OUT"
        )
    if not out.parent.is_dir():
        raise click.BadParameter(f"There is no folder {out.parent}.", param_hint="OUT")
    if holds_notes(audio):
        raise click.BadParameter("It holds notes already.", param_hint="AUDIO")
    with progress_bar(audio.name) as progress:
        notes = Analyser(device, transcriber, weights).listen(decode(audio), progress).notes
    write_midi(notes, out)
    click.echo(f"{out}: {len(notes):,} notes")


def _expand(given: str) -> list[str]:
    """A folder with nothing to grade stays in the list, to be reported."""
    from inference.commands.folders import sort_folder

    if not Path(given).is_dir():
        return [given]
    music, others = sort_folder(Path(given))
    for path, why in others:
        click.echo(f"{click.format_filename(path)}: passed over, as {why}.", err=True)
    return [str(path) for path in music] or [given]


def _result(analyser: "Analyser", name: str, excerpt: Excerpt, tempo: int | None) -> dict[str, Any]:
    path = Path(name)
    if path.is_dir():
        return {"file": name, "error": "The folder holds no recordings, MIDI files or scores."}
    try:
        with progress_bar(path.name) as progress:
            analysis = analyser.analyse(path, progress, excerpt=excerpt, tempo=tempo)
    except UnusableInput as error:
        return {"file": name, "error": str(error)}
    except OSError as error:
        return {"file": name, "error": f"The file cannot be opened: {error.strerror}."}
    taken = {"tempo": analysis.tempo, "tempo_word": analysis.tempo_word} if analysis.tempo else {}
    techniques = analysis.explanation.techniques
    return {
        "file": name,
        "level": round(analysis.estimate.level, 2),
        "low": analysis.estimate.low,
        "high": analysis.estimate.high,
        "seconds": round(analysis.seconds, 1),
        "flags": analysis.doubts,
        "techniques": [each.name for each in techniques],
        "technique_details": [asdict(each) for each in techniques],
        "model": analysis.model,
        **taken,
    }


def _in_words(result: dict[str, Any]) -> str:
    name = click.format_filename(result["file"])
    if "error" in result:
        return f"{name}: {result['error']}"
    likely = " to ".join(map(str, sorted({result["low"], result["high"]})))
    doubts = "".join(f"\n  {Doubt(flag).explanation}" for flag in result["flags"])
    level = f"{name}: level {result['level']:.1f} (likely {likely})"
    return f"{level}{doubts}{_tempo_taken(result)}{_techniques_named(result)}"


def _techniques_named(result: dict[str, Any]) -> str:
    names = [
        f"{each['name']} {each['detail']}" if each["name"] == Technique.POLYRHYTHM else each["name"]
        for each in result["technique_details"]
    ]
    words = ", ".join(names).replace("-", " ").replace("alberti", "Alberti")
    return f"\n  Techniques: {words}." if names else ""


def _tempo_taken(result: dict[str, Any]) -> str:
    if "tempo" not in result:
        return ""
    graded = f"\n  Graded at {result['tempo']} crotchets a minute"
    if Doubt.TEMPO_ASSUMED not in result["flags"]:
        return f"{graded}, as you asked."
    why = f"going by “{result['tempo_word']}”" if result["tempo_word"] else "a moderate tempo"
    return f"{graded}, {why}. Give another with --tempo."
