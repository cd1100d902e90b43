"""Composers, pieces, and where their levels come from."""
