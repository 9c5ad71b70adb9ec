"""The steps from a clean machine to a running server, as the API publishes them, and what all their forms share."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from pydantic import Field

from registry_site.launch.flags import looks_like_flag
from registry_site.records.fields import Published
from registry_site.records.launch import Launch, references, with_home_as_reference

System = Literal["linux", "macos", "windows"]
SYSTEM_NAMES: dict[System, str] = {"linux": "Linux", "macos": "macOS", "windows": "Windows"}
_ROOM_TO_THINK = 2048


class Step(Published):
    argv: tuple[str, ...]
    env: dict[str, str] = Field(default_factory=dict)
    needs_server: bool = Field(False, description="It talks to the last step's server, and so runs beside it.")


class Program(Published):
    program: str
    url: str | None = Field(description="Its makers' instructions.")
    command: str | None = Field(None, description="One line that installs it on this system, for this device.")
    note: str | None = Field(None, description="What to know of that line.")
    least_version: str | None = Field(None, description="The oldest version that is known to run these steps.")
    version: str | None = Field(None, description="For Run: the very build that was measured.")
    check: str | None = Field(None, description="How to see that it found the GPU.")


class MemoryLimit(Published):
    """The system lets the GPU use too little of its shared memory, until this is done."""

    command: str
    note: str


class Start(Published):
    """The best steps from a clean machine to a running server. They are complete where nothing is missing."""

    systems: tuple[System, ...] = Field((), description="Where the steps work. `install` is for the first.")
    install: tuple[Program, ...]
    memory_limit: MemoryLimit | None = None
    steps: tuple[Step, ...] = Field(description="What fetches the files, and last the server.")
    shell: str = Field(description="The steps, for bash. It stops at the first that fails.")
    base_url: str | None = Field(description="The OpenAI API on the reader's machine. Null if its port is unknown.")
    model_name: str
    changes: tuple[str, ...] = Field(description="How the steps differ from the observed command, and why.")
    missing: tuple[str, ...] = Field(description="What the steps cannot supply.")
    concerns: tuple[str, ...] = Field(description="What they ask for beyond what serving needs.")
    on_loopback: bool = Field(description="Whether the server is certain to listen on 127.0.0.1 alone.")
    launch: Launch = Field(description="The last step, in the form of a record's launch.")


class Order(NamedTuple):
    before: list[Step]
    server: Step
    beside: list[Step]


def order_of(steps: Sequence[Step]) -> Order:
    *fetching, server = steps
    before = [step for step in fetching if not step.needs_server]
    return Order(before, server, [step for step in fetching if step.needs_server])


@lru_cache(maxsize=16)
def lines_of(argv: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Each flag has a line with its value. The words between flags stay together."""
    lines, on_a_flags_line = [[argv[0]]], looks_like_flag(argv[0])
    for token in argv[1:]:
        line, is_flag = lines[-1], looks_like_flag(token)
        if is_flag or (on_a_flags_line and (len(line) > 1 or "=" in line[0])):
            lines.append([token])
            on_a_flags_line = is_flag
        else:
            line.append(token)
    return tuple(map(tuple, lines))


def values_in(steps: Iterable[Step]) -> list[str]:
    return [value for step in steps for value in (*step.argv, *step.env.values())]


def variables_in(values: Iterable[str]) -> list[str]:
    """Those that the reader must set."""
    return sorted({name for value in values for name in references(value)} - {"HOME", "PWD"})


class Question(NamedTuple):
    """Each part is a launch value, and so may refer to the reader's variables."""

    url: str
    authorization: str | None
    body: str


def question_for(base_url: str, model_name: str, key: str | None, text: str = "Say hello.", **more: object) -> Question:
    asked = {"model": with_home_as_reference(model_name), "messages": [{"role": "user", "content": text}]}
    body = json.dumps(asked | more | {"max_tokens": _ROOM_TO_THINK})
    return Question(f"{base_url}/chat/completions", key and f"Bearer {key}", body)
