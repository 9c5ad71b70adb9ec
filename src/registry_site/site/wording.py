"""Numbers, dates and keywords as pages show them."""

import datetime
from functools import lru_cache
from urllib.parse import urlsplit

from registry_site.derive.headline import Headline
from registry_site.records.fields import Source
from registry_site.records.model import Score

_HALVES_ROUND_UP = 1e-9
"""As they do in the scripts, so that 9.95 is 10 on every page."""
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@lru_cache(maxsize=8192)
def number(value: float) -> str:
    """At most one decimal, except for small values."""
    if value < 1:
        return f"{value:.2g}"
    return f"{value:,.0f}" if value >= 1000 else f"{value + _HALVES_ROUND_UP:.1f}".removesuffix(".0")


def compact(value: float) -> str:
    """For axes and lists: 32K is 32,768 or 32,000."""
    for size, unit in ((2**20, "M"), (10**6, "M"), (2**10, "K")):
        if value >= size and not value % size and (size != 2**10 or value % 1000):
            return f"{value // size:,.0f}{unit}"
    if value < 1000:
        return f"{value:g}"
    return f"{value / 1000:,.4g}K" if value < 10_000 else f"{value / 1000:,.0f}K"


def joined(separator: str, *parts: object) -> str:
    """Those of the parts that have something to say."""
    return separator.join(str(part) for part in parts if part)


def day(date: datetime.date) -> str:
    return f"{date.day} {_MONTHS[date.month - 1]} {date.year}"


def speed(headline: Headline) -> str:
    return ("≈" if headline.approximate else "") + number(headline.decode_tps)


@lru_cache(maxsize=1024)
def short_url(url: str) -> str:
    parts = urlsplit(url)
    text = parts.netloc.removeprefix("www.") + parts.path.rstrip("/")
    return text if len(text) <= 60 else f"{text[:58]}…"


def source_name(source: Source) -> str:
    return source.title or short_url(source.url)


def score_condition(score: Score) -> str:
    mode = {"thinking": "with thinking", "no-thinking": "without thinking", None: "mode not stated"}[score.mode]
    return joined(", ", mode, score.effort and f"{score.effort} effort", score.estimated and "estimated")
