"""python -m benchmarks.recommendations [MEASURE...] [--alone] [--read]"""

import click

from portal.local.launcher import database

MEASURES = ("repeats", "kindred", "held-out", "hide-one", "level")


@click.command()
@click.argument("measures", nargs=-1, type=click.Choice(MEASURES))
@click.option("--alone", is_flag=True, help="Measure Gradus without the baselines.")
@click.option("--read", is_flag=True, help="Print the lists behind the figures too.")
def main(measures: tuple[str, ...], alone: bool, read: bool) -> None:
    """Measures next pieces on the starter catalogue, and leaves the database as it was."""
    with database():
        from django.core.cache import caches

        from benchmarks.recommendations import hide_one, kindred, level, repeats
        from benchmarks.recommendations.choosers import Panel, undone
        from catalog.starter.load import load_starter

        load_starter()
        for name in measures or MEASURES:
            caches["process"].clear()  # or a measure would know what it has hidden
            panel = Panel(alone=alone, reads=read)
            with undone():
                lines = {
                    "repeats": repeats.measure,
                    "kindred": kindred.measure,
                    "held-out": kindred.measure_held_out,
                    "hide-one": hide_one.measure,
                    "level": level.measure,
                }[name](panel)
                for line in lines:
                    click.echo(line)


if __name__ == "__main__":
    main()
