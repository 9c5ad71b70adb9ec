"""Flag tables, which docs/engines.md describes, and reading a list of arguments by one."""

import csv
import math
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple, Self

from registry_site.launch.flag_values import positive_integer

Takes = Literal["nothing", "one", "optional", "several", "any", "repeated", "json"]
Trust = Literal["harmless", "loads", "approval", "keys"]
"""`loads` names weights or a file. `keys` takes a JSON object, and each of its keys has an entry of its own."""
FlagRole = Literal[
    "model",
    "draft",
    "projector",
    "adapter",
    "tokenizer",
    "template",
    "hub-file",
    "revision",
    "draft-revision",
    "tokenizer-revision",
    "code-revision",
    "remote-code",
    "cache-folder",
    "code-cache",
    "hub-token",
    "api-key",
    "served-name",
    "host",
    "port",
    "other-address",
    "other-machines",
    "context",
    "concurrency",
    "tensor-parallel",
    "pipeline-parallel",
    "data-parallel",
    "nodes",
    "kv-dtype",
    "quantization",
    "memory-share",
    "hides-flags",
    "own-file",
]

_FLAG_LIKE = re.compile(r"--?[A-Za-z]")
_MOST_VALUES = {"nothing": 0, "several": math.inf, "any": math.inf}


@dataclass(eq=False, slots=True)
class Flag:
    """`role` marks the flags that the rest of the program asks for; `variables` set the same thing."""

    names: tuple[str, ...]
    takes: Takes
    variables: tuple[str, ...] = ()
    trust: Trust = "approval"
    harmless: str = ""
    """A pattern for the values that are harmless, where that depends on the value."""
    role: FlagRole | None = None
    meaning: str = ""

    @property
    def needs_a_value(self) -> bool:
        return self.takes not in ("nothing", "optional", "any")


class Argument(NamedTuple):
    """A flag with its values, or a positional (whose `typed` and `name` are empty)."""

    position: int
    tokens: tuple[str, ...]
    typed: str
    name: str
    values: tuple[str, ...]
    flag: Flag | None

    @property
    def value(self) -> str | None:
        return self.values[0] if self.values else None


@lru_cache(maxsize=4096)
def looks_like_flag(token: str) -> bool:
    return bool(_FLAG_LIKE.match(token))


class FlagTable:
    def __init__(
        self, flags: Iterable[Flag], *, underscores: bool = False, prefixes: bool = False, dotted: bool = False
    ) -> None:
        entries = tuple(flags)
        objects = {name for flag in entries if flag.trust == "keys" for name in flag.names}
        self._keys = {
            name: flag for flag in entries for name in flag.names if "." in name and name.partition(".")[0] in objects
        }
        self.flags = tuple(flag for flag in entries if not (flag.names and flag.names[0] in self._keys))
        self._by_name = {name: flag for flag in self.flags for name in flag.names}
        self._by_role = {flag.role: flag for flag in reversed(self.flags)}
        self.by_variable = {name: flag for flag in self.flags for name in flag.variables}
        self._underscores, self._prefixes, self.dotted = underscores, prefixes, dotted
        # One command is read for its page, and again for each form of its steps.
        self._read_once = lru_cache(maxsize=16)(self._read)

    def __getitem__(self, name: str) -> Flag:
        return self._by_name[name]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def with_role(self, role: FlagRole) -> Flag | None:
        return self._by_role.get(role)

    def key(self, path: str) -> Flag | None:
        """The entry for a key inside a flag's JSON, which is named --flag.key."""
        return self._keys.get(path)

    def only(self, known: Container[str]) -> Self:
        """The table as it would be with only these spellings and variables."""
        kept = (
            replace(
                flag,
                names=tuple(name for name in flag.names if name in known),
                variables=tuple(name for name in flag.variables if name in known),
            )
            for flag in self.flags
        )
        return type(self)(kept, underscores=self._underscores, prefixes=self._prefixes, dotted=self.dotted)

    def lookup(self, typed: str) -> tuple[str, Flag | None]:
        """The one name for all spellings of a flag, and its entry if it has one."""
        if flag := self._by_name.get(typed):
            return flag.names[0], flag
        name, dot, key = typed.partition(".") if self.dotted else (typed, "", "")
        name = name.replace("_", "-") if self._underscores else name
        flag = self._by_name.get(name) or self._by_prefix(name)
        return (flag.names[0] if flag else name) + dot + key, flag

    def _by_prefix(self, name: str) -> Flag | None:
        if not (self._prefixes and name.startswith("--")):
            return None
        matches = {flag for known, flag in self._by_name.items() if known.startswith(name)}
        return matches.pop() if len(matches) == 1 else None

    def read(self, tokens: Sequence[str], start: int = 0) -> tuple[Argument, ...]:
        return self._read_once(tuple(tokens), start)

    def _read(self, tokens: tuple[str, ...], start: int) -> tuple[Argument, ...]:
        arguments, position = [], start
        while position < len(tokens):
            arguments.append(given := self._read_at(tokens, position))
            position += len(given.tokens)
        return tuple(arguments)

    def _read_at(self, tokens: tuple[str, ...], position: int) -> Argument:
        """A flag takes as many of the tokens before the next flag as its entry allows."""
        first = tokens[position]
        if not looks_like_flag(first):
            return Argument(position, (first,), "", "", (first,), None)
        typed, equals, attached = first.partition("=")
        name, flag = self.lookup(typed)
        if equals:
            return Argument(position, (first,), typed, name, (attached,), flag)
        most = _MOST_VALUES.get(flag.takes, 1) if flag else 1
        end = position + 1
        while end < len(tokens) and end - position <= most and not looks_like_flag(tokens[end]):
            end += 1
        taken = tokens[position:end]
        return Argument(position, taken, typed, name, taken[1:], flag)


