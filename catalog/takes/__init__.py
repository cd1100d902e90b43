"""Takes: somebody’s playing of a piece, set against a reference. They are never public."""
