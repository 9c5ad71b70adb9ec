"""What the API publishes. Within v1, fields and the values of enumerations are only ever added."""

import datetime
from typing import Literal

from pydantic import Field

from registry_site.derive.caveats import Caveat
from registry_site.derive.evidence import Kind, Speculation, State
from registry_site.derive.headline import Headline
from registry_site.derive.intelligence import Capability
from registry_site.derive.memory import Memory
from registry_site.derive.platforms import Restriction
from registry_site.derive.related import Related
from registry_site.derive.status import Check, Status
from registry_site.derive.weights import TokenCost
from registry_site.launch.start import Start, Step, System
from registry_site.records.fields import Published, Source
from registry_site.records.hardware import Hardware
from registry_site.records.launch import Container, Requirement
from registry_site.records.measurement import FunctionalChecks, Metric, Workload
from registry_site.records.model import Download, Model, Score
from registry_site.records.recipe import Capabilities, Engine, Reason, RecipeHardware, Serving, Weights

API_VERSION = 1
MOST_SCORES_A_RECIPE = 20

DownloadState = Literal["confirmed", "gone", "unconfirmed"]


class PublishedPoint(Published):
    """The speeds under one condition, in tokens a second. A metric without `_total` is one stream's."""

    concurrency: int | None
    prompt_tokens: int | None
    depth: int | None
    context: int | None = Field(description="prompt_tokens + depth.")
    output_tokens: int | None
    decode_tps: float | None
    decode_tps_total: float | None
    output_tps_total: float | None = Field(description="Includes the time of prefill.")
    prefill_tps: float | None
    prefill_tps_total: float | None
    ttft_ms: float | None
    failed: int | None
    approximate: bool
    samples: dict[Metric, tuple[float, ...]]
    stddev: dict[Metric, float]
    suspect: str | None = Field(description="Why the point cannot be trusted.")


class PublishedMeasurement(Published):
    """One run of one tool."""

    name: str
    state: State = Field(description="Whether its fingerprint is the recipe's, another, or absent.")
    kind: Kind
    speculation: Speculation
    source: Source | None
    author: str | None
    date: datetime.date | None
    tool: str | None
    command: tuple[str, ...]
    workload: Workload | None
    speculative: str | None = Field(description="As the run states it.")
    power_cap_w: float | None
    prefix_cache: bool | None
    repeats: int | None
    statistic: Literal["median", "mean", "single"] | None
    fingerprint: str | None
    served_model: str | None
    checks: FunctionalChecks
    notes: str | None
    points: tuple[PublishedPoint, ...]


class ExplainedFlag(Published):
    """One of the engine's arguments. A positional has no name."""

    name: str | None = Field(description="One name for all spellings of the flag.")
    typed: str | None
    values: tuple[str, ...]
    meaning: str | None


class PublishedLaunch(Published):
    """The launch as observed. In a token, ${NAME} is the reader's variable, $${ is a literal ${, and a leading ~/
    is their home."""

    container: Container | None
    env: dict[str, str]
    command: tuple[str, ...]
    args: tuple[str, ...]
    partial: bool
    requires: tuple[Requirement, ...]
    argv: tuple[str, ...] = Field(description="The whole command, `docker run` included.")
    shell: str = Field(description="Text that bash turns into argv.")
    flags: tuple[ExplainedFlag, ...]
    port: str | None = Field(description="Where the engine listens, inside its container if it has one.")
    defaults: tuple[str, ...] = Field(description="Tokens of argv that the record does not give.")


class Run(Published):
    """The launch of a validated recipe, with its weights pinned, listening on 127.0.0.1."""

    shell: str
    steps: tuple[Step, ...]
    variables: tuple[str, ...] = Field(description="What the reader's environment must hold.")


class RepositoryReport(Published):
    checked: datetime.date
    state: Literal["public", "not-visible"]
    moved_to: str | None
    stars: int | None
    pushed: datetime.date | None
    archived: bool


class WeightsReport(Published):
    repo: str
    revision: str | None
    checked: datetime.date
    state: Literal["public", "gated", "disabled", "not-visible"]
    renamed_to: str | None
    license: str | None
    revision_exists: bool | None
    size_gb: float | None


class ImageReport(Published):
    checked: datetime.date
    state: Literal["present", "gone", "not-visible"]


class UpstreamReport(Published):
    """What GitHub, the Hub and the image's registry last answered."""

    repository: RepositoryReport | None
    weights: tuple[WeightsReport, ...]
    image: ImageReport | None


class Precedent(Published):
    """The memory with which a recipe ran, over all the devices that it used."""

    devices: int
    memory_gib: float
    usable_gib: float
    ram_gb: float | None
    shared: bool = Field(description="The devices' memory was also the system's.")


