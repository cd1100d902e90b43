import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.own_site import Site
from tests.installation import Installation
from tests.services import SCRATCH


@pytest.fixture(scope="package")
def package():
    """The folder that the wheel is installed in."""
    pip, checkout = [sys.executable, "-m", "pip", "--quiet"], Path(__file__).parents[2]
    alone = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *alone, "--wheel-dir", SCRATCH, checkout], check=True)
    (wheel,) = SCRATCH.glob("gradus-*.whl")
    subprocess.run([*pip, "install", *alone, "--target", SCRATCH / "package", wheel], check=True)
    return SCRATCH / "package"


@pytest.fixture(scope="package")
def installed(package):
    """`gradus up` from the wheel, outside the checkout. These tests may break it."""
    with Installation("installed", [package / "bin" / "gradus"]) as installation:
        installation.environment |= {"PYTHONPATH": str(package), "GRADUS_QUIET_SECONDS": "6"}
        installation.start()
        yield installation


@pytest.fixture(scope="package")
def running(installed):
    return Site(installed.url, installed.home, installed.process)
