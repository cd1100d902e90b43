"""Drafting a curriculum from a teacher's brief. Start reading at `draft.py`."""
