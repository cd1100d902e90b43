"""The `gradus` command. Each subcommand imports what it needs, so that none waits for another's."""

import sys
import tempfile
from pathlib import Path

import click

from inference.commands.compare import compare
from inference.commands.evaluate import evaluate
from inference.commands.grade import grade, transcribe
from inference.commands.options import data_option, device_option, weights_option
from inference.commands.train import train
from inference.errors import BadSetting, UnusableInput
from portal.local import commands as operating


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        """What the user can put right gets a sentence, not a traceback."""
        try:
            return super().invoke(ctx)
        except (UnusableInput, BadSetting, FileNotFoundError, PermissionError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Commands,
    invoke_without_command=True,
    commands=[grade, transcribe, compare, train, evaluate, *operating.COMMANDS],
)
@click.pass_context
def main(context: click.Context) -> None:
    """How hard a piano piece is, and what to play next. With no command, starts the site."""
    if context.invoked_subcommand is None:
        up.main([], "gradus up")


@main.command()
@operating.port_option
def up(port: int) -> None:
    """Start PostgreSQL, Redis, a worker and the site."""
    from portal.local import launcher

    launcher.up(port)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("pytest_arguments", nargs=-1)
def test(pytest_arguments: tuple[str, ...]) -> None:
    """Run the linter, the type checker and the tests. With arguments, only pytest."""
    from portal.local.checks import run_checks

    sys.exit(0 if run_checks(pytest_arguments) else 1)


@main.command()
@click.argument("source")
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Report what would change, and change nothing.")
@click.option("--no-wait", is_flag=True, help="Leave the analysis of notes to the workers.")
@click.option("--replace", is_flag=True, help="Withdraw the grades that the source has dropped.")
@click.option("--force", is_flag=True, help="Replace even where that looks like a slip.")
@click.option("--board", default="own", help="Whose grades a sheet has, if it does not say.")
@click.option("--encoding", default="", help="Of a CSV file, such as cp1250.")
@click.option("--separator", default="", help="Of a CSV file: , or ; or | or tab.")
@click.option("--sheet", multiple=True, metavar="NAME", help="Take only this sheet of a workbook.")
@click.option("--header", multiple=True, metavar="ROW", help="The header's row, or 0 for none.")
@click.option("--column", multiple=True, metavar="NAME=MEANING", help="Such as C=level.")
@click.option("--skip", multiple=True, metavar="ROW", help="Leave out a row: 7, or Autumn:7.")
@click.option("--take", multiple=True, metavar="ROW", help="Take a row for a piece.")
@click.option("--edition", default="", metavar="YEARS", help="Of a syllabus, such as 2027-28.")
@click.option("--course", default="", help="Of a syllabus, where its board has several.")
@click.option("--starts", default="", metavar="DAY", help="A syllabus's first day, as 2027-01-01.")
@click.option("--ends", default="", metavar="DAY", help="The last day for a syllabus's pieces.")
@click.option("--url", default="", help="The board's own page for a syllabus.")
@click.option("--gaps", default="", metavar="TEXT", help="What a syllabus's sheet lacks.")
@click.option("--rule", multiple=True, help="Of a syllabus, such as '1 to 8: A, B, C'.")
@click.option("--undo", is_flag=True, help="Undo the last load of that syllabus.")
def load(source: str, path: Path | None, **options: object) -> None:
    """Import SOURCE: starter, library, psyllabus, corpus, grades, syllabus, or a sheet."""
    from django.core.management import CommandError, call_command

    from portal.local.launcher import database

    with database():
        try:
            call_command("load", source, *filter(None, [path]), **options)
        except CommandError as error:
            raise click.ClickException(str(error)) from error


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--published", is_flag=True, help="Take pieces with a published level too.")
def export_corpus(folder: Path, published: bool) -> None:
    """Write the reviewed levels, with their notes, as a folder that `train --data` reads."""
    from portal.local.launcher import database

    with database():
        from catalog.retraining import corpus_export

        written, without_notes = corpus_export.export_corpus(folder, published)
    click.echo(f"Wrote {written:,} pieces. {len(without_notes):,} reviewed pieces have no notes.")


@main.command()
@data_option
@weights_option
@device_option
@click.option("--out", type=click.Path(path_type=Path), help="[default: the shipped catalogue]")
@click.option("--facts-only", is_flag=True, help="Keep the shipped analyses, and run no model.")
def build_starter(
    data: Path, weights: Path, device: str, out: Path | None, facts_only: bool
) -> None:
    """Rebuild the starter catalogue from its register, the data folder and the models."""
    from portal.local import roles

    roles.set_up_django()
    from catalog.starter import build, editorial, entries
    from inference.devices import choose_device

    register, models = editorial.Register.read(), None if facts_only else weights
    starter = build.build_starter(register, data, models, choose_device(device))
    if not out and (
        lost := entries.Starter.read(entries.SHIPPED).keys - starter.keys - starter.former_keys
    ):
        raise UnusableInput(
            f"A shipped key must stay, and {len(lost):,} would go, such as {min(lost)}. "
            "Nothing was written. To look at this edition, give --out."
        )
    starter.write(out or entries.SHIPPED)
    click.echo(
        f"{len(starter.entries):,} pieces, {len(starter.embeddings):,} of them with a vector "
        f"and {len(starter.incipits):,} with an incipit."
    )
    if not out:
        fit_evidence.main(["--save"], standalone_mode=False)


@main.command()
@click.option("--save", is_flag=True, help="Make the fitted weights the shipped ones.")
def fit_evidence(save: bool) -> None:
    """Weigh the model, shops' grades and siblings' levels, on the starter catalogue."""
    from catalog.pieces.evidence import WEIGHTS_FILE
    from catalog.starter import cases, entries, fitting

    graded = cases.Cases(entries.Starter.read(entries.SHIPPED))
    weights = fitting.fit_weights(graded)
    click.echo("\n".join(fitting.measure_weights(graded)))
    click.echo(f"\n{weights}")
    if save:
        weights.save(WEIGHTS_FILE)


@main.command()
@data_option
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the notes of every file here, for the next build.",
)
@click.option("--report", type=click.Path(path_type=Path), help="Write every verdict to this file.")
def build_library(data: Path, cache: Path | None, report: Path | None) -> None:
    """Rebuild the library's index from the data folder's editions and corpus."""
    from portal.local import roles

    roles.set_up_django()
    from catalog.library import index
    from catalog.library.building import build
    from catalog.starter import entries
    from inference.analyser import Analyser

    starter = entries.Starter.read(entries.SHIPPED)
    with tempfile.TemporaryDirectory() as scratch:
        (cache := cache or Path(scratch)).mkdir(parents=True, exist_ok=True)
        verdicts = build.judge_editions(data, starter, Analyser("cpu"), cache)
    chosen = build.chosen_editions(verdicts)
    index.write_index(chosen, index.SHIPPED)
    if report:
        build.write_report(verdicts, chosen, report)
    scores = {each.piece for each in chosen if each.repository.kind == index.Kind.SCORE}
    pieces = {each.piece for each in chosen}
    click.echo(f"{len(chosen):,} editions of {len(pieces):,} pieces; {len(scores):,} have a score.")
