"""Where the code that numba compiles for librosa is kept. Run as a module, it fills the cache."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress

import librosa
import numpy as np
from platformdirs import user_cache_path


def give_numba_a_cache() -> None:
    """Names a temporary folder for librosa's compiled code, if there is nowhere to keep it.

    numba tries librosa's own folder, then the user's cache, and fails if it may write to neither.
    """
    if "NUMBA_CACHE_DIR" in os.environ or os.access(librosa.__path__[0], os.W_OK):
        return
    with suppress(OSError, RuntimeError):
        if os.access(user_cache_path("numba", ensure_exists=True), os.W_OK):
            return
    os.environ["NUMBA_CACHE_DIR"] = folder = tempfile.mkdtemp(prefix="gradus-numba-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)


def compile_ahead() -> None:
    """Calls what a job calls. On a new installation that takes some twenty seconds."""
    give_numba_a_cache()
    librosa.estimate_tuning(S=np.random.default_rng(0).random((2, 1025), np.float32).T)
    librosa.sequence.viterbi(np.ones((2, 2)), np.eye(2), p_init=np.full(2, 0.5))


if __name__ == "__main__":
    compile_ahead()
