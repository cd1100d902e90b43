"""A pianist: what they have played, and the level and skills that it shows."""
