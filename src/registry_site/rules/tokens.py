"""Each item of a launch is one token, as the program receives it, and not a piece of shell text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from registry_site.launch.flag_values import parse_json
from registry_site.launch.flags import Argument
from registry_site.launch.invocation import Invocation
from registry_site.launch.recognition import find_program
from registry_site.records.problem import FieldPath, Finding
from registry_site.records.recipe import Engine
from registry_site.records.text import quoted

_FAULTS = (
    (r"\s*--?[A-Za-z][\w.-]*\s", "joined-tokens", "holds a flag and its value in one item", "Make them two items."),
    (r"[\w./:~-]+ --[a-z][\w-]{2}", "joined-tokens", "holds a value and a flag in one item", "Make each an item."),
    (r"[–—−]-?[A-Za-z][\w.-]*(=|$)", "long-dash", "starts with a long dash", "Type - or -- in its place."),
    (r"(\\|&&?|\|\|?|;|2>&1|>>?)$", "shell-syntax", "is shell syntax, but no shell reads it", "Remove it."),
    (r"(--[\w.-]+=)?\{\{? ?\w+ ?\}?\}$", "placeholder", "holds a placeholder", "Write the value, or ${NAME}."),
)
_BARE_VARIABLE = re.compile(r"\$(?:([A-Z_][A-Z0-9_]+)|\(pwd\))(/|$)")
_SWALLOWED_FLAG = r"(?s:.*?)\S - --?[A-Za-z]"
_SUSPICIOUS = re.compile("|".join([*(pattern for pattern, *_ in _FAULTS), _SWALLOWED_FLAG, r"\$"]))
_LOOKS_LIKE_JSON = re.compile(r"""['"]?\{\{?\s*(["'\\]|[\w.-]+\s*:)""")
_TAKES_FREE_TEXT = re.compile(r"template$|(?<!per)-prompt$|message$|breaker$|stop$|separator$|-cmd$")


def check(invocation: Invocation | None, engine: Engine) -> Iterator[Finding]:
    if invocation is None:
        return
    container = invocation.launch.container
    yield from _program(invocation)
    for position, token in enumerate(invocation.tokens[: invocation.start]):
        yield from _check_token(invocation.path_to(position), token, may_be_script=True)
    for given in filter(_deserves_a_look, invocation.config.arguments):
        yield from _argument(invocation, given)
    for position, token in enumerate(container.options if container else ()):
        if _SUSPICIOUS.match(token):
            yield from _check_token(("launch", "container", "options", position), token, may_be_script=True)
    for name, value in invocation.launch.env.items():
        yield from _bare_variable(("launch", "env", name), value)
    for position, mount in enumerate(container.mounts if container else ()):
        yield from _bare_variable(("launch", "container", "mounts", position, "source"), mount.source)


def _program(invocation: Invocation) -> Iterator[Finding]:
    if not invocation.start:
        return
    program, path = invocation.tokens[0], invocation.path_to(0)
    if not program:
        yield Finding(path, "no-program", "the program's name is empty", "Name the program.")
    elif re.match(r"[A-Za-z_]\w*=", program):
        yield Finding(path, "shell-syntax", "a variable stands in the program's place", "Move it to `launch.env`.")
    elif " " in program and not invocation.program and find_program(program.split()):
        hint = "Make each word an item: [vllm, serve]."
        yield Finding(path, "joined-tokens", f"{quoted(program)} holds several tokens", hint)


@lru_cache(maxsize=1024)
def _deserves_a_look(given: Argument) -> bool:
    return any(map(_SUSPICIOUS.match, given.tokens)) or bool(given.values and _json_fault(given, given.values[0]))


def _argument(invocation: Invocation, given: Argument) -> Iterator[Finding]:
    for offset, token in enumerate(given.tokens):
        if _SUSPICIOUS.match(token) and not (offset and _TAKES_FREE_TEXT.search(given.name)):
            yield from _check_token(invocation.path_to(given.position + offset), token, not invocation.direct)
    if given.name and given.values and (fault := _json_fault(given, given.values[0])):
        message = f"the value of {quoted(given.typed)} is not valid JSON: {fault}"
        hint = """Write it as the engine must receive it, inside one pair of single quotes: '{"key": "value"}'."""
        path = invocation.path_to(given.position + len(given.tokens) - 1)
        yield Finding(path, "invalid-json", message, hint, "error" if given.flag else "warning")


def _check_token(path: FieldPath, token: str, may_be_script: bool) -> Iterator[Finding]:
    """A script, as for `bash -c`, is one token that holds a whole command."""
    for pattern, code, fault, hint in _FAULTS:
        if re.match(pattern, token) and not (may_be_script and code == "joined-tokens" and token.lstrip()[0] != "-"):
            yield Finding(path, code, f"{quoted(token)} {fault}", hint)
            break
    else:
        if re.match(_SWALLOWED_FLAG, token) and not may_be_script:
            hint = "YAML joins an item to the one above if it is indented further. Line up their dashes."
            yield Finding(path, "joined-tokens", f"{quoted(token)} holds the next item too", hint, "warning")
    yield from _bare_variable(path, token)


def _bare_variable(path: FieldPath, value: str) -> Iterator[Finding]:
    if match := _BARE_VARIABLE.match(value):
        message = f"{quoted(match[0].rstrip('/'))} reaches the program as literal text"
        hint = f"For the reader's variable, write ${{{(match[1] or 'PWD')[:60]}}}."
        yield Finding(path, "bare-variable", message, hint, "warning")


def _json_fault(given: Argument, value: str) -> str | None:
    expects_json = (given.flag and given.flag.takes == "json") or _LOOKS_LIKE_JSON.match(value)
    if not expects_json or "." in given.name or _TAKES_FREE_TEXT.search(given.name):
        return None
    try:
        parse_json(value)
    except ValueError as error:
        return str(error)[:100]
    return None
