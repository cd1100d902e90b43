from pathlib import Path

import click

from inference.weights import SHIPPED

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)

device_option = click.option(
    "--device", envvar="GRADUS_DEVICE", default="auto", show_envvar=True, help="auto, cpu or cuda."
)
transcriber_option = click.option(
    "--transcriber", envvar="GRADUS_TRANSCRIBER", default="builtin", show_envvar=True
)
weights_option = click.option(
    "--weights",
    type=FOLDER,
    default=SHIPPED,
    help="A folder of trained models.  [default: those shipped]",
)
data_option = click.option(
    "--data",
    envvar="GRADUS_DATA",
    type=FOLDER,
    required=True,
    show_envvar=True,
    help="The folder that holds corpus/.",
)
experiment_option = click.option(
    "--experiment",
    type=NEW_FOLDER,
    default="checkpoints/paper",
    show_default=True,
    help="The folder of the paper's variants.",
)
