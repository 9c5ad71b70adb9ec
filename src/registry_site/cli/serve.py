from pathlib import Path

import click

from registry_site.cli.options import root_option


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any free port. Default: 8000, if that is free."
)
@root_option
def serve(port: int | None, root: Path | None) -> None:
    """Preview the site on this machine, following edits."""
    from contextlib import suppress

    from registry_site.cli.loading import say_as_text, tally
    from registry_site.cli.terminal import say
    from registry_site.records.discovery import find_root
    from registry_site.records.problem import Problem
    from registry_site.records.text import counted
    from registry_site.site.preview import USUAL_PORT, Preview, serving

    root = find_root(root)
    preview = Preview(root)
    with serving(preview, port) as address, suppress(KeyboardInterrupt):
        say(f"Serving {address} (Ctrl-C stops it)", bold=True)
        if port is None and f":{USUAL_PORT}/" not in address:
            say(f"Another program has port {USUAL_PORT}.", to_stderr=True)
        said: set[Problem] = set()
        for outcome in preview.follow_edits():
            say_as_text([problem for problem in outcome.problems if problem not in said], root)
            said = set(outcome.warnings)
            say(f"{counted(len(outcome.catalog.entries), 'recipe')}: {tally(outcome.problems)}.")
