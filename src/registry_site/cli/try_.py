import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from registry_site.cli.options import (
    chosen_rig,
    context_option,
    from_option,
    hardware_option,
    no_arguments,
    open_source,
    ram_option,
    root_option,
    say_sections,
    use_option,
)
from registry_site.cli.terminal import agrees, say
from registry_site.records.problem import Refusal

if TYPE_CHECKING:
    from registry_site.answer.adviser import Wishes
    from registry_site.catalog.answers import Option, Purpose
    from registry_site.cli.source import RecipeSource
    from registry_site.cli.try_server import Trial
    from registry_site.derive.rig import Rig


@click.command("try")
@no_arguments
@click.option("--model", "named", metavar="MODEL", help="A model, or one file or tag of it. Default: the best pick.")
@hardware_option
@ram_option
@context_option
@use_option
@click.option("--yes", is_flag=True, help="Start it without asking. Nothing is submitted.")
@click.option("--to", metavar="URL", help="The repository to which `submit` would propose the result.")
@from_option
@root_option
def try_(
    named: str | None,
    hardware: str | None,
    ram_gb: float | None,
    context: int | None,
    use: "Purpose | None",
    yes: bool,
    to: str | None,
    site: str | None,
    root: Path | None,
) -> None:
    """Download, start and check a pick on this machine.

    It shows the command and the download, and asks first. It installs nothing. Ctrl-C stops the server.
    """
    from dataclasses import replace

    from registry_site.answer.adviser import Wishes
    from registry_site.cli.running import leaving_on_signals
    from registry_site.cli.try_server import Trial
    from registry_site.cli.try_weights import Failure

    source = open_source(root, site)
    rig = replace(chosen_rig(hardware, ram_gb, source.hardware()), on_windows=sys.platform == "win32")
    options = _options(source, rig, Wishes(context, use), named)
    with leaving_on_signals():
        while True:
            option, *options = options
            try:
                trial = Trial(option, source, rig, site)
                trial.show()
                if not (yes or agrees("Download and start it?" if trial.download.is_needed else "Start it?")):
                    raise Refusal("Nothing was started. Answer yes, or pass --yes.")
                with trial.serving():
                    if trial.check(wants_tools=use in ("coding", "tools")):
                        _offer_submit(trial, hardware, _destination(to, site, root), yes)
                    trial.keep_serving()
            except Failure as failure:
                if not (options := [other for other in options if failure.may_spare(option, other)]):
                    raise
                weights = options[0].weights
                name = shlex.quote(weights.tag or weights.file or weights.repo or options[0].model)
                if yes:
                    raise Refusal(f"{failure}\nThe next option is --model {name}") from None
                say(f"error: {failure}\n\nHere is the next option.\n", to_stderr=True)


def _options(source: "RecipeSource", rig: "Rig", wishes: "Wishes", named: str | None) -> "list[Option]":
    """In the order in which they are offered. A candidate gives way to the best that may be started of its model."""
    from registry_site.answer.adviser import Adviser
    from registry_site.cli.source import model_and_weights

    devices, models, rows = source.hardware(), source.models(), source.rows()
    as_find = Adviser(rows, models, devices, source.recipe)
    adviser = Adviser([row for row in rows if row.status == "validated"], models, devices, source.recipe)
    if named:
        model, weights = model_and_weights(named, models, as_find.runnables(rig))
        wishes, wanted = wishes._replace(model=model, weights=weights), [model]
    else:
        wanted = [pick.model for pick in (*as_find.answer(rig, wishes).picks, *adviser.answer(rig, wishes).picks)]
    rows_of = (adviser.answer(rig, wishes._replace(model=id), all_steps=True).models for id in dict.fromkeys(wanted))
    options = [option for own in rows_of for option in own]
    if not options and named and as_find.answer(rig, wishes).models:
        raise Refusal(
            f"Only a recipe that is not validated runs {named} here, and `try` starts none of those."
            f" `registry-site find --model {shlex.quote(named)}` prints its steps."
        )
    if not options:
        no_pick = f"There is no pick for {rig.label}. `registry-site find` says what else is known to run on it."
        raise Refusal(as_find.why_not(rig, wishes) if named else no_pick)
    first = options[0]
    others = adviser.other_downloads(first, rig, wishes._replace(model=first.model), with_steps=True)
    alike = (other for other in others if other.engine == first.engine)
    return options + sorted(alike, key=lambda other: abs((other.download_gb or 0) - (first.download_gb or 0)))


def _destination(to: str | None, site: str | None, root: Path | None) -> list[str] | None:
    """The options that tell `submit` of the registry that was read. None if its repository is not known."""
    import json
    from importlib.metadata import distribution

    from registry_site.contribute.submit.pull_request import of_checkout
    from registry_site.records.discovery import find_root, nearest_registry
    from registry_site.records.registry import Registry

    if to or site:
        return ["--to", to] if to else None
    if folder := find_root(root) if root else nearest_registry():
        return ["--root", str(folder)] if of_checkout(Registry(folder)) else None
    # The records came with the program, from the repository that it was installed from.
    origin = json.loads(distribution("registry-site").read_text("direct_url.json") or "{}")
    return ["--to", origin["url"]] if "vcs_info" in origin else None


def _offer_submit(trial: "Trial", hardware: str | None, destination: list[str] | None, yes: bool) -> None:
    """However that ends, the server goes on."""
    from registry_site.cli.sections import Section, indented
    from registry_site.cli.submit import submit

    arguments = ["--url", trial.url, "--model", trial.option.model, *(destination or ["--to", "REPOSITORY"])]
    arguments += ["--hardware", hardware] if hardware and trial.uses_whole_rig else []
    offer = [
        "`submit` can add this launch and its speed to the registry, for everyone who has your hardware.",
        "It measures for a few minutes, shows all that would become public, and asks before it sends.",
    ]
    say_sections([Section("Share it", indented(offer))], to_stderr=True)
    if destination and not yes and agrees("Measure it now?"):
        try:
            with submit.make_context("submit", list(arguments), click.get_current_context().parent) as context:
                submit.invoke(context)
            return
        except (Refusal, OSError, click.Abort) as fault:
            say(f"error: {str(fault) or 'There was no answer.'}", to_stderr=True)
    say(f"To do that later, while it serves:\n  registry-site submit {shlex.join(arguments)}\n", to_stderr=True)
