import click


class LaunchError(click.ClickException):
    """Gradus cannot start. The message says why, and what to do."""
