"""`gradus evaluate`."""

from pathlib import Path

import click

from inference.commands.options import (
    data_option,
    device_option,
    transcriber_option,
    weights_option,
)


@click.command()
@data_option
@weights_option
@device_option
@transcriber_option
def evaluate(data: Path, weights: Path, device: str, transcriber: str) -> None:
    """Measure the grader out of fold, beside the paper's; then all of Gradus on real recordings."""
    from inference.analyser import Analyser
    from inference.corpus import read_corpus
    from inference.evaluation import levels, recordings
    from inference.evaluation.out_of_fold import predict_out_of_fold

    analyser = Analyser(device, transcriber, weights)
    labelled = [
        file for file in read_corpus(data / "corpus") if file.primary and file.level is not None
    ]
    predictions = predict_out_of_fold(labelled, weights, analyser.device)
    click.echo(levels.report(predictions, data / "psyllabus" / "paper_predictions.csv"))
    if (data / "recordings").is_dir():
        click.echo("\n" + recordings.report(analyser, data / "recordings"))
