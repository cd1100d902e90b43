"""`gradus train`."""

import hashlib
import shutil
from pathlib import Path

import click

from inference.commands.options import FOLDER, data_option, device_option
from inference.corpus import read_corpus
from inference.weights import SHIPPED

PATH = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("model", type=click.Choice(["grader", "transcriber"]), default="grader")
@data_option
@click.option("--sounds", type=FOLDER, help="For the transcriber: pianos, in train/ and valid/.")
@click.option(
    "--out", type=PATH, default=SHIPPED, help="Where the weights go.  [default: over those shipped]"
)
@click.option(
    "--checkpoints",
    type=PATH,
    default="checkpoints",
    show_default=True,
    help="An interrupted run resumes from here.",
)
@click.option("--steps", type=click.IntRange(30), help="[default: as for the shipped weights]")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@device_option
def train(
    model: str,
    data: Path,
    sounds: Path | None,
    out: Path,
    checkpoints: Path,
    steps: int | None,
    seed: int,
    device: str,
) -> None:
    """Train the grader, with a model for each fold; or the transcriber."""
    import torch

    from inference.devices import choose_device
    from inference.training import grader, transcriber

    torch.set_flush_denormal(True)
    corpus = read_corpus(data / "corpus")
    # Another corpus or setting is another run, which must not resume from this one's state.
    checkpoints /= (
        f"{model}-{hashlib.sha256(repr((corpus, sounds, steps, seed)).encode()).hexdigest()[:8]}"
    )
    if model == "grader":
        recipe = grader.Recipe(steps or grader.Recipe.steps, seed)
        grader.train_grader(corpus, out, checkpoints, recipe, choose_device(device))
    elif sounds is None:
        raise click.UsageError("The transcriber needs --sounds: see docs/model.md.")
    else:
        steps = steps or transcriber.STEPS
        transcriber.train_transcriber(
            corpus, sounds, out, checkpoints, steps=steps, seed=seed, device=choose_device(device)
        )
    shutil.rmtree(checkpoints)
    click.echo(f"The weights are in {out}.")
