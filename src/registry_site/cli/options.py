"""The options that several commands share, and what they name: a registry, a rig, a shell."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from registry_site.records.problem import Refusal
from registry_site.resources import bundled

if TYPE_CHECKING:
    from registry_site.cli.sections import Section
    from registry_site.cli.source import RecipeSource
    from registry_site.derive.rig import Rig
    from registry_site.records.hardware import Hardware

root_option = click.option(
    "--root", type=click.Path(path_type=Path), metavar="DIR", help="The registry. Default: the nearest one from here."
)
workers_option = click.option(
    "--workers", type=click.IntRange(min=1), metavar="N", help="Processes to use. Default: every core."
)
_MOST_CHOICES_NAMED = 5
_MOST_RAM_GB = 100_000
_MOST_TOKENS = 2**24


def _tokens(text: str) -> int:
    from registry_site.launch.flag_values import scaled_integer

    tokens = scaled_integer("".join(text.replace(",", "").upper().split()), {"K": 2**10, "M": 2**20})
    if not tokens or tokens > _MOST_TOKENS:
        raise ValueError(f"give a number of tokens up to {_MOST_TOKENS:,}, such as 32768 or 128K.")
    return tokens


def _gigabytes(text: str) -> float:
    try:
        amount = float(text.lower().removesuffix("b").removesuffix("g"))
    except ValueError:
        amount = 0
    if not 1 <= amount <= _MOST_RAM_GB:
        raise ValueError(f"give a number of GB from 1 to {_MOST_RAM_GB}, such as 32.")
    return amount


def _refuse_stray(context: click.Context, _: click.Parameter, words: tuple[str, ...]) -> None:
    if words:
        advice = 'A rig goes after --hardware, in quotes, as in --hardware "RTX 4070", and a model after --model.'
        raise click.UsageError(f"No option takes {' '.join(words)!r}. {advice}", context)


no_arguments = click.argument("stray", nargs=-1, metavar="", expose_value=False, callback=_refuse_stray)
hardware_option = click.option(
    "--hardware", metavar="RIG", help='Your rig: 3090, "2x 3060 12GB", "M4 Pro 48GB". Default: this machine.'
)
ram_option = click.option("--ram", "ram_gb", type=_gigabytes, metavar="GB", help="Its system memory.")
context_option = click.option(
    "--context", type=_tokens, metavar="N", help="The context that you need, in tokens: 32768 or 128K."
)
use_option = click.option(
    "--use",
    type=click.Choice(["coding", "vision", "tools"], case_sensitive=False),
    help="What it is for. Coding means an agent, which needs tools and a long context.",
)


def chosen_rig(typed: str | None, ram_gb: float | None, hardware: Mapping[str, "Hardware"]) -> "Rig":
    """Says on standard error what it saw and what it took for granted."""
    from registry_site.answer.phrases import read_rig
    from registry_site.cli.terminal import say
    from registry_site.records.text import one_line

    rig = _this_machine(ram_gb, hardware) if typed is None else read_rig(typed, hardware, ram_gb)
    for line in _assumptions(rig, hardware):
        say(one_line(line), to_stderr=True)
    return rig


def _this_machine(ram_gb: float | None, hardware: Mapping[str, "Hardware"]) -> "Rig":
    from dataclasses import replace

    from registry_site.answer.phrases import read_rig
    from registry_site.cli.terminal import given_or_asked, say, warn
    from registry_site.contribute.machine import look, rig_of
    from registry_site.records.text import one_line

    machine = look()
    for program in machine.failed:
        warn(f"{program} is installed, but gave no answer that could be read.")
    say(one_line(f"This machine has {machine.description}."), to_stderr=True)
    without_gpu = f"no GPU, {machine.ram_gb:g} GB RAM"
    rig = rig_of(machine, hardware) or given_or_asked(
        None,
        lambda typed: read_rig(typed, hardware, ram_gb),
        f'Which GPU does it have (such as "RX 7800 XT", or "{without_gpu}")',
        f'Its GPU is not known. Name it with --hardware, such as "RX 7800 XT" or "{without_gpu}".',
    )
    return replace(rig, ram_gb=ram_gb or rig.ram_gb or machine.ram_gb)


def _assumptions(rig: "Rig", hardware: Mapping[str, "Hardware"]) -> list[str]:
    from registry_site.records.text import first_few

    lines = [
        f"The {part.device.label} is taken to be as fast as the {hardware[part.like].label}."
        for part in rig.parts
        if part.like
    ]
    if rig.choices:
        others = first_few([hardware[id].label for id in rig.choices], _MOST_CHOICES_NAMED)
        lines.append(f"This is for the {rig.label}. If you meant another, name it: {others}.")
    if rig.ram_is_assumed:
        lines.append(f"{rig.system_gb:g} GB of system memory is assumed. --ram gives yours.")
    return lines


def _local_root(given: Path | None) -> Path:
    from registry_site.records.discovery import find_root, nearest_registry

    return find_root(given) if given else nearest_registry() or bundled(".")


def _local_ids(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from registry_site.records.discovery import Listing

    try:
        ids = {} if context.params.get("site") else Listing(_local_root(context.params.get("root"))).recipes
    except Refusal:
        return []
    return [id for id in ids if id.startswith(typed)]


id_argument = click.argument("id", shell_complete=_local_ids)
from_option = click.option("--from", "site", metavar="URL", help="Read the registry that is published there.")
shell_option = click.option(
    "--shell",
    type=click.Choice(["bash", "powershell"], case_sensitive=False),
    default="powershell" if sys.platform == "win32" else "bash",
    help="What the steps are written for. Default: powershell on Windows, and otherwise bash.",
)


def open_source(root: Path | None, site: str | None) -> "RecipeSource":
    if site is not None and root:
        raise click.UsageError("Give --from or --root, not both.")
    if site is not None:
        from registry_site.cli.published_site import PublishedSite

        return PublishedSite(site)

    from registry_site.cli.loading import valid_registry
    from registry_site.cli.source import LocalRegistry
    from registry_site.cli.terminal import say
    from registry_site.records.discovery import nearest_registry

    if not (root or nearest_registry()):
        say("These are the records that came with the program. --from URL reads a site's latest.", to_stderr=True)
    return LocalRegistry(valid_registry(_local_root(root)).catalog)


def say_sections(sections: "Iterable[Section]", *, to_stderr: bool = False) -> None:
    from registry_site.cli.terminal import say
    from registry_site.records.text import one_line

    for heading, lines in list(sections):
        if lines:
            say(one_line(heading), to_stderr=to_stderr, bold=True)
            say("\n".join([*lines, ""]), to_stderr=to_stderr)
