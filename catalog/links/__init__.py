"""Recordings and videos elsewhere on the web."""
