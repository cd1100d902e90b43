"""Measurements of a piece, from onsets and pitches alone.

Touch, pedal and note length are left out on purpose: they tell where a file came from (a score, a
piano roll, a transcription) more than how hard its music is.
"""
