"""A running server, with the launch that started it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from registry_site.contribute.bench.server import api_address
from registry_site.contribute.drivers import printed_by
from registry_site.contribute.paste import marks
from registry_site.contribute.paste.draft import Draft, Repairs
from registry_site.contribute.paste.pasted_launch import Pasted, finish
from registry_site.contribute.paste.script import Script
from registry_site.contribute.paste.variables import Variables
from registry_site.contribute.submit.matching import is_incidental
from registry_site.launch import editing
from registry_site.launch.docker import LOOPBACK
from registry_site.launch.engine import Pulled, Reported
from registry_site.launch.engines import engine_named
from registry_site.launch.flag_values import positive_integer
from registry_site.launch.invocation import Invocation
from registry_site.launch.recognition import find_program
from registry_site.records.problem import Refusal
from registry_site.records.secrets import is_secret_name
from registry_site.web import UNREADABLE, ask_server


class Started(NamedTuple):
    """How a process on this machine was started, without its engine's arguments."""

    words: tuple[str, ...]
    folder: Path
    environment: Mapping[str, str]


@dataclass(frozen=True)
class Found:
    pasted: Pasted
    url: str
    where: str
    """Which process or container it is. Empty if its owner gave the command."""
    folder: Path = Path()
    caches: Mapping[str, str] = field(default_factory=dict)
    """The variables that say where it keeps fetched weights."""
    key: str = field(default="", repr=False)
    """Its own API key, which is only ever sent to it."""
    program: Started | None = field(default=None, repr=False)

    @property
    def invocation(self) -> Invocation:
        return self.pasted.invocation

    @property
    def label(self) -> str:
        serving = f" with {self.pasted.model}" if self.pasted.model else ""
        return f"{self.invocation.declared.label}{serving} at {self.url}" + (f" ({self.where})" if self.where else "")

    def report(self) -> Reported:
        """Asks the server about itself. One that does not say is not at fault."""
        with suppress(*UNREADABLE):
            return self.invocation.declared.reported(self._ask)
        return Reported()

    def is_without_gpu(self, pulled: Pulled | None) -> bool:
        """True only where its program finds none, or its server says that it uses none for this model."""
        watch = self.invocation.declared.watch
        if pulled:
            with suppress(*UNREADABLE):
                return watch.gpu_share(self._ask, pulled.tag) == 0
        if not (own := self.program):
            return False
        return watch.free_gib(partial(printed_by, folder=own.folder, env=own.environment), own.words) == {}

    def described(self, pulled: Pulled) -> Pulled:
        library = self.invocation.declared.library
        with suppress(*UNREADABLE):
            return library.described(pulled, self._ask) if library else pulled
        return pulled

    def _ask(self, path: str, body: object = None) -> Any:
        return ask_server(str(api_address(self.url)).removesuffix("/v1/"), self.key, path, body)


def found_from(
    draft: Draft, ports: Mapping[int, tuple[str, int]] | None, where: str, folder: Path = Path()
) -> Found | None:
    """`draft.env` is the whole environment.

    `ports` lead from those that it listens on to their addresses here. Without them, its launch tells.
    """
    flags, environment = engine_named(draft.engine).flags, draft.env
    roles = {name: flags.by_variable[name].role for name in sorted(environment) if name in flags.by_variable}
    caches = {name: environment[name] for name, role in roles.items() if role == "cache-folder"}
    keys = [environment[name] for name, role in roles.items() if role == "api-key"]
    program = find_program(draft.tokens)
    arguments = flags.read(draft.tokens, program.end if program else 0)
    keys += [given.value or "" for given in arguments if given.flag and given.flag.role == "api-key"]
    draft.env = {
        name: environment[name]
        for name, role in roles.items()
        if not (is_incidental(name, role) or is_secret_name(name))
    }
    draft.rewrite(_from_home if not draft.image else str)
    draft.volumes = [volume._replace(source=_from_home(volume.source)) for volume in draft.volumes]
    pasted = finish(Script(Variables(Repairs()), servers=[draft]))
    if ports is None:
        stated = positive_integer(pasted.invocation.port)
        ports = {stated: (LOOPBACK, stated)} if stated else {}
    pasted = _with_port(pasted, *ports) if len(ports) == 1 and not draft.image else pasted
    own = [address for port, address in ports.items() if len(ports) == 1 or str(port) == pasted.invocation.port]
    return Found(pasted, _url(*own[0]), where, folder, caches, keys[-1].split(",")[0] if keys else "") if own else None


def _with_port(pasted: Pasted, port: int) -> Pasted:
    """A build whose default is not the usual one, as with llama.cpp's 9931, has its port spelt out."""
    invocation = pasted.invocation
    if invocation.stated_port or invocation.port == str(port) or not invocation.spec.flags.lookup("--port")[1]:
        return pasted
    return replace(pasted, invocation=editing.with_flag(invocation, "--port", str(port)), port=str(port))


@contextmanager
def passing_over(where: str, tell: Callable[[str], None]) -> Iterator[None]:
    """One server that cannot be read does not hide the others."""
    try:
        yield
    except Refusal as refusal:
        tell(f"The launch of {where} cannot be read. {refusal}")


def _from_home(value: str) -> str:
    """A home folder need not lie where such folders usually do."""
    home = f"{Path.home()}/"
    return f"{marks.HOME}/{value.removeprefix(home)}" if value.startswith(home) else value


def _url(host: str, port: int) -> str:
    host = LOOPBACK if host in ("", "0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
