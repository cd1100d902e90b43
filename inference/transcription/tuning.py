"""How far a piano is from concert pitch."""

import warnings

import librosa
import numpy as np
from scipy import fft

from inference.notes import Array
from inference.numba_cache import give_numba_a_cache
from inference.readers.audio import SAMPLE_RATE

WINDOW = 8192
EXCERPTS = 120
LOWEST_HERTZ, HIGHEST_HERTZ = 120, 1_500  # higher partials run sharp on any piano
RESOLUTION = 0.02  # of a semitone
# An A of 427 Hz is as near to A as to G sharp. Pianos sink far more often than they rise.
SHARPEST_CENTS = 40


def cents_off(audio: Array) -> float:
    """Returns the commonest distance of the spectral peaks from equal temperament.

    It looks at excerpts from all over the recording, so a long one costs no more than a short one.
    """
    if len(audio) < WINDOW:
        return 0.0
    starts = np.linspace(0, len(audio) - WINDOW, EXCERPTS).astype(np.intp)
    windows = audio[starts[:, None] + np.arange(WINDOW)] * np.hanning(WINDOW).astype(np.float32)
    # The lowest quarter of a spectrum is the spectrum at a quarter of the rate.
    lowest = np.abs(fft.rfft(windows)[:, : WINDOW // 8 + 1]).T
    give_numba_a_cache()
    with warnings.catch_warnings(action="ignore"):  # it warns of a sound with no pitch, and says 0
        lower_edge = librosa.estimate_tuning(
            S=lowest,
            sr=SAMPLE_RATE / 4,
            fmin=LOWEST_HERTZ,
            fmax=HIGHEST_HERTZ,
            resolution=RESOLUTION,
        )
    cents = round(100 * (lower_edge + RESOLUTION / 2))
    return cents - 100 if cents > SHARPEST_CENTS else cents
