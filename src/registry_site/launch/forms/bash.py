"""The steps for bash. zsh reads them alike."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from registry_site.launch.start import Question, Step, lines_of, order_of
from registry_site.records.launch import parts, references

_RESERVED_WORD = re.compile("case|coproc|do|done|elif|else|esac|fi|for|function|if|in|select|then|time|until|while")
_SHELL_OWNED = re.compile(
    r"_|E?UID|PPID|BASH\w*|SHELLOPTS|GROUPS|S?RANDOM|SECONDS|EPOCH\w+|LINENO|OPTIND|HISTCMD|FUNCNAME|DIRSTACK"
    r"|PIPESTATUS|SHLVL"
)


def steps_text(steps: Sequence[Step], base_url: str | None) -> str:
    """A step that fails ends them. Where some need the server, it starts first and stops when the subshell does."""
    before, server, beside = order_of(steps)
    serving = _step_text(server)
    if beside:
        is_up = f"curl -so /dev/null {quote(f'{base_url}/models')}"
        lines = [
            f"{serving} &",
            "trap 'kill $! 2>/dev/null' EXIT",
            f"until {is_up} || ! kill -0 $! 2>/dev/null; do sleep 1; done",
            *(f"{_step_text(step)} &&" for step in beside),
            "wait $!",
        ]
        serving = "\n".join(["(", *lines, ")"])
    return " &&\n".join([*map(_step_text, before), serving])


def question_text(question: Question) -> str:
    key = [("-H", f"Authorization: {question.authorization}")] if question.authorization else []
    return command_text(
        [("curl", question.url), ("-H", "Content-Type: application/json"), *key, ("-d", question.body)], {}
    )


def _step_text(step: Step) -> str:
    return command_text(lines_of(step.argv), step.env)


@lru_cache(maxsize=4096)
def quote(value: str) -> str:
    """One shell word that bash turns into the value, with its references filled in."""
    if value.startswith("~/"):
        return "~/" + (_quote_parts("/" + value[2:]).replace("/", "", 1) if value[2:] else "")
    return _quote_parts(value)


def _quote_parts(value: str) -> str:
    words = [shlex.quote(part) if isinstance(part, str) else f'"${{{part.name}}}"' for part in parts(value)]
    word = "".join(words) or "''"
    # zsh reads a bare =name as the path of a program.
    return f"\\{word}" if word.startswith("=") else word


def command_text(lines: Iterable[tuple[str, ...]], env: Mapping[str, str]) -> str:
    """A command over continued lines, one for each group of tokens, after its variables."""
    first, *rest = lines
    program = quote(first[0])
    if _RESERVED_WORD.fullmatch(program) or re.match(r"\w+\+?=", program):
        program = f"'{program[0]}'{program[1:]}"
    head = " ".join([program, *map(quote, first[1:])])
    return " \\\n".join([*_assignments(env), head, *map(_continued, rest)])


@lru_cache(maxsize=4096)
def _continued(line: tuple[str, ...]) -> str:
    return "  " + " ".join(map(quote, line))


def _assignments(env: Mapping[str, str]) -> list[str]:
    assignments = [f"{name}={_quote_parts(value)}" for name, value in env.items()]
    # Bare assignments see one another, and bash keeps some names to itself. `env` has neither habit.
    entangled = any(used in env and used != name for name, value in env.items() for used in references(value))
    if entangled or "HOME" in env or any(map(_SHELL_OWNED.fullmatch, env)):
        assignments[0] = f"env {assignments[0]}"
    return assignments
