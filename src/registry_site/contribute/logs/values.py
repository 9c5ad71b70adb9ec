"""A log's values as the types that a reader expects. What is absent or of another type is None, or empty."""

import datetime
import math
import re
from collections.abc import Callable
from typing import Any

from registry_site.records import parsing
from registry_site.records.fields import MOST_NAME_CHARACTERS
from registry_site.records.problem import Invalid, Refusal
from registry_site.records.secrets import redact
from registry_site.records.text import one_line

_LONGEST = 300
_DECIMAL_COMMA = re.compile(r"\d+,(?:\d\d?|\d{4,})")
# Between the two stands ±, or whatever a wrong encoding has made of it.
_MEAN_AND_SPREAD = re.compile(r"(\d[\d.,]*(?:e[-+]?\d+)?)(?: *(?:\+/?-|[^ -~]{1,6}|\?+) *(\d[\d.,]*))?(?: +[^\d ].*)?")
_DAY = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)")
_ADDRESS = re.compile(r"\w+://\S+|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|[\w.-]+:\d{4,5}\b")
_FOLDERS = re.compile(r"(?:^|(?<=[\s=]))(?:[A-Za-z]:|~|\.\.?)?[/\\].*[/\\](?=[^/\\])")


def number(value: object) -> float | None:
    if isinstance(value, str):
        return _parsed(parsing.number, value.replace(",", ".") if _DECIMAL_COMMA.fullmatch(value) else value)
    return value if isinstance(value, float) and math.isfinite(value) else None


def count(value: object) -> int | None:
    found = _parsed(parsing.whole_number, value) if isinstance(value, str) else number(value)
    return round(found) if found is not None and found >= 0 else None


def milliseconds(seconds: object) -> float | None:
    return (found := number(seconds)) and found * 1000


def mean_and_spread(cell: str | None) -> tuple[float | None, float | None]:
    match = _MEAN_AND_SPREAD.fullmatch(cell or "")
    return (number(match[1]), number(match[2])) if match else (None, None)


def numbers(value: object) -> list[float]:
    return [found for item in value if (found := number(item)) is not None] if isinstance(value, list) else []


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text(value: object) -> str:
    if isinstance(value, bool | float):
        return f"{value:.15g}"
    return value.strip()[:2000] if isinstance(value, str) else ""


def day(value: object) -> datetime.date | None:
    try:
        return datetime.date(*map(int, match.groups())) if (match := _DAY.match(text(value))) else None
    except ValueError:
        return None


def shareable(words: str) -> str:
    """Removes secrets, addresses and folders from a log's words, so that a label or record may repeat them."""
    words = _FOLDERS.sub("", _ADDRESS.sub("[address]", redact(words)[:_LONGEST]))
    return one_line(words).replace("`", "'")


def shareable_name(name: str) -> str | None:
    return shareable(name)[:MOST_NAME_CHARACTERS].strip() or None


def _parsed(parse: Callable[[object], object], written: str) -> float | None:
    try:
        found = parse(written) if len(written) <= _LONGEST else None
    except Invalid as fault:
        if fault.code == "ambiguous-number":
            raise Refusal(f"In the log, {fault.message}. {fault.hint}") from None
        return None
    return found if isinstance(found, int | float) else None
