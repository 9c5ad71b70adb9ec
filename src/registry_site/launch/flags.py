"""Flag tables, and reading a list of arguments by one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Takes = Literal["nothing", "one", "optional", "several"]
Role = Literal[
    "model",
    "revision",
    "served-name",
    "draft",
    "draft-revision",
    "host",
    "port",
    "api-key",
    "context",
    "concurrency",
    "tensor-parallel",
    "pipeline-parallel",
    "data-parallel",
    "kv-dtype",
    "remote-code",
    "hides-flags",
    "unsafe",
]

_FLAG_LIKE = re.compile(r"--?[A-Za-z]")


@dataclass(frozen=True)
class Flag:
    """`role` marks the flags that the rest of the program asks for; `env` is a variable that sets the same thing."""

    names: tuple[str, ...]
    takes: Takes
    meaning: str
    role: Role | None = None
    env: str | None = None
    repeatable: bool = False
    json: bool = False


def switch(names: str, meaning: str, role: Role | None = None, env: str | None = None) -> Flag:
    return Flag(tuple(names.split()), "nothing", meaning, role, env)


def option(
    names: str,
    meaning: str,
    role: Role | None = None,
    *,
    env: str | None = None,
    takes: Takes = "one",
    repeatable: bool = False,
) -> Flag:
    return Flag(tuple(names.split()), takes, meaning, role, env, repeatable)


def json_option(names: str, meaning: str, role: Role | None = None) -> Flag:
    return Flag(tuple(names.split()), "one", meaning, role, json=True)


def variable(name: str, meaning: str, role: Role | None = None) -> Flag:
    """A setting that has no flag."""
    return Flag((), "one", meaning, role, name)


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


def looks_like_flag(token: str) -> bool:
    return bool(_FLAG_LIKE.match(token))


class FlagTable:
    def __init__(
        self, flags: Iterable[Flag], *, underscores: bool = False, prefixes: bool = False, dotted: bool = False
    ) -> None:
        self.flags = tuple(flags)
        self._by_name = {name: flag for flag in self.flags for name in flag.names}
        self._underscores, self._prefixes, self._dotted = underscores, prefixes, dotted

    def __getitem__(self, name: str) -> Flag:
        return self._by_name[name]

    def with_role(self, role: Role) -> Flag | None:
        return next((flag for flag in self.flags if flag.role == role), None)

    def lookup(self, typed: str) -> tuple[str, Flag | None]:
        """The one name for all spellings of a flag, and its entry if it has one."""
        if flag := self._by_name.get(typed):
            return flag.names[0], flag
        name, dot, key = typed.partition(".") if self._dotted else (typed, "", "")
        name = name.replace("_", "-") if self._underscores else name
        flag = self._by_name.get(name) or self._by_prefix(name)
        return (flag.names[0] if flag else name) + dot + key, flag

    def _by_prefix(self, name: str) -> Flag | None:
        if not (self._prefixes and name.startswith("--")):
            return None
        matches = {flag for known, flag in self._by_name.items() if known.startswith(name)}
        return matches.pop() if len(matches) == 1 else None

    def read(self, tokens: Sequence[str], start: int = 0) -> Iterator[Argument]:
        position = start
        while position < len(tokens):
            argument = self._read_one(tokens, position)
            yield argument
            position += len(argument.tokens)

    def _read_one(self, tokens: Sequence[str], position: int) -> Argument:
        token = tokens[position]
        if not looks_like_flag(token):
            return Argument(position, (token,), "", "", (token,), None)
        typed, equals, attached = token.partition("=")
        name, flag = self.lookup(typed)
        if equals:
            return Argument(position, (token,), typed, name, (attached,), flag)
        takes = flag.takes if flag else "optional"
        limit = min(len(tokens), {"nothing": position + 1, "several": len(tokens)}.get(takes, position + 2))
        end = position + 1
        while end < limit and not looks_like_flag(tokens[end]):
            end += 1
        return Argument(position, tuple(tokens[position:end]), typed, name, tuple(tokens[position + 1 : end]), flag)


NO_FLAGS = FlagTable([])
