"""From steps to the programs that they start on this machine, and stopping those again."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import IO, NamedTuple, NoReturn

import httpx
import psutil

from registry_site.catalog.published import PublishedRecipe, Run
from registry_site.cli.sections import check_steps
from registry_site.contribute.binding import digest_mismatch
from registry_site.derive.start.plan import port_in
from registry_site.launch.docker import LOOPBACK
from registry_site.launch.engine import Library
from registry_site.launch.engines import engine_named
from registry_site.launch.flag_values import positive_integer
from registry_site.launch.start import Step
from registry_site.records.launch import expand, references, with_home_as_reference
from registry_site.records.problem import Refusal
from registry_site.records.text import quoted
from registry_site.web import http_client

_STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]
_KILLED_BY = 128
_SECONDS_TO_STOP = 15
_SECONDS_BETWEEN_LOOKS = 1
_WHERE_FROM = {"hf": " It comes with the Python package huggingface_hub."}


class Process(NamedTuple):
    program: str
    argv: list[str]
    environment: dict[str, str]
    needs_server: bool = False


def run_in_turn(processes: Sequence[Process]) -> None:
    """The first that fails ends this process, with its exit code."""
    for process in processes:
        if code := _wait_for(process):
            sys.exit(code)


@contextmanager
def in_background(process: Process, log: IO[bytes] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    """It is stopped on the way out, whatever the cause, and so is all that it started."""
    with (
        leaving_on_signals(),
        subprocess.Popen(
            process.argv,
            executable=process.program,
            env=process.environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        ) as child,
    ):
        workers: set[psutil.Process] = set()
        Thread(target=_follow_workers, args=(child, workers), daemon=True).start()
        try:
            yield child
        finally:
            _stop(child, workers)


def _workers_of(child: subprocess.Popen[bytes]) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return psutil.Process(child.pid).children(recursive=True) if child.returncode is None else []
    return []


def _follow_workers(child: subprocess.Popen[bytes], workers: set[psutil.Process]) -> None:
    """Once a server has crashed, nothing tells which processes were its own."""
    while child.returncode is None:
        workers.update(_workers_of(child))
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _stop(child: subprocess.Popen[bytes], workers: set[psutil.Process]) -> None:
    """A second Ctrl-C ends the wait."""
    try:
        workers.update(_workers_of(child))
        child.terminate()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_SECONDS_TO_STOP)
    finally:
        child.kill()
        for worker in list(workers):
            with suppress(psutil.Error):
                worker.kill()


def leaving_on_signals() -> AbstractContextManager[None]:
    """Each signal that would end this process raises SystemExit, which no question takes for an answer."""
    return _on_stopping(lambda number, frame: sys.exit(_KILLED_BY + number))


def become(last: Process) -> NoReturn:
    """It replaces this process, where the system allows that."""
    if os.name != "posix":
        sys.exit(_wait_for(last))
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(last.program, last.argv, last.environment)


def _wait_for(process: Process) -> int:
    received: list[int] = []
    child: subprocess.Popen[bytes] | None = None

    def pass_on(number: int, frame: object) -> None:
        received.append(number)
        if child:
            child.send_signal(number)

    with _on_stopping(pass_on):
        child = subprocess.Popen(process.argv, executable=process.program, env=process.environment)
        if received:
            child.send_signal(received[0])
        code = child.wait()
    if code == 0 and received:
        return _KILLED_BY + received[0]
    return _KILLED_BY - code if code < 0 else code


@contextmanager
def _on_stopping(handler: Callable[[int, object], None]) -> Iterator[None]:
    """What is ignored, as under nohup, stays ignored."""
    heeded = [number for number in _STOPPING if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, restored in earlier.items():
            signal.signal(number, restored)


def processes_for(run: Run) -> list[Process]:
    """Prepares the steps' processes. Before any starts, it refuses with a list of all that this machine lacks."""
    check_steps(run.steps, run.variables)
    given = {"HOME": str(Path.home()), **os.environ, "PWD": str(Path.cwd())}
    filled_in = {name for step in run.steps for name in _filled_in(step)}
    passed_on = {*run.variables, *(name for step in run.steps for name in _passed_on(step))} - filled_in
    # Left empty, ${MODELS}/x would be a folder at the root, and --api-key ${KEY} no key at all.
    lacking = [f"The variable {name} is not set, or is empty." for name in sorted(filled_in) if not given.get(name)]
    lacking += [
        f"The variable {name} is not set. It is only passed on: if you need none, set it empty ({name}=)."
        for name in sorted(passed_on - given.keys())
    ]
    environment = dict.fromkeys(filled_in | passed_on, "") | given
    processes = []
    for step in run.steps:
        argv = [expand(token, environment) for token in step.argv]
        own = environment | {name: expand(value, environment) for name, value in step.env.items()}
        if program := shutil.which(argv[0], path=own.get("PATH")):
            processes.append(Process(program, argv, own, step.needs_server))
        else:
            lacking.append(f"The program {quoted(step.argv[0])} is not found.{_WHERE_FROM.get(argv[0], '')}")
    if lacking:
        raise Refusal("\n  ".join(["Nothing was run.", *dict.fromkeys(lacking)]))
    return processes


