"""Lessons as a teacher writes them up, and the week's work that goes home."""
