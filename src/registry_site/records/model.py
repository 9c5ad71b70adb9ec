from typing import Annotated, Literal

from pydantic import Field

from registry_site.records.fields import (
    Amount,
    AmountOrZero,
    AnyCase,
    Count,
    CountOrZero,
    Day,
    HubRepo,
    Keyword,
    Mode,
    Name,
    Notes,
    Record,
    Source,
    YesNo,
)


class Attention(Record):
    """What the size of the KV cache follows from."""

    kind: Annotated[Literal["full", "sliding-window", "hybrid-linear", "mla", "other"], AnyCase()] | None = None
    layers: Count | None = None
    full_layers: CountOrZero | None = Field(None, description="Layers that attend to the whole context.")
    window_layers: CountOrZero | None = Field(None, description="Layers that attend to a window.")
    window: Count | None = Field(None, description="The window, in tokens.")
    kv_heads: Count | None = None
    head_dim: Count | None = None
    full_kv_heads: Count | None = Field(None, description="For full layers that differ from the windowed ones.")
    full_head_dim: Count | None = Field(None, description="For full layers that differ from the windowed ones.")
    latent_dim: Count | None = Field(None, description="The values that MLA caches per token and layer.")


class Score(Record):
    """An independent measure of how capable the original model is."""

    index: Name = Field(description="The index and its version. Only scores of one index are compared.")
    value: AmountOrZero
    mode: Mode | None = None
    effort: Keyword | None = Field(None, description="The reasoning effort that was scored.")
    estimated: YesNo = Field(False, description="The publisher estimated it and did not measure it.")
    date: Day | None = None
    source: Source


class Model(Record):
    """The original model, before quantising or pruning."""

    name: Name
    family: Name | None = None
    repo: HubRepo | None = None
    params_b: Amount | None = Field(None, description="All parameters, in billions.")
    active_params_b: Amount | None = Field(
        None, description="Those used for each token. A dense model repeats params_b."
    )
    max_context: Count | None = None
    license: Name | None = None
    attention: Attention | None = None
    scores: tuple[Score, ...] = ()
    notes: Notes | None = None
    sources: tuple[Source, ...] = ()