def read_flags(*tables: str) -> list[Flag]:
    """A later table takes over the spellings that it names. The variables that all engines read come first."""
    flags: list[Flag] = []
    for table in ("common", *tables):
        own = list(_rows(table))
        taken = {name for flag in own for name in flag.names}
        flags = [flag if taken.isdisjoint(flag.names) else _without(flag, taken) for flag in flags] + own
    return flags


@cache
def read_architectures(table: str) -> dict[str, str]:
    """Each that the engine loads, with the oldest version that is known to."""
    text = (files("registry_site.launch") / "engines" / "architectures" / f"{table}.csv").read_text("utf-8")
    return dict(csv.reader(text.splitlines()[1:]))


def _rows(table: str) -> Iterator[Flag]:
    text = (files("registry_site.launch") / "engines" / f"{table}.csv").read_text("utf-8")
    rows: Iterator[Any] = csv.reader(text.splitlines()[1:])
    for names, variables, takes, trust, harmless, role, meaning in rows:
        yield Flag(tuple(names.split()), takes, tuple(variables.split()), trust, harmless, role or None, meaning)


def _without(flag: Flag, taken: set[str]) -> Flag:
    names = tuple(name for name in flag.names if name not in taken)
    return replace(flag, names=names, variables=flag.variables if names else ())


def _is_off(flag: Flag, value: str) -> bool:
    return flag.takes == "nothing" and value in ("0", "false", "off", "disabled")


class Config:
    """The arguments and variables that an engine was given. The last of a repeated flag wins."""

    def __init__(self, table: FlagTable, arguments: Iterable[Argument], env: Mapping[str, str]) -> None:
        self.arguments, self.env = tuple(arguments), env
        self.by_name = {argument.name: argument for argument in self.arguments}
        self.by_role = {given.flag.role: given for given in self.arguments if given.flag and given.flag.role}
        self.from_env = {
            name: flag for name in env if (flag := table.by_variable.get(name)) and not _is_off(flag, env[name])
        }
        self._env_by_name = {name: env[variable] for variable, flag in self.from_env.items() for name in flag.names}
        self._env_by_role = {flag.role: env[variable] for variable, flag in self.from_env.items()}

    def has(self, name: str) -> bool:
        return name in self.by_name or name in self._env_by_name

    def value(self, name: str) -> str | None:
        if argument := self.by_name.get(name):
            return argument.value
        return self._env_by_name.get(name)

    def has_role(self, role: FlagRole) -> bool:
        return role in self.by_role or role in self._env_by_role

    def role(self, role: FlagRole) -> str | None:
        if argument := self.by_role.get(role):
            return argument.value
        return self._env_by_role.get(role)

    def count(self, role: FlagRole) -> int | None:
        return positive_integer(self.role(role))
