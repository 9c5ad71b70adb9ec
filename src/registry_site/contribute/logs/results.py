"""The results that a reader returns for a log."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from registry_site.contribute.logs.values import shareable, text
from registry_site.records.measurement import Metric, Workload

UNNAMED_SPECULATION = "draft"
_METHOD = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,19}")
_SHORT_PROMPT = 100


@dataclass(frozen=True)
class Setup:
    """What the results of one run share. Results of different setups never meet in one measurement."""

    tool: str
    models: tuple[str, ...] = ()
    """The names that the log gives the model, the most telling first."""
    settings: tuple[tuple[str, str], ...] = ()
    """Whatever else tells configurations apart. It appears in labels, never in a record."""
    identity: str = ""
    """Keeps results apart that may be of different models or machines, though nothing above says so."""
    uses_server: bool = True
    statistic: Literal["median", "mean", "single"] | None = None
    workload: Workload | None = None
    speculative: str | None = None
    prefix_cache: bool | None = None
    params_b: float | None = None
    """As the tool counted them."""


class Figure(NamedTuple):
    value: float | None
    stddev: float | None = None
    samples: Sequence[float] = ()


@dataclass(frozen=True)
class Result:
    """One row or test. Without a figure above zero it makes no point, and its remarks say why."""

    setup: Setup
    offset: int
    """Where it stands in the log."""
    block: int
    """Equal for results that were printed together, as in one table."""
    figures: Mapping[Metric, Figure] = field(default_factory=dict)
    concurrency: int | None = None
    prompt_tokens: int | None = None
    depth: int | None = None
    output_tokens: int | None = None
    failed: int | None = None
    approximate: bool = False
    repeats: int | None = None
    date: datetime.date | None = None
    remarks: Sequence[str] = ()
    """Sentences for the measurement's notes. The log's own words pass through `shareable` first."""


def over_all_streams(concurrency: int | None, decode: Figure, prefill: Figure | None = None) -> dict[Metric, Figure]:
    """Files rates that were summed over the streams. They count as one stream's only if there was just one."""
    if concurrency == 1:
        return {"decode_tps": decode, "prefill_tps": prefill or Figure(None)}
    return {"decode_tps_total": decode, "prefill_tps_total": prefill or Figure(None)}


def method_named(name: object) -> str:
    """Returns the speculative method that a log names."""
    return name.lower() if isinstance(name, str) and _METHOD.fullmatch(name) else UNNAMED_SPECULATION


def settings_remark(fields: Mapping[str, object], allowed: Iterable[str]) -> list[str]:
    stated = [shareable(f"{name} {value}")[:80] for name in allowed if (value := text(fields.get(name)))]
    return [f"Settings: `{', '.join(stated)}`."] if stated else []


@dataclass(frozen=True)
class TimedReply:
    """`prompt` counts the tokens that were worked on, and `cached` those before them."""

    prompt: int | None = None
    cached: int | None = None
    output: int | None = None
    prefill: float | None = None
    decode: float | None = None
    ttft_ms: float | None = None
    was_alone: bool = True

    def result(self, setup: Setup, offset: int, *remarks: str) -> Result:
        # Engines time a lone token at next to nothing, and print a rate of up to a million.
        decode = None if self.output in (0, 1) else self.decode
        if self.prefill and self.prompt is not None and self.prompt < _SHORT_PROMPT:
            remarks += (f"With a prompt under {_SHORT_PROMPT} tokens, the prefill rate is mostly overhead.",)
        if not self.was_alone:
            remarks += ("Where concurrency is not given, the server was also working on other requests.",)
        return Result(
            setup,
            offset,
            0,
            {"decode_tps": Figure(decode), "prefill_tps": Figure(self.prefill), "ttft_ms": Figure(self.ttft_ms)},
            concurrency=1 if self.was_alone else None,
            prompt_tokens=self.prompt,
            depth=self.cached,
            output_tokens=self.output,
            remarks=remarks,
        )
