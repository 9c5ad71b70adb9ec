"""Reading a stored launch: which program it starts, and what it tells that program."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from registry_site.launch.docker import ImageName
from registry_site.launch.engine import EngineSpec, Options, Stated, positive_integer
from registry_site.launch.engines import ENGINES
from registry_site.launch.flags import NO_FLAGS, Argument
from registry_site.records.launch import Launch
from registry_site.records.problem import FieldPath

_SHELLS = ("sh", "bash", "zsh", "dash")
_LONGEST_WRAPPER = 12
_PROGRAMS = [(spec, program) for spec in ENGINES.values() for program in spec.programs]
_NAMING_FLAGS = ("--alias", "--served-model-name", "--name")
_FIRST_WORDS = {program[0] for _, program in _PROGRAMS}


class Program(NamedTuple):
    spec: EngineSpec
    start: int
    end: int


def program_name(token: str) -> str:
    name = token.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
    return "python" if name.startswith("python") and re.fullmatch(r"python[\d.]*", name) else name


def find_program(tokens: Sequence[str]) -> Program | None:
    """The first engine named near the start of a command. Whatever stands before it wraps it."""
    for start, token in enumerate(tokens[:_LONGEST_WRAPPER]):
        if token.startswith("-") and start == 0:
            return None
        if start and tokens[start - 1] in _NAMING_FLAGS:
            continue
        if (name := program_name(token)) in _FIRST_WORDS:
            for spec, program in _PROGRAMS:
                if (name, *tokens[start + 1 : start + len(program)]) == program:
                    return Program(spec, start, start + len(program))
    return None


@lru_cache(maxsize=256)
@lru_cache(maxsize=256)
def maker_of(image: str) -> EngineSpec | None:
    name = ImageName.parse(image).name
    return next((spec for spec in ENGINES.values() if re.fullmatch(spec.images, name)), None)


@dataclass(frozen=True)
class Invocation:
    """`tokens` are entrypoint, command and args in a row; the engine's own arguments begin at `start`."""

    launch: Launch
    spec: EngineSpec | None
    program: Program | None
    tokens: tuple[str, ...]
    start: int
    options: Options
    stated: Stated
    direct: bool
    """The recipe's engine is understood, and nothing wraps it."""

    @property
    def whole(self) -> bool:
        """All that the engine was told is in view."""
        sealed_image = not self.program and not self.options.arguments and not self.in_makers_image
        return self.direct and not (self.launch.partial or sealed_image or self.options.has_role("hides-flags"))

    @property
    def in_makers_image(self) -> bool:
        container = self.launch.container
        return bool(container and self.spec and maker_of(container.image) is self.spec)

    @property
    def model_argument(self) -> Argument | None:
        if given := self.options.by_role.get("model"):
            return given
        positionals = (
            given for given in self.options.arguments if not given.name and given.value not in ("serve", "run")
        )
        return next(positionals, None) if self.spec and self.spec.positional_model else None

    @property
    def model(self) -> str | None:
        given = self.model_argument
        return given.value if given else self.options.role("model")

    @property
    def served_names(self) -> tuple[str, ...]:
        given = self.options.by_role.get("served-name")
        return tuple(name for value in given.values for name in value.split(",")) if given else ()

    @property
    def host(self) -> str | None:
        if stated := self.options.role("host") or self.options.value("--host"):
            return stated
        return ((self.in_makers_image and self.spec.image_host) or self.spec.host) if self.spec else None

    @property
    def stated_port(self) -> str | None:
        with_host = re.search(r"(?<!:):(\d+)/?$", self.options.role("host") or "")
        return self.options.role("port") or self.options.value("--port") or (with_host[1] if with_host else None)

    @property
    def port(self) -> str | None:
        stated = self.stated_port
        if stated and (positive_integer(stated) or stated.startswith("${")):
            return stated
        return str(self.spec.port) if self.spec else None

    def path_to(self, position: int) -> FieldPath:
        """The field that holds a token."""
        args_start = len(self.tokens) - len(self.launch.args)
        command_start = args_start - len(self.launch.command)
        if position >= args_start:
            return ("launch", "args", position - args_start)
        if position >= command_start:
            return ("launch", "command", position - command_start)
        return ("launch", "container", "entrypoint")


def read_launch(launch: Launch, engine_name: str) -> Invocation:
    entrypoint = launch.container and launch.container.entrypoint
    named = (entrypoint, *launch.command) if entrypoint else launch.command
    tokens = (*named, *launch.args)
    program, declared = find_program(tokens), ENGINES.get(engine_name)
    if program:
        spec: EngineSpec | None = program.spec
        start = program.end
        direct = program.start == 0 and spec is declared
    else:
        in_a_shell = any(program_name(token) in _SHELLS for token in tokens[:1])
        spec, start = None if in_a_shell else declared, len(named)
        direct = spec is not None and not named
    table = spec.flags if spec else NO_FLAGS
    options = Options(table, table.read(tokens, start), launch.env)
    return Invocation(launch, spec, program, tokens, start, options, spec.stated(options) if spec else Stated(), direct)
