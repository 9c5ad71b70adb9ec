"""What the program needs to know about an engine. Each file in engines/ fills this in."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from registry_site.launch.flags import Argument, Flag, FlagTable, Role
from registry_site.records.launch import VARIABLE_NAME
from registry_site.records.problem import Severity

_STRING_OR_REFERENCE = re.compile(rf'"(?:[^"\\]|\\.)*+"?|\$\{{{VARIABLE_NAME}\}}')


def _is_off(flag: Flag, env: Mapping[str, str]) -> bool:
    return flag.takes == "nothing" and env[flag.env or ""] in ("0", "false", "off", "disabled")


class Options:
    """The arguments and variables that an engine was given. The last of a repeated flag wins."""

    def __init__(self, table: FlagTable, arguments: Iterable[Argument], env: Mapping[str, str]) -> None:
        self.arguments, self.env = tuple(arguments), env
        self.by_name = {argument.name: argument for argument in self.arguments}
        self.by_role = {given.flag.role: given for given in self.arguments if given.flag and given.flag.role}
        self.from_env = [flag for flag in table.flags if flag.env in env and not _is_off(flag, env)] if env else []
        self._env_by_name = {name: env[flag.env or ""] for flag in self.from_env for name in flag.names}
        self._env_by_role = {flag.role: env[flag.env or ""] for flag in reversed(self.from_env)}

    def has(self, name: str) -> bool:
        return name in self.by_name or name in self._env_by_name

    def value(self, name: str) -> str | None:
        if argument := self.by_name.get(name):
            return argument.value
        return self._env_by_name.get(name)

    def has_role(self, role: Role) -> bool:
        return role in self.by_role or role in self._env_by_role

    def role(self, role: Role) -> str | None:
        if argument := self.by_role.get(role):
            return argument.value
        return self._env_by_role.get(role)

    def count(self, role: Role) -> int | None:
        return positive_integer(self.role(role))


class Stated(NamedTuple):
    """What a launch says about serving. None is "it does not say"."""

    context: int | None = None
    max_concurrency: int | None = None
    tensor_parallel: int | None = None
    devices: int = 1
    kv_dtype: str | None = None
    speculative: str | None = None
    draft: str | None = None
    graph_mode: str | None = None
    thinking: bool | None = None


class Trap(NamedTuple):
    """A mistake in an argument, or in the launch as a whole if there is none."""

    argument: Argument | None
    code: str
    message: str
    hint: str
    severity: Severity = "error"


Version = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class EngineSpec:
    name: str
    label: str
    flags: FlagTable
    programs: tuple[tuple[str, ...], ...]
    port: int
    host: str
    stated: Callable[[Options], Stated]
    traps: Callable[[Options, Version | None], Iterator[Trap]] = lambda options, version: iter(())
    images: str = "(?!)"
    """A pattern for the names of the images that the engine's makers publish."""
    image_starts_server: str = "(?!)"
    """A pattern for those of them, as name:tag, whose entrypoint is the server."""
    image_host: str | None = None
    """Where the makers' images listen, if they change the default."""
    positional_model: bool = False
    has_graph_mode: bool = False
    switch_takes_value: Callable[[str, Version | None], bool] = lambda name, version: False
    removed: Mapping[str, Version] = field(default_factory=dict)
    """Flags, and a version that is known to lack each."""


def positive_integer(text: str | None) -> int | None:
    return int(text) or None if text and re.fullmatch(r"[0-9]{1,10}", text) else None


def scaled_integer(text: str | None, suffixes: Mapping[str, int]) -> int | None:
    """A count with one of an engine's suffixes. Only powers of ten take a fraction."""
    match = re.fullmatch(r"([0-9]{1,10}(\.[0-9]{1,6})?)([A-Za-z]{1,2})", text or "")
    if not match or match[3] not in suffixes or (match[2] and suffixes[match[3]] % 1000):
        return positive_integer(text)
    return positive_integer(str(round(float(match[1]) * suffixes[match[3]])))


def parse_json(value: str) -> Any:
    """A launch value as JSON. A reference stays in a string, and stands for a number outside one. Raises ValueError."""
    if "${" in value:
        value = _STRING_OR_REFERENCE.sub(lambda part: part[0] if part[0].startswith('"') else "1", value)
    try:
        return json.loads(value)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def json_object(value: str | None) -> dict[str, Any]:
    try:
        parsed = parse_json(value or "{}")
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}


def replace_json_string(value: str, old: str, new: str) -> str:
    """Wherever it stands and however it is escaped. The rest, references included, stays as written."""

    def replaced(part: re.Match[str]) -> str:
        return json.dumps(new) if json_object(f'{{"text":{part[0]}}}').get("text") == old else part[0]

    return _STRING_OR_REFERENCE.sub(replaced, value)


def keyword(value: object) -> str | None:
    """A value that names a method or a type; "auto" and references name none."""
    text = value.strip().lower() if isinstance(value, str) else ""
    return text if text != "auto" and re.fullmatch(r"[\w.,+-]{1,48}", text) else None


def thinking_in(template_arguments: Mapping[str, Any]) -> bool | None:
    value = template_arguments.get("enable_thinking", template_arguments.get("thinking"))
    return value if isinstance(value, bool) else None


def parse_version(text: str | None) -> Version | None:
    match = re.match(r"[vb]?([0-9]{1,9}(?:\.[0-9]{1,9})*)", text or "")
    return tuple(map(int, match[1].split("."))) if match else None
