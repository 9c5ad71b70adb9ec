"""Each item of a launch is one token, as the program receives it, and not a piece of shell text."""

import re
from collections.abc import Iterator

from registry_site.derive.facts import Facts
from registry_site.launch.engine import parse_json
from registry_site.launch.flags import Argument
from registry_site.launch.invocation import find_program
from registry_site.records.problem import FieldPath, Finding
from registry_site.records.text import quoted

_FAULTS = (
    (r"--?[A-Za-z][\w.-]*\s", "joined-tokens", "holds a flag and its value in one item", "Make them two items."),
    (r"[–—−]-?[A-Za-z][\w.-]*(=|$)", "long-dash", "starts with a long dash", "Type - or -- in its place."),
    (
        r"(\\|&&|\|\|?|;|&|2>&1|>>?)$",
        "shell-syntax",
        "is shell syntax, which the program would get as text",
        "Remove it.",
    ),
    (
        r"\{\{? ?\w+ ?\}?\}$",
        "placeholder",
        "is a template's placeholder",
        "Write the value, or ${NAME} for a variable.",
    ),
)
_ANY_FAULT = re.compile("|".join(pattern for pattern, *_ in _FAULTS))
_LOOKS_LIKE_JSON = re.compile(r"""['"]?\{\{?\s*(["'\\]|[\w.-]+\s*:)""")
_BARE_VARIABLE = re.compile(r"\$([A-Z_][A-Z0-9_]+)(/|$)")


def check(facts: Facts) -> Iterator[Finding]:
    invocation = facts.invocation
    if invocation is None:
        return
    tokens, container = invocation.tokens, invocation.launch.container
    for position, token in enumerate(tokens):
        if _ANY_FAULT.match(token) or token.startswith("$"):
            yield from _check_token(invocation.path_to(position), token)
    for position, token in enumerate(container.options if container else ()):
        yield from _check_token(("launch", "container", "options", position), token)
    for name, value in invocation.launch.env.items():
        yield from _bare_variable(("launch", "env", name), value)
    for position, mount in enumerate(container.mounts if container else ()):
        yield from _bare_variable(("launch", "container", "mounts", position, "source"), mount.source)
    if tokens and (not tokens[0] and not container):
        yield Finding(invocation.path_to(0), "no-program", "the program's name is empty", "Name the program.")
    if tokens and " " in tokens[0] and find_program(tokens[0].split()) and not invocation.program:
        hint = "Make each word an item: [vllm, serve]."
        yield Finding(invocation.path_to(0), "joined-tokens", f"{quoted(tokens[0])} holds several tokens", hint)
    for given in invocation.options.arguments:
        if given.name and given.values and (fault := _json_fault(given, given.values[0])):
            message = f"the value of {quoted(given.typed)} is not valid JSON: {fault}"
            hint = """Write it as the engine must receive it, inside one pair of single quotes: '{"key": "value"}'."""
            path = invocation.path_to(given.position + len(given.tokens) - 1)
            yield Finding(path, "invalid-json", message, hint, "error" if given.flag else "warning")


def _check_token(path: FieldPath, token: str) -> Iterator[Finding]:
    for pattern, code, fault, hint in _FAULTS:
        if re.match(pattern, token):
            yield Finding(path, code, f"{quoted(token)} {fault}", hint)
    yield from _bare_variable(path, token)


def _bare_variable(path: FieldPath, value: str) -> Iterator[Finding]:
    if match := _BARE_VARIABLE.match(value):
        message = f"{quoted('$' + match[1])} reaches the program as literal text"
        yield Finding(
            path, "bare-variable", message, f"For the reader's variable, write ${{{match[1][:60]}}}.", "warning"
        )


def _json_fault(given: Argument, value: str) -> str | None:
    always_json = given.flag and (given.flag.meaning.endswith("as JSON.") or given.name == "--speculative-config")
    if "." in given.name or not (always_json or _LOOKS_LIKE_JSON.match(value)) or given.name == "--chat-template":
        return None
    try:
        parse_json(value)
    except ValueError as error:
        return str(error)[:100]
    return None
