"""Whether a recipe should fit a rig that it was not run on, and how fast it might be there."""

from dataclasses import dataclass

from registry_site.derive.memory import OVERHEAD_GIB_A_DEVICE, Memory, usable_gib
from registry_site.derive.platforms import Restriction, barrier, restrictions_of
from registry_site.derive.weights import active_share, read_per_token_gb
from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.records.recipe import Recipe

DENSE_SHARE_OF_CEILING = (0.45, 0.85)
SPARSE_SHARE_OF_CEILING = (0.12, 0.62)
_SPARSE_BELOW = 0.8
TENSOR_PARALLEL_ENGINES = ("vllm", "sglang")


@dataclass(frozen=True)
class Needs:
    """All that fit depends on. `memory_gib` is weights and cache without overhead, null where it cannot be known."""

    restrictions: tuple[Restriction, ...]
    memory_gib: float | None
    cache_known: bool
    offloaded_gib: float
    read_per_token_gb: float | None
    sparse: bool
    tensor_parallel: bool


@dataclass(frozen=True)
class SpeedRange:
    """An estimate of one stream's decode speed without speculation, in tokens a second."""

    low: float
    high: float


@dataclass(frozen=True)
class Fit:
    fits: bool
    reason: str
    devices: int | None = None
    speed: SpeedRange | None = None


def needs_of(recipe: Recipe, model: Model, hardware: Hardware, memory: Memory | None) -> Needs:
    known = memory if memory and memory.basis != "contradicted" else None
    offloads = (memory and memory.offloaded_gib) or "cpu-offload" in map(str.lower, recipe.caveats)
    read_gb = read_per_token_gb(recipe, model)
    return Needs(
        restrictions=restrictions_of(recipe, hardware),
        memory_gib=round(known.weights_gib + (known.kv_gib or 0), 2) if known else None,
        cache_known=bool(known and known.kv_gib is not None),
        offloaded_gib=known.offloaded_gib if known else 0,
        read_per_token_gb=float(f"{read_gb:.4g}") if read_gb and not offloads else None,
        sparse=(active_share(recipe, model) or 1) < _SPARSE_BELOW,
        tensor_parallel=recipe.engine.name in TENSOR_PARALLEL_ENGINES,
    )


def fit_on(needs: Needs, hardware: Hardware, count: int) -> Fit:
    if reason := barrier(needs.restrictions, hardware):
        return Fit(False, reason)
    if needs.memory_gib is None:
        return Fit(False, "the memory that it needs is not known")
    # Where memory is shared, there is nowhere else to offload to.
    wanted = needs.memory_gib + (0 if hardware.kind == "discrete" else needs.offloaded_gib)
    usable, devices = usable_gib(hardware), 1
    while (total := wanted + OVERHEAD_GIB_A_DEVICE * devices) > usable * devices:
        # Attention heads are divided among tensor-parallel devices, which in practice means a power of two.
        more = devices * 2 if needs.tensor_parallel else devices + 1
        if more > count:
            return Fit(False, _shortfall(total, hardware, devices, count))
        devices = more
    return Fit(True, _room(needs, total, hardware, devices, count), devices, speed_range(needs, hardware, devices))


def speed_range(needs: Needs, hardware: Hardware, devices: int) -> SpeedRange | None:
    """Several devices may add nothing, so they raise only the upper end, and only where they work in step."""
    if not needs.read_per_token_gb or not hardware.bandwidth_gb_s:
        return None
    ceiling = hardware.bandwidth_gb_s / needs.read_per_token_gb
    low, high = SPARSE_SHARE_OF_CEILING if needs.sparse else DENSE_SHARE_OF_CEILING
    return SpeedRange(_rough(ceiling * low), _rough(ceiling * high * (devices if needs.tensor_parallel else 1)))


def _rough(value: float) -> float:
    return float(f"{value:.2g}")


def _shortfall(total: float, hardware: Hardware, devices: int, count: int) -> str:
    reason = f"needs about {total:,.1f} GiB, and {usable_gib(hardware) * devices:,.1f} are usable"
    if devices < count:
        return f"{reason} on the {devices} devices that can work in step"
    if hardware.vendor == "apple" and total <= hardware.memory_gb * devices:
        return f"{reason} by default (sysctl iogpu.wired_limit_mb raises that)"
    return reason


def _room(needs: Needs, total: float, hardware: Hardware, devices: int, count: int) -> str:
    reason = f"about {total:,.1f} of {usable_gib(hardware) * devices:,.1f} GiB"
    if count > 1:
        reason += f", on {devices} of the {count}"
    if not needs.cache_known:
        reason += ", plus a cache of unknown size"
    if needs.offloaded_gib and hardware.kind == "discrete":
        reason += f", plus {needs.offloaded_gib:,.0f} GiB of system memory"
    return reason
