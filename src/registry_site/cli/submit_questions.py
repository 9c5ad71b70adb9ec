"""What `submit` works out where it can, and asks where it cannot."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import click

from registry_site.answer.phrases import match_rig
from registry_site.cli.terminal import given_or_asked, on_terminal, one_of, say, warn
from registry_site.contribute.bench.protocol import KEY_VARIABLE
from registry_site.contribute.bench.record import ANONYMOUS, author_of
from registry_site.contribute.drivers import Seen
from registry_site.contribute.machine import Inventory, candidates, look, part_in_use
from registry_site.contribute.paste.pasted_launch import Pasted
from registry_site.contribute.paste.recipe import server_address
from registry_site.contribute.store import checked_author
from registry_site.contribute.submit.found import Found
from registry_site.contribute.submit.search import is_here, running_servers, servers_in_processes, with_its_program
from registry_site.derive.rig import Devices, Rig
from registry_site.launch.engine import Pulled, Reported
from registry_site.records.hardware import Hardware
from registry_site.records.problem import Refusal
from registry_site.records.text import one_line

_NAME_THE_RIG = 'Say what the server runs on with --hardware, such as --hardware "2x 3090".'
_NAME_THE_MEMORY = 'Say it with --hardware, such as --hardware "no GPU, {:g} GB DDR5".'


def which_author(given: str | None, checkout: Path) -> str:
    author = author_of(given, checkout)
    if given or author != ANONYMOUS or not on_terminal():
        return author
    return checked_author(click.prompt("The name or handle to publish", default=ANONYMOUS, err=True)) or ANONYMOUS


def which_server(given: Pasted | None, url: str | None) -> Found:
    if given:
        found = with_its_program(Found(given, url or _address_of(given), "", caches=os.environ))
    elif servers := running_servers(url, warn):
        found = one_of({each.label: each for each in servers}, "Which server", "Choose one with --url.")
    else:
        raise Refusal(
            f"None of your processes or containers is a known server that listens{' at that address' if url else ''}.\n"
            "Start it, and wait until it has loaded its model.\n"
            "If it runs as a service, on another machine or with another engine, give its command:\n"
            "  registry-site submit FILE --url URL    (with - for FILE, you can paste it)"
        )
    say(one_line(f"{'Using' if given else 'Found'} {found.label}."), to_stderr=True)
    return replace(found, key=found.key or os.environ.get(KEY_VARIABLE, ""))


def _address_of(given: Pasted) -> str:
    """An engine's builds differ in their default port, so a command that gives none is looked for."""
    if given.port or given.invocation.launch.container:
        return server_address(given)
    running = servers_in_processes(None, warn)
    alike = [each.url for each in running if (each.pasted.engine, each.pasted.model) == (given.engine, given.model)]
    return alike[0] if len(alike) == 1 else server_address(given)


def which_pulled(found: Found, reported: Reported, typed: str | None) -> Pulled | None:
    """For an engine with a library of its own: the model that is named, or else the one that is loaded."""
    if not found.invocation.declared.library:
        return None
    names = [name.removesuffix(":latest") for name in (found.pasted.model, typed) if name]
    named = [each for each in (*reported.loaded, *reported.pulled) if each.tag.removesuffix(":latest") in names]
    if named or found.pasted.model:
        return next(iter(named), None)
    if not (listed := reported.loaded or reported.pulled):
        raise Refusal("The server lists no model. Pull one, and try again.")
    return one_of({each.tag: each for each in listed}, "Which model", "Choose one with --model.")


def which_rig(typed: str | None, found: Found, hardware: Mapping[str, Hardware], without_gpu: bool = False) -> Rig:
    """A device that has no record comes with a draft of one."""
    machine = look() if is_here(found.url) else None
    if without_gpu and machine and machine.useful:
        warn("This server uses no GPU. If it should, check the GPU's driver, and that the engine is built for it.")
    rig = _this_machine(machine, hardware, without_gpu) if machine and not typed else None
    rig = (rig and part_in_use(rig, found.invocation)) or given_or_asked(
        typed,
        lambda text: match_rig(text, hardware),
        "Which hardware does the server use (such as 2x 3090)",
        f"The launch may not use all of this machine. {_NAME_THE_RIG}" if rig else _NAME_THE_RIG,
    )
    beside_cards = machine.ram_gb if machine and rig.device.kind == "discrete" else None
    return replace(rig, ram_gb=rig.ram_gb or beside_cards)


def _this_machine(machine: Inventory, hardware: Mapping[str, Hardware], without_gpu: bool) -> Rig | None:
    say(one_line(f"This machine has {machine.description}."), to_stderr=True)
    for program in machine.failed:
        warn(f"{program} is installed, but gave no answer that could be read.")
    is_idle = bool(machine.useful and without_gpu)
    devices: list[Seen | None] = [None] if is_idle else [*machine.useful] or [None]
    advice = _NAME_THE_RIG if machine.useful and not is_idle else _NAME_THE_MEMORY.format(machine.ram_gb)
    chosen = {}
    for seen in dict.fromkeys(devices):
        options: dict[str, Devices | None] = {
            f"{part.device.name} ({part.id if part.id in hardware else 'a new record'})": part
            for part in candidates(machine, seen, hardware)
        }
        options |= {} if seen or is_idle else {"It has a GPU, which I will name": None}
        if not options or not (part := one_of(options, "Which of these describes it", advice)):
            return None
        chosen[seen] = part
    return Rig.gathered(chosen[seen] for seen in devices)
