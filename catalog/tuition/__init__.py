"""A teacher and a student who have agreed to work together."""
