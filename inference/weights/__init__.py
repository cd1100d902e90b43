"""The trained models that ship with Gradus: docs/model.md."""

from pathlib import Path

SHIPPED = Path(__file__).parent
