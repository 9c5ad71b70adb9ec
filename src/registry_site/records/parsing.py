"""From text as people type it to numbers, dates and addresses. What is ambiguous is refused, never guessed."""

import datetime
import math
import re
from urllib.parse import urlsplit

from registry_site.records.problem import Invalid
from registry_site.records.text import INVISIBLE, quoted

_DECIMAL = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:[Tt ]+\d\d?:\d\d[\d:.]* ?(?:[Zz]|UTC|[-+][\d:]+)?)?")
_NAMED_MONTH = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y")
_ANSWERS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def number(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.strip()
    if "." in text and _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    if _DECIMAL.fullmatch(text) and math.isfinite(parsed := float(text)):
        return parsed
    if re.fullmatch(r"[\d.]+,[\d,]+", text):
        hint = "Write decimals with a point and thousands with nothing: 23.5, 5212."
        raise Invalid("ambiguous-number", f"the comma in the number {quoted(value)} is ambiguous", hint)
    raise Invalid("not-a-number", f"{quoted(value)} is not a number", "Write digits alone, without a unit: 23.5.")


def whole_number(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.strip()
    if "," in text and _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        hint = "Write a whole number with digits alone: 32000."
        raise Invalid("ambiguous-number", f"the point in the number {quoted(value)} is ambiguous", hint)
    if _DECIMAL.fullmatch(text) and (parsed := float(text)).is_integer():
        return int(parsed)
    hint = "Write it out in digits, without a unit or a k: 32768."
    raise Invalid("not-a-number", f"{quoted(value)} is not a whole number", hint)


def yes_or_no(value: object) -> object:
    if not isinstance(value, str):
        return value
    if (answer := _ANSWERS.get(value.strip().lower())) is None:
        hint = "Write true or false, or leave it out if it is not known."
        raise Invalid("not-true-or-false", f"{quoted(value)} is neither true nor false", hint)
    return answer


def day(value: object) -> object:
    if not isinstance(value, str):
        return value
    text, hint = value.strip(), "Write it as YYYY-MM-DD: 2026-09-04."
    if match := _YEAR_FIRST.fullmatch(text):
        try:
            return datetime.date(int(match[1]), int(match[3]), int(match[4]))
        except ValueError:
            raise Invalid("bad-date", f"the date {quoted(value)} is not in the calendar", hint) from None
    words = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|[,.-]", " ", text[:60]).replace("Sept ", "Sep ").split()
    for form in _NAMED_MONTH:
        try:
            return datetime.datetime.strptime(" ".join(words), form).date()
        except ValueError:
            continue
    if re.fullmatch(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}", text):
        raise Invalid("ambiguous-date", f"the date {quoted(value)} is ambiguous: day first, or month first?", hint)
    raise Invalid("bad-date", f"{quoted(value)} is not a date", hint)


def web_address(value: str) -> str:
    text, hint = value.strip(), "Give the whole address, starting with https:// or http://."
    try:
        parts = urlsplit(text)
        well_formed = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        parts, well_formed = urlsplit(""), False
    if "@" in parts.netloc:
        raise Invalid("bad-url", "the URL has a user name, which hides its real host", "Remove all up to the @.")
    if not well_formed or re.search(r"[\s\\]", text) or INVISIBLE.search(text):
        raise Invalid("bad-url", f"{quoted(value)} is not an http(s) URL", hint)
    return text
