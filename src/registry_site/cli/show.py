from pathlib import Path

import click

from registry_site.cli.options import root_option
from registry_site.cli.reading import from_option, id_argument, open_source, say_sections


@click.command()
@id_argument
@from_option
@root_option
def show(id: str, site: str | None, root: Path | None) -> None:
    """Print a recipe, with its command and evidence."""
    from registry_site.cli.terminal import say_checklist
    from registry_site.client.showing import sections_of

    recipe = open_source(root, site).recipe(id)
    say_sections(sections_of(recipe))
    say_checklist(recipe)
