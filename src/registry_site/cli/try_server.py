"""One option on this machine: showing it, starting its server, and checking what that does."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NoReturn

import click
import httpx
import psutil

from registry_site.catalog.answers import Option
from registry_site.catalog.recipes import run_of
from registry_site.cli.options import say_sections
from registry_site.cli.running import (
    answers,
    in_background,
    is_free,
    pin_of,
    processes_for,
    spare_port,
)
from registry_site.cli.sections import Section, checked_text, indented, ways_to_use
from registry_site.cli.source import RecipeSource
from registry_site.cli.terminal import say, warn
from registry_site.cli.try_weights import Download, Failure
from registry_site.contribute.bench import Matrix
from registry_site.contribute.bench.plan import BenchPlan
from registry_site.contribute.bench.protocol import Fault
from registry_site.contribute.bench.server import Server
from registry_site.contribute.binding import digest_mismatch
from registry_site.contribute.drivers import printed_by
from registry_site.derive.caveats import caveat_label, explanation
from registry_site.derive.constants import CONSTANTS
from registry_site.derive.rig import Rig
from registry_site.derive.start.plan import port_in
from registry_site.launch.docker import LOOPBACK
from registry_site.launch.engine import EngineSpec
from registry_site.launch.flag_values import positive_integer
from registry_site.launch.recognition import read_launch
from registry_site.launch.start import Program, Start, Step
from registry_site.launch.watch import Cause
from registry_site.records.launch import expand
from registry_site.records.problem import Refusal
from registry_site.records.recipe import Capabilities
from registry_site.records.text import quoted
from registry_site.site.option_words import download_words, option_words
from registry_site.site.steps import install_notes, steps_view
from registry_site.site.wording import joined, number
from registry_site.web import UNREADABLE, ask_server

_TOKENS_TIMED = 128
_SECONDS_FOR_A_TOKEN = 600
"""Some engines load the model only when it is first asked for."""
_LOG_BYTES_READ = 2**15
_FAR_BELOW = 0.7
_LEAST_GIB_SEEN = 0.1
_SHORT_OF_MEMORY = 0.9
_KILLED = (-9, 137)
_WHY: dict[Cause, str] = {
    "architecture": "this version of {engine} does not know the model's architecture, so update it",
    "flag": "this version of {engine} does not take one of the command's flags",
    "memory": "memory ran out, so close other programs or try a smaller download",
    "damaged": "the file of weights is damaged or incomplete",
    "disk": "the disk is full",
    "gated": "the weights need their licence accepted on the Hub, and your token in HF_TOKEN",
    "download": "the weights could not be downloaded",
}


class Trial:
    """Making one changes nothing on this machine. It refuses if the engine is missing or too old."""

    def __init__(self, option: Option, source: RecipeSource, rig: Rig, site: str | None) -> None:
        self.option, self._rig, self._site = option, rig, site
        self._model = source.models()[option.model]
        self._recipe = recipe = source.recipe(option.recipe) if option.recipe else None
        if recipe and (recipe.withdrawn or recipe.status != "validated"):
            raise Failure(None, f"{recipe.id} is not a validated recipe.")
        if not (start := option.start) or start.missing:
            raise Failure(
                None,
                joined(" ", f"The steps for {self._model.name} are not complete.", *(start.missing if start else ())),
            )
        checked_text(start.steps, start)
        self._invocation = read_launch(start.launch, option.engine)
        self._engine = self._invocation.declared
        # `hf` is installed with this program, in a folder that pipx does not put on the path.
        os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", ""), sysconfig.get_path("scripts")])
        self._start, self._program = self._installed(start)
        self._find_a_port()
        self._pin = pin_of(recipe) if recipe and any(step.needs_server for step in start.steps) else None
        main = next((each for each in recipe.weights if each.role == "main"), None) if recipe else None
        self.download = Download(option, self._invocation, main.revision if main else None, self._fetching)
        self._free_gib = self._gpus()

    def _find_a_port(self) -> None:
        self._start, port = _on_a_free_port(self._start, self._engine)
        self.url, self._log = (
            f"http://{LOOPBACK}:{port}",
            Path(click.get_app_dir("registry-site"), f"server-{port}.log"),
        )
        *self._fetching, self._server = processes_for(run_of(self._start))

    def _installed(self, start: Start) -> tuple[Start, tuple[str, ...]]:
        """The steps for the engine as it is installed here, and the words that start it if it is in no container."""
        *fetching, server = start.steps
        engine, wanted = self._engine, start.install[0] if start.install else Program(program="It", url=None)
        plain, other = next(iter(engine.programs), ()), engine.watch.other_program
        if not (plain and server.argv[: len(plain)] == plain):
            if not shutil.which(server.argv[0]):
                raise _to_install(wanted, "is not installed")
            return start, ()
        problem = "is not installed"
        for words in filter(None, (plain, other)):
            # Another program may go by the same short name.
            if not shutil.which(words[0]) or (words is other and not printed_by([*words, "--version"])):
                continue
            version = engine.watch.version(printed_by, words)
            found, least = engine.releases.version(version), engine.releases.version(wanted.least_version)
            if not (found and least and found < least):
                steps = (*fetching, server.model_copy(update={"argv": (*words, *server.argv[len(plain) :])}))
                return start.model_copy(update={"steps": steps}), words
            problem = f"{version} is too old for {self._model.name}"
        raise _to_install(wanted, problem)

    def _gpus(self) -> dict[str, float] | None:
        return self._engine.watch.free_gib(printed_by, self._program) if self._program and self._wants_gpu else None

    @property
    def _wants_gpu(self) -> bool:
        knob = self._engine.tuner.knobs.get("no_gpu")
        is_kept_off = knob and all(
            self._invocation.config.value(name) == value for name, value in knob.settings.items()
        )
        return self._rig.device.kind != "cpu" and not is_kept_off

    @property
    def uses_whole_rig(self) -> bool:
        return not self._engine.leaves_devices_out(self._invocation.config)

    def show(self) -> None:
        """Beside the question, so that redirecting the output cannot hide what is agreed to."""
        option, start, words = self.option, self._start, option_words(self.option, self._recipe)
        origin = (
            f"The validated recipe {option.recipe}." if option.recipe else "We wrote this command for your machine."
        )
        setup = words.setup.replace(f", {download_words(option.download_gb)}", "")
        about = [f"{words.speed} tok/s. {words.evidence}", setup, origin]
        about += [f"From {self._site}, which you must trust."] if self._site else []
        caveats = [*(joined(": ", caveat_label(id), explanation(id)) for id in option.caveats), *start.concerns]
        limit = [start.memory_limit.command, start.memory_limit.note] if start.memory_limit else []
        plan = [
            Section(f"{self._model.name} on {self._rig.label}", indented(about)),
            Section("Caveats", indented(caveats)),
            Section("Command", [checked_text(start.steps, start)]),
            Section("Weights", indented(self.download.lines())),
            Section("First raise the GPU's memory limit yourself, in another terminal", indented(limit)),
        ]
        say_sections(plan, to_stderr=True)
        if self._free_gib == {}:
            advice = start.install[0].check if start.install else None
            warn(joined(" ", f"{self._engine.label} finds no GPU, so it would run slowly, on the processor.", advice))

    @contextmanager
    def serving(self) -> Iterator[None]:
        self.download.fetch()
        self._fetch(beside_server=False)
        # The question and the download may have taken hours.
        self._find_a_port()
        api, pin, self._free_gib = httpx.URL(f"{self.url}/v1/"), self._pin, self._gpus()
        self._log.parent.mkdir(parents=True, exist_ok=True)
        say(f"Starting {self._engine.label}. Its log is {self._log}", to_stderr=True)
        with self._log.open("wb") as log, in_background(self._server, log) as self._child:
            while not answers(api, self._key):
                if self._child.poll() is not None:
                    raise self._failure("The server did not start")
                time.sleep(0.2)
            self._fetch(beside_server=True)
            if pin and (mismatch := digest_mismatch(pin.library, api, pin.tag, pin.digest)):
                raise Failure("download", f"These may not be the weights that were measured: {mismatch}.")
            yield

    @property
    def _key(self) -> str:
        return expand(self._invocation.config.role("api-key") or "", self._server.environment).partition(",")[0]

    def _fetch(self, beside_server: bool) -> None:
        for step in self._fetching:
            if step.needs_server == beside_server:
                with in_background(step) as child:
                    if code := _wait(child):
                        raise Failure("download", f"The download failed: `{step.argv[0]}` ended with exit code {code}.")

    def _failure(self, what: str, fault: Fault | None = None) -> Failure:
        with self._log.open("rb") as log:
            log.seek(max(0, self._log.stat().st_size - _LOG_BYTES_READ))
            said, code = log.read().decode(errors="replace"), self._child.poll()
        cause = self._engine.watch.cause_in(f"{said}\n{fault or ''}") or ("memory" if code in _KILLED else None)
        last_words = said.strip().rpartition("\n")[2]
        unknown = fault.cause.words if fault else f"it ended with exit code {code}, after {quoted(last_words, 200)}"
        why = _WHY[cause].format(engine=self._engine.label) if cause else unknown
        return Failure(cause, f"{what}: {why}. Its log is {self._log}")

    def check(self, wants_tools: bool) -> bool:
        """Says how it does and how to use it. True if it does all that a validated recipe must."""
        limit, heard = self.option.context or CONSTANTS.least_context, _Listener()
        plan = BenchPlan(self._start.model_name, [], _TOKENS_TIMED, 1, "prose", limit, [])
        try:
            with closing(Server(self.url, self._key, _SECONDS_FOR_A_TOKEN)) as server:
                found = Matrix(server, plan, heard).glance(Capabilities(tools=wants_tools))
        except Fault as fault:
            raise self._failure("The server gave no reply", fault) from None
        if self._child.poll() is not None:
            raise self._failure("The server stopped")
        tps = found.points[0].decode_tps if found.points else None
        share, gpu = self._gpu_use()
        lines = [*heard.lines, f"GPU: {gpu}", *self._speed(tps, share)]
        view = steps_view(self._start, self.option.engine, None)
        say(to_stderr=True)
        say_sections([Section("Checks", indented(lines)), Section("Use", indented(ways_to_use(view)))])
        say_sections(self._agents())
        return all(found.checks.values()) and share != 0 and self._tells_its_build()

    def _agents(self) -> Iterator[Section]:
        """Their settings were written for the usual port."""
        if self.option.agents and self.option.start:
            usual = (self.option.start.base_url or "").removesuffix("/v1")
            for each in self.option.agents.settings:
                yield Section(joined(", in ", each.agent, each.file), [each.text.replace(usual, self.url)])

    def _ask(self, path: str) -> object:
        return ask_server(self.url, self._key, path)

    def _tells_its_build(self) -> bool:
        with suppress(*UNREADABLE):
            reported = self._engine.reported(self._ask)
            return bool(reported.version or reported.commit or self._recipe)
        return False

    def _gpu_use(self) -> tuple[float | None, str]:
        """With the share of the model that is on GPUs, where one was meant to be used and that is known."""
        label, watch, before = self._engine.label, self._engine.watch, self._free_gib
        if not self._wants_gpu:
            return None, "none is used, as planned."
        if before == {}:
            return 0, f"not in use, as {label} finds none."
        if before:
            after = self._gpus() or {}
            taken = {name: gib - after.get(name, gib) for name, gib in before.items()}
            used = [f"{number(gib)} GiB of {name}" for name, gib in taken.items() if gib >= _LEAST_GIB_SEEN]
            unseen = f"{label} finds {', '.join(before)}, whose driver does not show what the server took."
            return None, f"in use. The server took {' and '.join(used)}." if used else unseen
        with suppress(*UNREADABLE):
            if (share := watch.gpu_share(self._ask, self._start.model_name)) is not None:
                return share, f"in use, for {share:.0%} of the model." if share else f"not in use, as {label} says."
        return None, f"in use, as {label} runs on nothing else." if watch.needs_gpu else f"{label} does not say."

    def _speed(self, tps: float | None, gpu_share: float | None) -> list[str]:
        option = self.option
        least = option.low or option.decode_tps
        expected = joined(" to ", least and number(least), option.high and number(option.high))
        measured = f"{number(tps)} tok/s" if tps else "its reply was too short to time"
        line = joined(" ", f"Speed: {measured}.", expected and f"We expected {expected}.")
        if not (tps and least and tps < least * _FAR_BELOW):
            return [line]
        return [f"{line} That is far slower, most likely because:", *(f"- {why}" for why in self._slowed_by(gpu_share))]

    def _slowed_by(self, gpu_share: float | None) -> Iterator[str]:
        """What was seen comes before what is usual."""
        option, label = self.option, self._engine.label
        if gpu_share == 0:
            yield f"The GPU is not in use. Update its driver, and install a build of {label} that is made for it."
            return
        if gpu_share and gpu_share < 1 and not option.offloaded_gib:
            yield "Part of the model did not fit on the GPU."
        if self._start.memory_limit:
            yield f"The GPU's memory limit may not be raised: {self._start.memory_limit.command}"
        if psutil.virtual_memory().percent > 100 * _SHORT_OF_MEMORY:
            yield "System memory is nearly full, so the weights may be read from disk. Close other programs."
        if (battery := psutil.sensors_battery()) and battery.power_plugged is False:
            yield "This machine is running on its battery."
        if self._wants_gpu:
            yield "Other programs may be using the GPU or its memory, which moves the model into system memory."
        if option.offloaded_gib or not self._wants_gpu:
            yield "The processor may be busy or have few cores, or its memory may be slower than we assumed."

    def keep_serving(self) -> NoReturn:
        say(f"It is serving at {self.url}/v1. Ctrl-C stops it.", to_stderr=True)
        if _wait(self._child) == 0:
            sys.exit(0)
        raise self._failure("The server stopped")


class _Listener:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def step(self, doing: str, share_done: float = 0) -> None:
        say(f"{doing}.", to_stderr=True)

    def checked(self, name: str, objection: str | None) -> None:
        what, right = ("Reply", "it answered a question rightly") if name == "chat" else ("Tools", "it called a tool")
        self.lines.append(f"{what}: {f'failed, as {objection}' if objection else right}.")

    def warn(self, text: str) -> None:
        warn(text)


def _wait(child: subprocess.Popen[bytes]) -> int:
    """On Windows, no signal would interrupt the system's own wait."""
    while child.poll() is None:
        time.sleep(0.1)
    return child.returncode


