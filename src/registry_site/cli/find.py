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
    shell_option,
    use_option,
)

if TYPE_CHECKING:
    from registry_site.catalog.answers import Purpose
    from registry_site.cli.sections import Shell


@click.command()
@no_arguments
@hardware_option
@ram_option
@context_option
@use_option
@click.option("--model", "named", metavar="MODEL", help="Print the steps for this model, or for one file or tag of it.")
@shell_option
@click.option("--all", "everything", is_flag=True, help="List every model and recipe, not only the first few.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="How to print the answer.")
@from_option
@root_option
def find(
    hardware: str | None,
    ram_gb: float | None,
    context: int | None,
    use: "Purpose | None",
    named: str | None,
    shell: "Shell",
    everything: bool,
    form: str,
    site: str | None,
    root: Path | None,
) -> None:
    """Say what to run on a rig, and how."""
    import json
    from dataclasses import replace

    from registry_site.answer.adviser import Adviser, Wishes
    from registry_site.answer.fit import recipe_lists
    from registry_site.cli import find_output
    from registry_site.cli.source import age_of, model_and_weights
    from registry_site.cli.terminal import say
    from registry_site.records.problem import Refusal
    from registry_site.site.wording import joined

    source = open_source(root, site)
    devices, models, rows = source.hardware(), source.models(), source.rows()
    rig = replace(chosen_rig(hardware, ram_gb, devices), on_windows=shell == "powershell")
    adviser = Adviser(rows, models, devices, source.recipe)
    wishes = Wishes(context, use, *(model_and_weights(named, models, adviser.runnables(rig)) if named else ()))
    lists = recipe_lists((row for row in rows if wishes.model in (None, row.model)), rig)
    with_steps = form == "json" or bool(wishes.model)
    answer = adviser.answer(rig, wishes, pick_steps=with_steps, all_steps=with_steps)
    others = adviser.other_downloads(answer.models[0], rig, wishes) if wishes.model and answer.models else []
    if form == "json":
        downloads = {"other_downloads": [each.model_dump(mode="json") for each in others]} if wishes.model else {}
        say(json.dumps(answer.model_dump(mode="json") | downloads | find_output.as_json(lists), indent=2))
    elif wishes.model and not answer.models:
        raise Refusal(adviser.why_not(rig, wishes))
    elif wishes.model:
        option = answer.models[0]
        recipe = source.recipe(option.recipe) if option.recipe else None
        say_sections(find_output.option_sections(option, models[wishes.model], recipe, rig, shell))
        say_sections([find_output.other_downloads_section(others, option)])
    else:
        asked = joined(" ", context and f"--context {context}", use and f"--use {use}")
        picks = find_output.picks_section(answer, models, {row.id: row for row in rows}, rig, asked)
        say_sections([picks, find_output.models_section(answer, everything)])
        in_full = everything or not answer.picks
        say_sections(
            find_output.as_sections(lists, rig.label, everything)
            if in_full
            else [find_output.in_brief(lists, rig.label)]
        )
        say(age_of(source, rows))
        elsewhere = " --from URL" if site else ""
        say(f"Speeds are one request's, and self-reported. `registry-site show RECIPE{elsewhere}` has the evidence.")
