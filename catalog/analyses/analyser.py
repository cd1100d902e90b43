"""The models, as a worker holds them."""

from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

if TYPE_CHECKING:
    from inference.analyser import Analyser
    from inference.analysis import Analysis


@cache
def analyser() -> "Analyser":
    import torch  # here, so that only a worker pays for it

    from inference.analyser import Analyser

    torch.set_num_threads(1)  # workers scale by process; threads stall whenever a core is busy
    return Analyser(settings.GRADUS_DEVICE, settings.GRADUS_TRANSCRIBER)


def as_fields(found: "Analysis") -> dict[str, Any]:
    """For a row of `catalog.Analysis`."""
    return asdict(found.estimate) | {
        "doubts": found.doubts,
        "seconds": found.seconds,
        "explanation": asdict(found.explanation),
        "vector": found.vector,
        "notes": found.notes.to_bytes(),
        "transcriber": found.transcriber,
        "encoder": found.encoder,
        "head": found.head,
    }