def _to_install(program: Program, problem: str) -> Refusal:
    how = [program.command or program.url or "As its makers describe.", *install_notes(program)]
    return Refusal("\n".join([f"{program.program} {problem}. Install it, and then try again:", *indented(how)]))


def _on_a_free_port(start: Start, engine: EngineSpec) -> tuple[Start, int]:
    """Its own, if that is free. The steps give it in an address or after a flag, or leave it to the engine."""
    if not (own := positive_integer(port_in(start.base_url or ""))):
        raise Failure(None, "The steps do not say at which port the server listens.")
    port = own if is_free(own) else spare_port()

    def moved(text: str) -> str:
        return re.sub(rf"(?<={re.escape(LOOPBACK)}:){own}\b", str(port), text, count=1)

    steps = [
        Step(
            argv=map(moved, step.argv),
            env={name: moved(value) for name, value in step.env.items()},
            needs_server=step.needs_server,
        )
        for step in start.steps
    ]
    flag = engine.flags.with_role("port")
    if port != own and steps[-1] == start.steps[-1] and flag and flag.names:
        argv = list(steps[-1].argv)
        place = next((place for place, token in enumerate(argv) if token in flag.names), len(argv))
        argv[place : place + 2] = flag.names[0], str(port)
        steps[-1] = steps[-1].model_copy(update={"argv": tuple(argv)})
    return start.model_copy(update={"steps": tuple(steps), "base_url": f"http://{LOOPBACK}:{port}/v1"}), port
