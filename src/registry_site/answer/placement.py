"""How a runnable is placed on a rig: its context, its devices, and what stays in system memory."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from registry_site.answer.fit import barrier, usage_on
from registry_site.answer.runnables import Runnable
from registry_site.derive.constants import CONSTANTS
from registry_site.derive.rig import Devices, Rig
from registry_site.derive.start.installing import raised_limit
from registry_site.derive.throughput import gains_from_drafts
from registry_site.launch.tuning import Choice
from registry_site.records.hardware import Hardware

PROCESSOR = "processor"
"""The id of what runs a model where a rig's GPU is left unused."""


class Placement(NamedTuple):
    """`rig` is the part of the reader's that is used."""

    runnable: Runnable
    rig: Rig
    context: int | None
    devices: int
    used_gib: float
    offloaded_gib: float = 0
    tensor_parallel: int = 1
    as_written: bool = False
    small_cache: bool = False
    squeezed: bool = False
    """It fits only because its author made it fit, and so leaves nothing to a desktop."""

    def on(self, rig: Rig) -> "Placement":
        """On another rig with the same memory."""
        return Placement(self.runnable, rig, *self[2:])

    @property
    def raises_limit(self) -> bool:
        return self.rig.shares_memory and self.used_gib / self.devices > self.rig.default_limit_gib

    @property
    def in_system_memory_gib(self) -> float:
        return self.used_gib if self.rig.id == PROCESSOR else self.offloaded_gib

    @property
    def context_is_estimated(self) -> bool:
        """Its engine cannot be told a context, so this is only what we expect to fit."""
        return not self.runnable.footprint.sets_context and self.context != self.runnable.context

    @property
    def caveats(self) -> tuple[str, ...]:
        offloads = ("cpu-offload",) if self.in_system_memory_gib else ()
        return tuple(dict.fromkeys((*self.runnable.caveats, *offloads)))


def usable_parts(rig: Rig) -> list[Rig]:
    """The rig, some of its cards, and its processor alone where that could have more memory than its GPU."""
    device = rig.device
    if rig.shares_memory and (device.kind == "cpu" or device.vendor in ("apple", "nvidia")):
        return rig.subsets
    gb_s = device.bandwidth_gb_s if rig.shares_memory else CONSTANTS.system_bandwidth_gb_s
    alone = Hardware(name=PROCESSOR, vendor="generic", kind="cpu", memory_gb=rig.system_gb, bandwidth_gb_s=gb_s)
    return [*rig.subsets, rig.with_only([Devices(PROCESSOR, alone)])]


def can_run(runnable: Runnable, rig: Rig) -> bool:
    """Whatever its memory. A recipe stays on the chips that it ran on."""
    if rig.system not in runnable.systems:
        return False
    if rig.id == PROCESSOR:
        return runnable.runs_without_gpu
    if runnable.recipe:
        own = dict(rig.chips)
        return len(own) == len(runnable.chips) and all(own.get(chip, 0) >= count for chip, count in runnable.chips)
    if runnable.speculative and not all(gains_from_drafts(part.device) for part in rig.parts):
        return False
    return (runnable.mixes_cards or len(rig.parts) == 1) and not barrier(runnable.restrictions, rig)


def placements(
    runnable: Runnable, rig: Rig, asked_context: int | None, good_context: int, may_offload: bool
) -> Iterator[Placement]:
    """Each that could be the best. A context that is asked for is the least that will do."""
    longest = runnable.footprint.longest or max(asked_context or 0, good_context)
    least = max(asked_context or 0, min(CONSTANTS.least_context, longest))
    aim = max(least, min(good_context, longest))
    written = _as_written(runnable, rig)
    if written and (written.context or 0) >= (asked_context or 0):
        yield written
    if runnable.adaptable and least <= longest and (written is None or (written.context or 0) < aim):
        yield from _fitted(runnable, rig, least, aim, may_offload)


def _as_written(runnable: Runnable, rig: Rig) -> Placement | None:
    needs, context = runnable.needs, runnable.context
    if not (needs and (usage := usage_on(needs, rig)) and usage.fits):
        return None
    placed = Placement(runnable, rig, context, usage.devices, usage.wanted_gib, usage.offloaded_gib, needs.in_step)
    return placed._replace(as_written=True, squeezed=usage.by_precedent)


