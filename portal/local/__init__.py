"""Running all of Gradus on one machine, with nothing installed but Python."""
