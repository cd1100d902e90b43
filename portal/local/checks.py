"""`gradus test`: the linter, the type checker and the tests."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

CHECKOUT = Path(__file__).parents[2]
ON_EVERY_CORE = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadgroup"]


def run_checks(pytest_arguments: Sequence[str]) -> bool:
    """Runs them all, whichever fail. With arguments, runs only pytest."""
    if not (CHECKOUT / "tests" / "services.py").exists():
        raise click.ClickException(
            "The tests are not part of the installed package. In a checkout, use ./run test."
        )
    tools = Path(sys.executable).parent
    static = [["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy"]]
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        for tool, *arguments in [
            *([] if pytest_arguments else static),
            ["pytest", *(pytest_arguments or ON_EVERY_CORE)],
        ]:
            click.secho(f"\n{' '.join([tool, *arguments])}", bold=True)
            # mypy loads the settings, which must not touch the real home.
            environment = os.environ | ({"GRADUS_HOME": scratch} if tool == "mypy" else {})
            if subprocess.run([tools / tool, *arguments], cwd=CHECKOUT, env=environment).returncode:
                failed.append(tool)
    if failed:
        click.secho(f"\nFailed: {', '.join(failed)}", fg="red")
    return not failed
