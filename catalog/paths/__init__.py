"""Whether a student is ready for a piece, and the pieces that lead up to it."""
