"""The catalogue that ships with Gradus: building it from a corpus, and loading it."""
