"""Characters that are not what they seem, and the wording of messages that repeat a stranger's text."""

import re

from registry_site.records.secrets import redact

_CONTROL = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff"
_DIRECTION = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_ZERO_WIDTH = (
    r"\xad\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200d\u2060-\u2065\u206a-\u206f\u3164\ufe00-\ufe0f\ufeff"
    r"\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)

CONTROL = re.compile(f"[{_CONTROL}]")
INVISIBLE = re.compile(f"[{_DIRECTION}{_ZERO_WIDTH}]")
_UNPRINTABLE = re.compile(f"[{_CONTROL}{_DIRECTION}]")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def printable(text: str) -> str:
    """Text that cannot steer a terminal. Line feeds and tabs stay."""
    return _UNPRINTABLE.sub(lambda match: f"<{code_point(match[0])}>", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def quoted(value: object, limit: int = 80) -> str:
    """A value as a message may repeat it: short, on one line and without secrets."""
    text = redact(str(value)[: limit + 300])
    return f"`{one_line(text[:limit])}{'…' if len(text) > limit else ''}`"