def _fitted(runnable: Runnable, rig: Rig, least: int, aim: int, may_offload: bool) -> Iterator[Placement]:
    """The aim on the devices, if need be with a smaller cache. Failing that, both a shorter context and offload."""
    c, footprint = CONSTANTS, runnable.footprint
    can_shrink = footprint.small_cache_share < 1
    for devices, tensor_parallel in _splits(runnable, rig):
        memory, usable = rig.sizes[devices - 1]
        usable = min(usable, memory * (footprint.memory_share or 1))
        fixed = footprint.fixed_gib + c.overhead_gib_a_device * devices
        a_token = footprint.gib_a_token * max(1, tensor_parallel / (footprint.cache_parts or tensor_parallel))
        if fixed + a_token * aim <= usable:
            break

    def placed(context: int, small_cache: bool, limit: float) -> Placement:
        wanted = fixed + a_token * context * (footprint.small_cache_share if small_cache else 1)
        as_written = bool(runnable.recipe) and not footprint.sets_context
        excess = max(0, wanted - limit)
        return Placement(
            runnable, rig, context, devices, wanted - excess, excess, tensor_parallel, as_written, small_cache
        )

    def holds(context: int, share: float, limit: float) -> bool:
        return fixed + a_token * context * share <= limit

    for limit in dict.fromkeys((min(usable, rig.default_limit_gib * devices), usable)):
        if holds(aim, 1, limit):
            most = min(footprint.longest or 0, max(runnable.context or c.contexts[-1], aim))
            longer = [
                size for size in c.contexts if size <= most and holds(size, 1, limit - c.room_beside_a_long_context_gib)
            ]
            yield placed(max([aim, *longer]), False, limit)
            return
        sizes = [
            size
            for size in (least, *c.contexts, aim)
            if least <= size <= aim and holds(size, footprint.small_cache_share, limit)
        ]
        if sizes:
            yield placed(max(sizes), can_shrink, limit)
        if aim in sizes:
            return
    most_offloaded = min(footprint.movable_gib, rig.spare_ram_gib) if may_offload else 0
    for context in sorted({least, aim, *(size for size in c.contexts if least < size < aim)}, reverse=True):
        if 0 < (offloading := placed(context, can_shrink, usable)).offloaded_gib <= most_offloaded:
            yield offloading
            return


def _splits(runnable: Runnable, rig: Rig) -> Iterator[tuple[int, int]]:
    """The numbers of devices to try, each with how many are tensor-parallel. A recipe keeps its own, and an engine
    that splits by itself takes all. Another is tensor-parallel where that divides the cache, and else a pipeline."""
    parts = runnable.footprint.cache_parts
    if runnable.needs:
        ran_on = sum(count for _, count in runnable.chips)
        devices = min(runnable.needs.devices or ran_on, len(rig.sizes))
        yield devices, devices if parts and runnable.needs.devices is None else runnable.needs.in_step
    elif not parts:
        yield rig.reach, 1
    else:
        sizes = (size for size in (1, *CONSTANTS.tensor_parallel_sizes) if not (parts % size and size % parts))
        dividing = [size for size in sizes if size <= rig.reach]
        yield from ((devices, devices) for devices in dividing)
        yield from ((devices, 1) for devices in range(dividing[-1] + 1, rig.reach + 1))


def tuning_of(placement: Placement, whole: Rig) -> dict[Choice, str]:
    """All in which one runnable's steps differ from one rig to the next, but for what they install."""
    rig, devices = placement.rig, placement.devices
    is_some_cards = rig.id != PROCESSOR and len(rig.parts) < len(whole.parts)
    chosen: dict[Choice, object] = {
        "context": placement.context,
        "adapted": bool(placement.runnable.recipe) and not placement.as_written,
        "tensor_parallel": placement.tensor_parallel > 1 and devices,
        "pipeline_parallel": placement.tensor_parallel < devices and devices,
        "cards": is_some_cards and rig.label,
        "one_card": is_some_cards and rig.count == 1,
        "some_cards": is_some_cards and rig.count > 1 and _shares(rig),
        "no_gpu": rig.id == PROCESSOR,
        "integrated": rig.device.kind == "unified" and rig.device.vendor not in ("apple", "nvidia"),
        "small_cache": placement.small_cache,
        "offload": placement.offloaded_gib > 0,
        "in_system_memory": placement.in_system_memory_gib > 0,
    }
    tuning = {choice: "" if value is True else str(value) for choice, value in chosen.items() if value}
    return tuning | _prompt_caches(placement) | raised_limit(rig, placement.used_gib / devices)


def _shares(rig: Rig) -> str:
    """Each card's, by its memory."""
    return ",".join(f"{part.device.memory_gb:g}" for part in rig.parts for _ in range(part.number))


def _prompt_caches(placement: Placement) -> dict[Choice, str]:
    """Half of the system memory that is left goes to earlier prompts, and half to checkpoints."""
    c, rig, footprint, used = CONSTANTS, placement.rig, placement.runnable.footprint, placement.used_gib
    taken = used if rig.shares_memory else placement.offloaded_gib
    half = max(0, rig.system_gb - c.offload_reserve_gib - taken) / 2
    mib = min(c.most_prompt_cache_mib, int(half * 1024 / c.prompt_cache_step_mib) * c.prompt_cache_step_mib)
    limit = rig.sizes[0][1] if placement.raises_limit else rig.default_limit_gib
    on_device = footprint.gib_a_token * (placement.context or c.least_context) + footprint.checkpoint_gib
    on_device += min(mib / 1024, max(0, limit - used))
    caches: dict[Choice, str] = {
        "prompt_cache_mib": str(mib),
        "prompt_cache_mb_on_device": str(ceil(on_device / c.gib_a_gb * 10) * 100),
    }
    if footprint.checkpoint_gib:
        caches["checkpoints"] = str(
            min(c.most_checkpoints, max(c.least_checkpoints, int(half / footprint.checkpoint_gib)))
        )
    return caches
