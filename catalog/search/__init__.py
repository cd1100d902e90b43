"""Finding pieces by what people type."""
