"""What the transcriber looks at: for each key, the loudness at its partials."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from inference.audio import SAMPLE_RATE
from inference.notes import KEYS, LOWEST_PITCH, Array

FRAME_RATE = 50
HOP = SAMPLE_RATE // FRAME_RATE
WINDOWS = (1024, 4096)  # the short one for timing, the long one for pitch
BINS_PER_SEMITONE = 3
# Below the fundamental too: a key whose subharmonics sound is likely a partial of a lower note.
PARTIALS = (1 / 3, 1 / 2, 1, 2, 3, 4, 5, 6, 7, 8)
CHANNELS = len(WINDOWS) * len(PARTIALS) * BINS_PER_SEMITONE

_SHIFTS = [round(12 * BINS_PER_SEMITONE * np.log2(partial)) for partial in PARTIALS]
_BINS = np.arange(min(_SHIFTS), max(_SHIFTS) + KEYS * BINS_PER_SEMITONE)
_FLOOR = 0.002  # relative to the recording's loudness


def spectrum(audio: Tensor, cents: float = 0.0) -> Tensor:
    """(batch, samples) of unit loudness to (batch, CHANNELS, frames, KEYS), channels last."""
    stacked = []
    for window in WINDOWS:
        taper = torch.hann_window(window, device=audio.device)
        frames = torch.stft(
            audio, window, HOP, window=taper, pad_mode="constant", return_complex=True
        ).mT
        magnitude = (frames.real.square() + frames.imag.square()).sqrt_() * (2 / window)
        bands = torch.log1p(magnitude @ _filterbank(window, cents).to(audio.device) / _FLOOR) / 3
        for shift in _SHIFTS:
            partial = bands.narrow(-1, shift - min(_SHIFTS), KEYS * BINS_PER_SEMITONE)
            stacked.append(partial.unflatten(-1, (KEYS, BINS_PER_SEMITONE)))
    return torch.cat(stacked, dim=-1).permute(0, 3, 1, 2)


def loudness(audio: Array) -> float:
    """The RMS of the louder tenths of a second, which silence at the ends does not dilute."""
    block = SAMPLE_RATE // 10
    blocks = audio[: len(audio) // block * block].reshape(-1, block)
    if not blocks.size:
        return 0.0
    power = np.einsum("ij,ij->i", blocks, blocks, dtype=np.float64) / block
    rms = np.sqrt(
        (power - blocks.mean(axis=1, dtype=np.float64) ** 2).clip(0)
    )  # an offset is no sound
    return float(np.quantile(rms[rms >= rms.max() / 100], 0.8))


@lru_cache(maxsize=len(WINDOWS))
def _filterbank(window: int, cents: float) -> Tensor:
    """Triangles a third of a semitone apart, never narrower than the transform can resolve."""
    pitch = LOWEST_PITCH + torch.from_numpy(_BINS - 1).float() / BINS_PER_SEMITONE + cents / 100
    centre = 440 * 2 ** ((pitch - 69) / 12)
    width = (centre * (2 ** (1 / 12 / BINS_PER_SEMITONE) - 1)).clamp(min=SAMPLE_RATE / window)
    hertz = torch.fft.rfftfreq(window, 1 / SAMPLE_RATE)
    return (1 - (hertz[:, None] - centre).abs() / width).clamp(min=0)
