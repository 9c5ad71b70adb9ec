"""Arguments, printing and exit codes. Each command imports what it needs when it runs, so that --help is quick."""

import atexit
import errno
import gc
import os
from importlib import import_module
from typing import Any

import click

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
SUMMARIES = {
    "find": "Say what to run on a rig, and how.",
    "try": "Download, start and check a pick on this machine.",
    "show": "Print a recipe, with its command and evidence.",
    "run": "Show the steps of a validated recipe, then start it here.",
    "submit": "Measure the server that runs here, and propose it in a pull request.",
    "bench": "Measure a running server, and add the result to a recipe.",
    "validate": "Report every problem in the records.",
    "build": "Validate the records, then write the site and its API.",
    "serve": "Preview the site on this machine, following edits.",
    "diff": "Say in Markdown what a change means.",
    "refresh": "Check weights, downloads, images and repositories at their hosts.",
    "init": "Make a registry of your own, in a new or an empty folder.",
    "schemas": "Regenerate schemas/ from the models.",
}
"""Each is a module of this package. They are summed up here so that --help need import none of them."""


class _Commands(click.Group):
    """Loads each command when it is needed, from the module of this package that is listed for it."""

    def __init__(self, *args: Any, modules: dict[str, str], **options: Any) -> None:
        super().__init__(*args, **options)
        self.modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *self.modules]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if module := self.modules.get(cmd_name):
            command: click.Command = getattr(import_module(f"{__name__}.{module}"), module)
            return command
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if ctx.parent:
            return super().format_commands(ctx, formatter)
        groups = {name: group.help or "" for name, group in self.commands.items()}
        with formatter.section("Commands"):
            return formatter.write_dl(list((groups | SUMMARIES).items()))

    def invoke(self, ctx: click.Context) -> Any:
        from registry_site.records.problem import Refusal

        try:
            return super().invoke(ctx)
        except (Refusal, OSError) as fault:
            if isinstance(fault, OSError) and fault.errno == errno.EPIPE:
                raise
            from registry_site.cli.terminal import say

            say(f"error: {_reason(fault)}", to_stderr=True)
            raise SystemExit(1) from None


def _reason(fault: Exception) -> str:
    if isinstance(fault, OSError) and fault.strerror:
        return f"{fault.strerror}: {fault.filename}" if fault.filename else fault.strerror
    return str(fault)


@click.group(
    cls=_Commands,
    modules={name: name for name in SUMMARIES} | {"try": "try_"},
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="registry-site")
def main() -> None:
    """Build, check and use a registry of local-AI recipes."""
    # Looking for pydantic's plugins reads the metadata of every installed package, and none is wanted here.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Otherwise the Hub's library reports which tools run it, and makes a request of its own to learn their names.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Nearly all that a command makes is freed at once or kept to the end, so collecting often, or at exit, is a waste.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 50, 100)
    atexit.register(gc.freeze)


@main.group(cls=_Commands, modules={name: f"add_{name}" for name in ("recipe", "measurement", "model", "issue")})
def add() -> None:
    """Make a record from a pasted command, a benchmark's output or the Hub."""


@main.group("import", cls=_Commands, modules={"local-ai-registry": "import_local_ai_registry"})
def import_() -> None:
    """Convert another registry's records."""
