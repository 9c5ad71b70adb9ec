"""The servers that run on this machine."""

import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from registry_site.contribute.bench.server import api_address
from registry_site.contribute.paste.draft import Draft
from registry_site.contribute.paste.servers import engine_of
from registry_site.contribute.submit.containers import servers_in_containers
from registry_site.contribute.submit.found import Found, Started, found_from, passing_over
from registry_site.launch.docker import is_loopback
from registry_site.launch.engines import engine_named
from registry_site.launch.invocation import program_name
from registry_site.launch.recognition import find_program


def running_servers(url: str | None, tell: Callable[[str], None]) -> list[Found]:
    """A container on the host's network is also among the processes, and counts as the container."""
    if url and not is_here(url):
        return []
    port = _port_of(url) if url else None
    by_address = {found.url: found for found in (*servers_in_processes(port, tell), *servers_in_containers(port, tell))}
    return sorted(by_address.values(), key=lambda found: found.url)


def with_its_program(given: Found) -> Found:
    """A server whose command was handed over may still be one of our own processes."""
    if given.invocation.launch.container or not is_here(given.url):
        return given
    running = servers_in_processes(_port_of(given.url), lambda said: None)
    own = next((each for each in running if each.pasted.engine == given.pasted.engine), None)
    return replace(given, program=own.program) if own else given


def _port_of(url: str) -> int:
    address = api_address(url)
    return address.port or (443 if address.scheme == "https" else 80)


def is_here(url: str) -> bool:
    host = api_address(url).host
    own = {each.address for addresses in psutil.net_if_addrs().values() for each in addresses}
    return is_loopback(host) or host in (*own, "0.0.0.0", socket.gethostname().lower())


def servers_in_processes(port: int | None, tell: Callable[[str], None]) -> Iterator[Found]:
    """Given a port, it looks no further into a process that does not listen there."""
    user = psutil.Process().username()
    for process in psutil.process_iter(["username"]):
        with suppress(psutil.Error), passing_over(f"process {process.pid}", tell):
            if process.info["username"] == user and (found := _server(process, port)):
                yield found


def _server(process: psutil.Process, port: int | None) -> Found | None:
    if not (draft := _draft(process)):
        return None
    sockets = (socket.laddr for socket in process.net_connections("tcp") if socket.status == psutil.CONN_LISTEN)
    ports = {socket.port: (socket.ip, socket.port) for socket in sockets if socket and port in (None, socket.port)}
    if not ports or _is_a_worker(process, draft):
        return None
    draft.env = environment = process.environ()
    words = tuple(draft.tokens[: program.end]) if (program := find_program(draft.tokens)) else ()
    found = found_from(draft, ports, f"process {process.pid}", Path(process.cwd()))
    return replace(found, program=Started(words, found.folder, environment)) if found and words else found


def _draft(process: psutil.Process) -> Draft | None:
    words = process.cmdline()
    # The system shows a Python program as its interpreter, followed by its script.
    is_script = len(words) > 1 and program_name(words[0].lower()) == "python" and not words[1].startswith("-")
    for draft in (Draft(1, words), Draft(1, words[1:]))[: 1 + is_script]:
        if draft.words and (engine := engine_of(draft)):
            draft.engine = engine
            return draft
    return None


def _is_a_worker(process: psutil.Process, draft: Draft) -> bool:
    """A server may fork itself, and one with a library of its own starts another engine for each model."""
    parent = process.parent()
    with suppress(psutil.Error):
        if parent and (above := _draft(parent)):
            return above.words == draft.words or bool(engine_named(above.engine).library)
    return False
