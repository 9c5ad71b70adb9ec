from operator import attrgetter
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from registry_site.records.fields import (
    Amount,
    AmountOrZero,
    AnyCase,
    Count,
    CountOrZero,
    Day,
    Fingerprint,
    Keyword,
    Name,
    Notes,
    Rate,
    Record,
    Source,
    Verbatim,
    YesNo,
)
from registry_site.records.problem import Invalid

MOST_POINTS = 5000
Workload = Literal["prose", "code", "reasoning", "mixed", "synthetic"]
Metric = Literal["decode_tps", "decode_tps_total", "output_tps_total", "prefill_tps", "prefill_tps_total", "ttft_ms"]
METRICS: tuple[Metric, ...] = get_args(Metric)
METRIC_NAMES: dict[Metric, str] = {
    "decode_tps": "Decode, one stream",
    "decode_tps_total": "Decode, all streams",
    "output_tps_total": "Output, all streams",
    "prefill_tps": "Prefill, one stream",
    "prefill_tps_total": "Prefill, all streams",
    "ttft_ms": "First token",
}

_metrics_of = attrgetter(*METRICS)


class Point(Record):
    """The speeds under one condition. No metric is derived from another."""

    concurrency: Count | None = Field(None, description="Requests at once. Absent is unknown, not 1.")
    prompt_tokens: CountOrZero | None = None
    depth: CountOrZero | None = Field(None, description="Context already in the cache.")
    output_tokens: CountOrZero | None = None
    decode_tps: Rate | None = Field(None, description="One stream: tokens after the first ÷ time from first to last.")
    decode_tps_total: Rate | None = Field(
        None, description="All streams: those tokens ÷ earliest first to latest last."
    )
    output_tps_total: Rate | None = Field(None, description="All streams: output tokens ÷ the run, prefill included.")
    prefill_tps: Rate | None = Field(None, description="One stream: uncached prompt tokens ÷ time to the first token.")
    prefill_tps_total: Rate | None = Field(None, description="All streams: likewise.")
    ttft_ms: Amount | None = Field(None, description="Time to the first token.")
    failed: CountOrZero | None = Field(None, description="Requests that failed.")
    approximate: YesNo = Field(False, description="The figures are rough.")
    samples: dict[Metric, tuple[AmountOrZero, ...]] = Field(default_factory=dict, description="Each metric's repeats.")
    stddev: dict[Metric, AmountOrZero] = Field(default_factory=dict, description="Each metric's spread.")

    @model_validator(mode="after")
    def _has_a_metric(self) -> Self:
        if not any(_metrics_of(self)):
            raise Invalid("no-metric", "the point has no metric", f"Give at least one of {', '.join(METRICS)}.")
        return self

    @property
    def context(self) -> int | None:
        if self.prompt_tokens is None and self.depth is None:
            return None
        return (self.prompt_tokens or 0) + (self.depth or 0)


class FunctionalChecks(Record):
    """Tests of the replies, passed or failed. Absent means not tried."""

    chat: YesNo | None = None
    reasoning: YesNo | None = None
    tools: YesNo | None = None
    recall: YesNo | None = None


class Measurement(Record):
    """One run of one tool. Its folder names the recipe."""

    source: Source | None = Field(None, description="Where it was published. Give this or the author, or both.")
    author: Name | None = Field(None, description="Who measured it.")
    date: Day | None = None
    tool: Name | None = None
    command: tuple[Verbatim, ...] = Field((), description="The benchmark's command, one token an item.")
    workload: Annotated[Workload, AnyCase()] | None = None
    speculative: Keyword | None = Field(None, description="The method or none, where the run states it.")
    power_cap_w: Amount | None = None
    prefix_cache: YesNo | None = None
    repeats: Count | None = None
    statistic: Annotated[Literal["median", "mean", "single"], AnyCase()] | None = None
    fingerprint: Fingerprint | None = Field(None, description="The recipe's, when it was measured.")
    served_model: Name | None = Field(None, description="What the server called its model, in an unbound run.")
    checks: FunctionalChecks = FunctionalChecks()
    notes: Notes | None = None
    points: tuple[Point, ...] = Field(min_length=1, max_length=MOST_POINTS)

    @model_validator(mode="after")
    def _has_an_origin(self) -> Self:
        if not (self.source or self.author):
            hint = "Add `source:` with the URL where it was published, or `author:` with who measured it."
            raise Invalid("no-origin", "the measurement has neither a source nor an author", hint)
        return self
