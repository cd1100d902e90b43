"""Setting a take against its score. `compare.compare` does it, and `result` holds the answer."""
