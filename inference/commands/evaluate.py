"""`gradus evaluate`."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inference.commands.options import (
    NEW_FOLDER,
    data_option,
    device_option,
    experiment_option,
    transcriber_option,
    weights_option,
)

if TYPE_CHECKING:
    from inference.evaluation.out_of_fold import Prediction

USUAL = (
    "descriptors",
    "hands",
    "passages",
    "techniques",
    "vectors",
    "beginners",
    "recordings",
    "upright",
    "composers",
    "levels",
    "plots",
)
ON_REQUEST = ("robustness", "learners", "takes", "paper")


@click.command()
@click.argument("reports", nargs=-1, type=click.Choice(USUAL + ON_REQUEST))
@data_option
@weights_option
@click.option("--plots", "plot_folder", type=NEW_FOLDER, default="evaluation", show_default=True)
@experiment_option
@device_option
@transcriber_option
def evaluate(
    reports: tuple[str, ...],
    data: Path,
    weights: Path,
    plot_folder: Path,
    experiment: Path,
    device: str,
    transcriber: str,
) -> None:
    """Measure the models. By default, all reports but robustness, learners, takes and paper."""
    from inference.analyser import Analyser
    from inference.corpus import read_corpus
    from inference.evaluation import (
        beginners,
        descriptors,
        hands,
        learners,
        levels,
        passages,
        plots,
        recordings,
        robustness,
        takes,
        techniques,
        upright,
        vectors,
    )
    from inference.evaluation.out_of_fold import predict_again, predict_out_of_fold
    from inference.held_out import by_composer
    from inference.paper import experiment as paper
    from inference.paper.datasets import is_psyllabus

    analyser = Analyser(device, transcriber, weights)

    @cache
    def predicted() -> list["Prediction"]:
        files = [f for f in read_corpus(data / "corpus") if f.level is not None and f.primary]
        return predict_out_of_fold(files, weights, analyser.device)

    def without_composers() -> list["Prediction"]:
        parts = by_composer(read_corpus(data / "corpus"))
        return predict_again(predicted(), parts, weights, analyser.device)

    writers = {
        "descriptors": lambda: descriptors.report(predicted()),
        "hands": lambda: hands.report(
            analyser.grader.hands, read_corpus(data / "corpus"), data / "scores"
        ),
        "passages": lambda: passages.report(
            analyser.passage_model, analyser.grader.hands, data / "hard-bars"
        ),
        "techniques": lambda: techniques.report(analyser.grader.hands, data),
        "vectors": lambda: vectors.report(read_corpus(data / "corpus"), weights, analyser.device),
        "beginners": lambda: beginners.report(data, weights, analyser.device),
        "recordings": lambda: recordings.report(analyser, data / "recordings"),
        "upright": lambda: upright.report(analyser, data / "upright"),
        "learners": lambda: learners.report(analyser, data / "learners"),
        "takes": lambda: takes.report(analyser, data),
        "composers": lambda: levels.report_on_new_composers(
            without_composers(), data / "psyllabus"
        ),
        "levels": lambda: levels.report(predicted(), data / "psyllabus"),
        "plots": lambda: plots.draw(predicted(), plot_folder),
        "robustness": lambda: robustness.report(analyser, data),
        "paper": lambda: paper.report(data, experiment, analyser.device),
    }
    for name in reports or (("paper",) if is_psyllabus(data) else USUAL):
        click.echo(writers[name]() + "\n")
