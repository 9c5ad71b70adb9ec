"""Options that several commands share."""

from pathlib import Path

import click

root_option = click.option(
    "--root", type=click.Path(path_type=Path), metavar="DIR", help="The registry. Default: the nearest one from here."
)
workers_option = click.option(
    "--workers", type=click.IntRange(min=1), metavar="N", help="Processes to use. Default: every core."
)
