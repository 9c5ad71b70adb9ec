from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from registry_site.records.fields import (
    Amount,
    AmountOrZero,
    AnyCase,
    Count,
    Day,
    HubRepo,
    Id,
    Keyword,
    Name,
    Notes,
    Record,
    Source,
    Text,
    Url,
    YesNo,
    shaped,
)
from registry_site.records.launch import Image, Launch, RepoFile, Tag, Token
from registry_site.records.parsing import as_reason

WeightsRole = Literal["main", "base", "draft", "projector", "adapter", "tokenizer"]
Reason = Literal["not-observed", "not-published", "not-applicable"]
Digest = Annotated[
    Keyword,
    shaped(
        "(sha256:)?[0-9a-f]{12,64}",
        "bad-value",
        "a digest",
        "Copy the ID that `ollama list` shows: 12 or more hex digits.",
    ),
]

# Each is repeated elsewhere on the site: a caveat on every card, a former id as a page and a copy.
_MOST_TAGS = 50
_MOST_KINDS = 16


class OtherDevices(Record):
    id: Name = Field(description="A hardware id.")
    count: Count = 1


class RecipeHardware(Record):
    id: Name = Field(description="A hardware id.")
    count: Count = Field(1, description="All devices of this kind, over all machines.")
    nodes: Count = Field(1, description="Machines.")
    ram_gb: Amount | None = Field(None, description="System memory.")
    others: tuple[OtherDevices, ...] = Field((), max_length=_MOST_KINDS, description="Further cards of other kinds.")

    @property
    def counts(self) -> dict[str, int]:
        """How many there are of each kind of device, by its id."""
        counts = {self.id: self.count}
        for other in self.others:
            counts[other.id] = counts.get(other.id, 0) + other.count
        return counts


class Engine(Record):
    name: Keyword = Field(description="Such as llama.cpp, ollama, vllm, sglang or mlx. Any other is allowed.")
    version: Name | None = None
    commit: Name | None = None
    repo: Url | None = Field(None, description="A fork's URL.")
    backend: Keyword | None = Field(None, description="cuda, rocm, vulkan, metal, sycl, cpu or another.")
    image: Image | None = Field(None, description="Where the source names an image but no command.")


class Weights(Record):
    role: Annotated[WeightsRole, AnyCase()] = Field(
        "main",
        description="One at most is main. tokenizer includes a chat template. base is what these were made from.",
    )
    repo: HubRepo | None = None
    file: RepoFile | None = None
    revision: Name | None = Field(None, description="A commit of the repository; all its 40 or 64 hex digits pin it.")
    tag: Tag | None = Field(None, description="Their name in Ollama's library: qwen3:8b.")
    digest: Digest | None = Field(None, description="What pins a tag: the ID that `ollama list` shows, or all of it.")
    path: Token | None = Field(
        None, description="Where the launch expects a local copy (inside the container, if any)."
    )
    size_gb: Amount | None = Field(None, description="Decimal GB, as the Hub shows it.")
    offloaded_gb: AmountOrZero | None = Field(None, description="The part kept in system memory.")
    params_b: Amount | None = Field(None, description="For pruned weights: the parameters left, in billions.")
    experts: Name | None = Field(None, description="For pruned weights: the experts left, such as 192 of 384.")
    license: Name | None = Field(None, description="Where it differs from the model's.")


class Serving(Record):
    """How the model is served. A recipe gives only what its launch does not say."""

    context: Count | None = Field(None, description="Tokens per request.")
    tensor_parallel: Count | None = None
    max_concurrency: Count | None = None
    kv_dtype: Keyword | None = None
    kv_cache_tokens: Count | None = Field(None, description="What the cache holds, over all requests.")
    speculative: Keyword | None = Field(None, description="The method of speculative decoding, or none.")
    graph_mode: Keyword | None = Field(None, description="eager, piecewise, full, full_and_piecewise or another.")
    thinking: YesNo | None = Field(None, description="Whether the model thinks before it answers.")


class Capabilities(Record):
    """Absent means unknown."""

    chat: YesNo | None = None
    reasoning: YesNo | None = None
    tools: YesNo | None = None
    vision: YesNo | None = None


class Recipe(Record):
    """One way to run one model on one rig."""

    title: Name | None = Field(None, description="Absent: made from the model, quantization, engine and rig.")
    model: Name = Field(description="A model id.")
    author: Name | None = None
    date: Day | None = None
    summary: Text | None = None
    repository: Url | None = Field(None, description="The recipe's own code.")
    hardware: RecipeHardware
    engine: Engine
    quantization: Name | None = Field(None, description="As people name it: NVFP4, Q4_K_M.")
    weights: tuple[Weights, ...] = ()
    launch: Launch | None = Field(None, description="Absent where the source published only a benchmark.")
    serving: Serving = Serving()
    capabilities: Capabilities = Capabilities()
    caveats: tuple[Name, ...] = Field(
        (),
        max_length=_MOST_TAGS,
        description="Any tags. The site explains custom-kernel, pruned, patched-engine, cpu-offload and experimental.",
    )
    unknown: dict[str, Annotated[Reason, AnyCase()]] = Field(
        default_factory=dict, description="Why a field has no value, by its path: weights[1].revision."
    )
    notes: Notes | None = Field(None, description="Markdown.")
    sources: tuple[Source, ...] = ()
    former_ids: tuple[Id, ...] = Field(
        (), max_length=_MOST_TAGS, description="Earlier ids, whose addresses keep working."
    )
    withdrawn: Annotated[Text | None, AfterValidator(as_reason)] = Field(
        None, description="Why, in Markdown. The page stays, and leaves the lists. false, no and off withdraw nothing."
    )

    def weights_for(self, role: WeightsRole) -> Weights | None:
        for weights in self.weights:
            if weights.role == role:
                return weights
        return None

    @property
    def image(self) -> str | None:
        return image_of(self.launch, self.engine)


def image_of(launch: Launch | None, engine: Engine) -> str | None:
    return launch.container.image if launch and launch.container else engine.image
