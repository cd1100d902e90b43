"""The trained models that ship with Gradus: docs/model.md."""

import hashlib
from pathlib import Path

SHIPPED = Path(__file__).parent
ENCODER_FILE, HEAD_FILE = "encoder.safetensors", "head.json"


def version_of(weights: Path | bytes) -> str:
    """Their digest, so different weights never share a name."""
    content = weights.read_bytes() if isinstance(weights, Path) else weights
    return hashlib.sha256(content).hexdigest()[:8]