class Needs(Published):
    """All that fit depends on. `memory_gib` is weights and cache without overhead, null where it cannot be known."""

    restrictions: tuple[Restriction, ...]
    memory_gib: float | None
    cache_known: bool
    offloaded_gib: float
    weights_gib: float | None = Field(None, description="One copy of all that is loaded, offloaded or not.")
    devices: int | None = Field(None, description="How many the launch is written for. Null: as many as it takes.")
    in_step: int = Field(1, description="How many are tensor-parallel.")
    named_devices: int = Field(0, description="How many there must be, for those that it names by number.")
    mixes_cards: bool = Field(False, description="Its engine can use unlike cards together.")
    memory_share: float | None = Field(None, description="The most that it takes of each device's memory.")
    spills: bool = Field(False, description="It leaves to its engine how much goes to system memory.")
    adaptable: bool = Field(False, description="Its context can be changed.")
    work: TokenCost | None = None
    ran_on: Precedent | None = None


class WeightsName(Published):
    """The main weights that steps fetch."""

    repo: str | None
    file: str | None
    tag: str | None


class RecipeOption(Published):
    """What a recipe's steps offer a rig with the same chip."""

    weights: WeightsName
    main_gb: float | None = Field(None, description="The size of those weights.")
    systems: tuple[System, ...]
    tools: bool
    vision: bool
    pickable: bool = Field(
        description="Its steps are ready, today's engine takes them, and nothing casts doubt on them."
    )


class RecipeRow(Published):
    """A recipe, as lists show it."""

    id: str
    title: str
    status: Status
    reproduced: bool
    fingerprint: str
    summary: str | None
    author: str | None
    date: datetime.date | None
    updated: datetime.date | None = Field(description="The latest date of the recipe and its measurements.")
    model: str
    model_name: str
    family: str | None
    hardware: RecipeHardware
    rig: str = Field(description="The hardware in words: 2× RTX 3090.")
    engine: Engine
    quantization: str | None
    serving: Serving = Field(description="Read from the launch, or from the record where the launch does not say.")
    capabilities: Capabilities
    caveats: tuple[Caveat, ...] = Field(description="What to beware of in its steps, not in the observed command.")
    headline: Headline | None
    intelligence: Score | None = Field(description="The model's score on the index that lists compare.")
    memory: Memory | None
    needs: Needs
    has_launch: bool
    ready: bool = Field(
        False, description="Its steps are complete, ask only for what serving needs, and fetch nothing that is gone."
    )
    download_gb: float | None = Field(None, description="All that its steps fetch, images aside. Null if not known.")
    option: RecipeOption | None = Field(
        None, description="Null where it has no steps, or they fetch what is gone or differ from what was measured."
    )
    measurement_count: int
    former_ids: tuple[str, ...]


class PublishedRecipe(RecipeRow):
    """The whole record, and all that is derived from it."""

    repository: str | None
    weights: tuple[Weights, ...]
    launch: PublishedLaunch | None
    run: Run | None
    start: Start | None = Field(None, description="Null where too little is known to write a command.")
    checks: tuple[Check, ...]
    measurements: tuple[PublishedMeasurement, ...]
    decode_ceiling_tps: float | None = Field(description="What memory bandwidth allows one stream.")
    scores: tuple[Score, ...] = Field(
        description=f"Up to {MOST_SCORES_A_RECIPE} of the model's, unless the weights are pruned."
    )
    upstream: UpstreamReport = Field(description="What the Hub, GitHub and the image's registry last answered.")
    unknown: dict[str, Reason]
    notes: str | None
    sources: tuple[Source, ...]
    withdrawn: str | None
    related: tuple[Related, ...] = ()
    omitted: tuple[str, ...] = Field(
        (), description="The fields that a former id's copy leaves empty for their size. The file of `id` has them."
    )

    @property
    def main_digest(self) -> str | None:
        return next((weights.digest for weights in self.weights if weights.role == "main"), None)


class HardwareRow(Hardware):
    """A device."""

    id: str
    usable_gib: float = Field(description="The memory that fit is judged by.")
    recipe_count: int


class PublishedHardware(HardwareRow):
    """A device, and the recipes for it."""

    recipes: tuple[RecipeRow, ...]


class PublishedDownload(Download):
    """Once its host has answered, `file`, `size_gb` and `draft_head` are the host's, and a `projector` that is not
    there is left out."""

    state: DownloadState = Field("unconfirmed", description="What its host last answered.")
    gated: bool = Field(False, description="The Hub gives it only to a token whose owner has accepted its terms.")
    doubt: str | None = Field(None, description="Why it may not be what it says. Such a download is never suggested.")


class ModelRow(Model):
    """A model."""

    id: str
    downloads: tuple[PublishedDownload, ...] = ()
    capability: Capability | None = Field(None, description="What ranks it. Null where it has no usable score.")
    recipe_count: int


class PublishedModel(ModelRow):
    """A model, and the recipes for it."""

    recipes: tuple[RecipeRow, ...]


class RecipeList(Published):
    """Every recipe that is not withdrawn, best headline first."""

    recipes: tuple[RecipeRow, ...]


class HardwareList(Published):
    """Every device."""

    hardware: tuple[HardwareRow, ...]


class ModelList(Published):
    """Every model."""

    models: tuple[ModelRow, ...]


class Counts(Published):
    recipes: int
    hardware: int
    models: int
    measurements: int


class Index(Published):
    """Where a client starts."""

    api_version: int
    title: str
    counts: Counts
    links: dict[str, str] = Field(description="Relative to this file.")
    checked: datetime.date | None = Field(None, description="The median day of the Hub's answers. Null with none.")
