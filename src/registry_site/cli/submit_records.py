"""The part of `submit` that leads from a running server to its records."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from registry_site.cli.add_recipe import chosen_model, read_command
from registry_site.cli.measuring import measure, save_or_print
from registry_site.cli.submit_questions import which_pulled, which_rig, which_server
from registry_site.cli.terminal import say, warn
from registry_site.contribute.bench.plan import BenchOptions
from registry_site.contribute.bench.record import measurement_of
from registry_site.contribute.binding import why_unbound
from registry_site.contribute.new_model import completed
from registry_site.contribute.paste.recipe import check_launch, make_recipe
from registry_site.contribute.paste.servers import engine_meant
from registry_site.contribute.store import save_record
from registry_site.contribute.submit.comparison import compared
from registry_site.contribute.submit.found import Found
from registry_site.contribute.submit.pins import (
    HubCopies,
    as_others_pull_it,
    as_reported,
    likely_sources,
    named_by_weights,
    with_revisions,
)
from registry_site.contribute.submit.placing import place, recipes_of
from registry_site.contribute.submit.search import is_here
from registry_site.launch.recognition import read_launch
from registry_site.maintain.hub import opened_hub
from registry_site.records.problem import Refusal
from registry_site.records.recipe import Recipe, Weights
from registry_site.records.registry import Registry

_NO_GPU_IN_USE = "The server used no GPU, so this speed is the processor's."
_tell = partial(say, to_stderr=True)


class Written(NamedTuple):
    id: str
    files: list[str]
    """The names of the new files, with the measurement's last."""
    comparison: list[str]


def chosen_server(file: str | None, url: str | None, engine: str | None) -> Found:
    found = which_server(read_command(file, engine) if file else None, url)
    if engine and not file:
        name = engine_meant(engine)
        invocation = read_launch(found.invocation.launch, name)
        found = replace(found, pasted=replace(found.pasted, engine=name, invocation=invocation))
    for repair in found.pasted.repairs:
        _tell(repair)
    for warning in check_launch(found.pasted):
        warn(warning)
    return found


def write_records(
    root: Path, found: Found, author: str, hardware: str | None, model: str | None, timeout: int, **wishes: Any
) -> Written:
    registry, reported = Registry(root), found.report()
    pulled = which_pulled(found, reported, model)
    pulled = pulled and found.described(pulled)
    pasted = replace(found.pasted, model=pulled.tag) if pulled else found.pasted
    chosen, without_gpu = chosen_model(model, pasted, registry), found.is_without_gpu(pulled)
    rig = which_rig(hardware, found, registry.hardware, without_gpu)
    drafts = {f"hardware/{part.id}.yaml": part.device for part in rig.parts if part.id not in registry.hardware}
    for name, device in drafts.items():
        save_record(root, name, device)
        _tell(f"The registry has no record of “{device.name}”, so {name} is drafted.")
    registry = Registry(root) if drafts else registry

    known = recipes_of(registry, chosen.id)
    recipe = as_reported(make_recipe(pasted, chosen.id, rig, author), found.invocation, reported, pulled)
    if pulled:
        recipe = as_others_pull_it(recipe, pulled, chosen.record, (facts.recipe for facts in known.values()), _tell)
    with opened_hub(os.environ, anonymous=True) as hub:
        if is_here(found.url):
            likely = likely_sources(chosen.record, (facts.recipe for facts in known.values()))
            recipe = with_revisions(recipe, found, reported.file, HubCopies(hub, _tell), likely, chosen.record.name)
        main = recipe.weights_for("main") or Weights()
        named = named_by_weights(chosen, main, pulled.name if pulled else None, registry.models)
        if named.id != chosen.id and (pulled or not model):
            chosen, known, recipe = named, recipes_of(registry, named.id), recipe.model_copy(update={"model": named.id})
        chosen = completed(hub, chosen, recipe, registry.models, _tell)
    _say_pins(recipe)
    where = place(registry, recipe, chosen, known)
    _tell(where.remark)

    wished = BenchOptions(model=pulled.tag if pulled else None, **wishes)
    plan, findings, listed = measure(where.seen, found.url, found.key, timeout, wished)
    # A pulled model may have been loaded only now.
    if rig.device.kind != "cpu" and (without_gpu or (pulled and found.is_without_gpu(pulled))):
        if not (hardware or without_gpu):
            raise Refusal(f"{_NO_GPU_IN_USE} To send it as that, run `submit` again.")
        warn(f"{_NO_GPU_IN_USE} It is recorded for {rig.label} only because you said so, and its notes tell of that.")
        findings.remarks.insert(0, _NO_GPU_IN_USE)
    # A command that was handed over may not be the one that this server runs.
    unbound = None if found.where or pulled else why_unbound(where.seen, findings.model, listed)
    if unbound:
        warn(f"The measurement is not tied to the recipe, so it passes no check: {unbound}.")
    measurement = measurement_of(where.id, plan, findings, author, None if unbound else where.facts.fingerprint)
    files = [*drafts, *where.written, save_or_print(registry, where.id, measurement)]
    return Written(where.id, files, list(compared(root, where, Path(files[-1]).stem, known)))


def _say_pins(recipe: Recipe) -> None:
    build = recipe.engine.version or recipe.engine.commit
    _tell(f"The engine's build is {build}." if build else "The server does not tell its version.")
    for weights in recipe.weights:
        if pin := weights.revision or weights.digest:
            _tell(f"The {weights.role} weights are {weights.repo or weights.tag}, at {pin[:12]}.")
        else:
            _tell(f"The revision of the {weights.role} weights was not found, and stays unknown.")