def _passed_on(step: Step) -> list[str]:
    return [name for name, value in step.env.items() if value == f"${{{name}}}"]


def _filled_in(step: Step) -> list[str]:
    values = [*step.argv, *(value for name, value in step.env.items() if name not in _passed_on(step))]
    return [name for value in values for name in references(with_home_as_reference(value))]


class Pin(NamedTuple):
    library: Library
    tag: str
    digest: str
    base_url: str

    def __str__(self) -> str:
        return f"It pulls {self.tag} with a server on a spare port, and serves only if the digest is {self.digest}."


def pin_of(recipe: PublishedRecipe) -> Pin:
    main = next((weights for weights in recipe.weights if weights.role == "main"), None)
    library = engine_named(recipe.engine.name).library
    if not (library and main and main.tag and main.digest and recipe.start and recipe.start.base_url):
        raise Refusal("The recipe's steps pull weights, but it gives no tag and digest to compare them with.")
    return Pin(library, main.tag, main.digest, recipe.start.base_url)


def pull_and_compare(pin: Pin, pulls: Sequence[Process], server: Process) -> None:
    port = positive_integer(expand(port_in(pin.base_url), server.environment))
    if not is_free(port or 0):
        raise Refusal(f"Port {port} is not free, so nothing was pulled. {pin.library.port_advice}")
    own, spare = f"{LOOPBACK}:{port}", f"{LOOPBACK}:{spare_port()}"
    trial, *moved_pulls = (_moved(process, own, spare) for process in (server, *pulls))
    if trial == server:
        raise Refusal("The recipe's steps do not say where the server listens, so nothing was pulled.")
    api = httpx.URL(f"http://{spare}/v1/")
    with in_background(trial) as child:
        while not answers(api):
            if child.poll() is not None:
                raise Refusal(f"The server ended with exit code {child.returncode} before anything was pulled.")
            time.sleep(0.1)
        run_in_turn(moved_pulls)
        mismatch = digest_mismatch(pin.library, api, pin.tag, pin.digest)
    if mismatch:
        raise Refusal(f"Nothing is served, as these may not be the weights that were measured: {mismatch}.")


def is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except (OSError, OverflowError):
        return False
    return True


def spare_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def _moved(process: Process, own: str, spare: str) -> Process:
    """The steps spell the address out, in a variable or in a container's port mapping."""
    return process._replace(
        argv=[token.replace(own, spare, 1) for token in process.argv],
        environment={name: spare if value == own else value for name, value in process.environment.items()},
    )


def answers(api: httpx.URL, key: str = "") -> bool:
    try:
        with http_client(5, local=True) as client:
            return client.get(api.join("models"), headers={"Authorization": f"Bearer {key}"} if key else {}).is_success
    except httpx.HTTPError:
        return False
