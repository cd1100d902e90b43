"""Telling whether two descriptions, from different sources, are of one composer or piece."""
