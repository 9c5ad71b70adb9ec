"""Looking for secrets in a file, before anything about it is printed."""

from collections.abc import Iterator
from typing import Any

from registry_site.launch.flags import looks_like_flag
from registry_site.launch.values import is_reference
from registry_site.load.decoding import position_in
from registry_site.load.document import Document
from registry_site.records.problem import FieldPath, Finding, Problem
from registry_site.records.secrets import find_secret, is_key_flag, is_secret_name, may_hold_secret

_MESSAGE = "this holds a literal secret, which is not repeated here"
_HINT = "Write a reference such as ${HF_TOKEN} or ${API_KEY} in its place. If it was ever pushed, revoke it."
_ESCAPES = ("\\x", "\\u", "\\U", "\\\n")


def find_leaks(document: Document, values: Any) -> list[Problem]:
    text = document.text
    if not may_hold_secret(text) and not any(escape in text for escape in _ESCAPES):
        return []
    leaks = [document.place(Finding(path, "secret", _MESSAGE, _HINT)) for path in dict.fromkeys(_leaks(values, ()))]
    if not leaks and (in_a_comment := find_secret(text)):
        leaks.append(
            Problem(document.file, *position_in(text, in_a_comment.start()), "error", "secret", _MESSAGE, _HINT)
        )
    return leaks


def _leaks(value: Any, path: FieldPath) -> Iterator[FieldPath]:
    if isinstance(value, dict):
        for key, item in value.items():
            if find_secret(key) or (path[-1:] == ("env",) and is_secret_name(key) and _is_literal(item)):
                yield (*path, key)
            yield from _leaks(item, (*path, key))
    elif isinstance(value, list):
        yield from ((*path, position) for position in _keys_among(value))
        for position, item in enumerate(value):
            yield from _leaks(item, (*path, position))
    elif isinstance(value, str) and find_secret(value):
        yield path


def _keys_among(tokens: list[Any]) -> Iterator[int]:
    after_key_flag = False
    for position, token in enumerate(tokens):
        if not isinstance(token, str):
            continue
        name, _, attached = token.replace(" ", "=", 1).partition("=")
        if (is_key_flag(name) or (name.isidentifier() and name.isupper() and is_secret_name(name))) and _is_literal(
            attached
        ):
            yield position
        if looks_like_flag(token):
            after_key_flag = is_key_flag(token)
        elif after_key_flag:
            after_key_flag = False
            if _is_literal(token):
                yield position


def _is_literal(value: Any) -> bool:
    return isinstance(value, str) and bool(value) and not all(map(is_reference, value.split(",")))
