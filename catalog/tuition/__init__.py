"""The studio's former name, by which the first migration finds a default."""
