"""Whether a recipe, as it is written, runs on a rig, and how fast it might be there."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import inf
from typing import NamedTuple

from registry_site.answer.speed import Speed, speed_on
from registry_site.catalog.published import Needs, Precedent, RecipeRow
from registry_site.derive.constants import CONSTANTS
from registry_site.derive.platforms import Restriction, compute_capability, is_arm, platform_of
from registry_site.derive.rig import VENDOR_NAMES, Rig
from registry_site.records.hardware import Hardware

ON_PART_OF_THE_RIG = "it was run on fewer of the same device"


class Usage(NamedTuple):
    """The memory that a launch takes on a rig."""

    fits: bool
    devices: int
    wanted_gib: float
    usable_gib: float
    offloaded_gib: float
    by_precedent: bool = False


class Fit(NamedTuple):
    fits: bool | None
    """None where it is not known."""
    reason: str
    devices: int | None = None
    speed: Speed | None = None
    was_run: bool = False
    """The recipe was run on some of the rig's own devices, so its measurements hold."""


class RecipeLists(NamedTuple):
    """The recipes that were run on a rig, those that should run on it, and the rest. Each list is best first."""

    measured: list[RecipeRow]
    likely: list[tuple[RecipeRow, Fit]]
    excluded: list[tuple[RecipeRow, Fit]]


def recipe_lists(ranked: Iterable[RecipeRow], rig: Rig) -> RecipeLists:
    fit_of = cache(lambda needs: fit_on(needs, rig))
    own = Counter({part.id: part.number for part in rig.parts})
    measured, on_part, estimated = [], [], []
    for row in ranked:
        counts = Counter(row.hardware.counts)
        if not counts <= own:
            estimated.append((row, fit_of(row.needs)))
        elif counts == own:
            measured.append(row)
        else:
            on_part.append((row, Fit(True, ON_PART_OF_THE_RIG, counts.total(), was_run=True)))
    fitting = sorted(
        (pair for pair in estimated if pair[1].fits), key=lambda pair: -(pair[1].speed.typical if pair[1].speed else 0)
    )
    return RecipeLists(measured, on_part + fitting, [pair for pair in estimated if not pair[1].fits])


def fit_on(needs: Needs, rig: Rig) -> Fit:
    fits = [_fit(needs, some) for some in rig.subsets if needs.mixes_cards or len(some.parts) == 1]
    found = next((fit for fit in fits if fit.fits), fits[0])
    if found.fits is False and len(rig.parts) > 1 and not needs.mixes_cards:
        return found._replace(reason=f"{found.reason}; its engine cannot use unlike cards together")
    return found


def _fit(needs: Needs, rig: Rig) -> Fit:
    if reason := barrier(needs.restrictions, rig):
        return Fit(False, reason)
    if (needs.devices or 1) > len(rig.sizes):
        return Fit(False, f"as written, it takes {needs.devices} devices")
    usage = usage_on(needs, rig)
    if usage is None:
        return Fit(None, "the memory that it needs is not known")
    if not usage.fits:
        return Fit(False, _shortfall(needs, usage, rig))
    speed = speed_on(rig.first(needs.devices or len(rig.sizes)), needs.work, usage.offloaded_gib, needs.in_step)
    return Fit(True, _room(needs, usage, rig), usage.devices, speed)


def barrier(restrictions: tuple[Restriction, ...], rig: Rig) -> str | None:
    """Why a rig cannot run something, whatever its memory."""
    reasons = (device_barrier(restrictions, part.device) for part in rig.parts)
    return next(filter(None, reasons), None) if restrictions else None


def device_barrier(restrictions: tuple[Restriction, ...], device: Hardware) -> str | None:
    target = device.gfx_target and device.gfx_target.lower()
    for restriction in restrictions:
        subject, least = restriction.subject, restriction.least_compute_capability
        if platform_of(device) not in restriction.platforms:
            vendors = " or ".join(VENDOR_NAMES.get(platform, platform) for platform in restriction.platforms)
            return f"{subject} needs {vendors} hardware"
        if least and (compute_capability(device) or least) < least:
            return f"{subject} needs compute capability {least}, and this card has {device.compute_capability}"
        if target and restriction.gfx_targets and target not in restriction.gfx_targets:
            return f"{subject} is not known to run on this AMD chip ({target})"
        if restriction.arm_only and not is_arm(device):
            return f"{subject} is built for Arm machines"
        if restriction.x86_only and is_arm(device):
            return f"{subject} is built for x86 machines"
    return None


def usage_on(needs: Needs, rig: Rig) -> Usage | None:
    """On the fewest devices that hold it, or else on all that it can use. None where it cannot be told."""
    usage, most = None, needs.devices or rig.reach
    for devices in range(needs.devices or 1, min(most, len(rig.sizes)) + 1):
        usage = _usage(needs, rig, devices, may_spill=devices == most)
        if usage and usage.fits:
            break
    return usage


def _usage(needs: Needs, rig: Rig, devices: int, may_spill: bool) -> Usage | None:
    memory, usable = rig.sizes[devices - 1]
    usable = min(usable, memory * (needs.memory_share or 1))
    wanted = (needs.memory_gib or 0) + CONSTANTS.overhead_gib_a_device * devices
    offloaded, movable = needs.offloaded_gib, _movable_gib(needs)
    if rig.shares_memory or movable:
        wanted, offloaded = wanted + offloaded, 0
    if may_spill and not rig.shares_memory and 0 < wanted - usable <= movable:
        wanted, offloaded = usable, wanted - usable
    ran_on = needs.ran_on if needs.ran_on and _is_no_smaller(rig, devices, needs.ran_on) else None
    has_ram = offloaded <= rig.spare_ram_gib or ((ran_on and ran_on.ram_gb) or inf) <= rig.system_gb
    if needs.memory_gib is not None and wanted <= usable:
        return Usage(has_ram, devices, wanted, usable, offloaded)
    if ran_on and not (movable or (rig.shares_memory and needs.offloaded_gib and not ran_on.shared)):
        return Usage(has_ram, devices, usable, usable, offloaded, by_precedent=True)
    return None if needs.memory_gib is None else Usage(False, devices, wanted, usable, offloaded)


def _movable_gib(needs: Needs) -> float:
    """What its engine may move to system memory by itself."""
    if not needs.spills or needs.memory_gib is None:
        return 0
    return max(
        needs.work.movable_gb * CONSTANTS.gib_a_gb if needs.work else needs.weights_gib or 0, needs.offloaded_gib
    )


def _is_no_smaller(rig: Rig, devices: int, ran_on: Precedent) -> bool:
    memory, usable = rig.sizes[devices - 1]
    further_overhead = CONSTANTS.overhead_gib_a_device * max(0, devices - ran_on.devices)
    return memory >= ran_on.memory_gib and usable - further_overhead >= ran_on.usable_gib


def _shortfall(needs: Needs, usage: Usage, rig: Rig) -> str:
    memory, usable = rig.sizes[usage.devices - 1]
    if usage.wanted_gib <= usage.usable_gib:
        return f"needs about {usage.offloaded_gib:,.0f} GiB of system memory, and {rig.spare_ram_gib:,.0f} are spare"
    reason = f"needs about {usage.wanted_gib:,.1f} GiB, and {usage.usable_gib:,.1f} are usable"
    if usage.usable_gib < usable:
        return f"{reason}, because it takes at most {needs.memory_share:.0%} of the memory"
    if usage.devices < len(rig.sizes):
        return f"{reason} on the {usage.devices} of {len(rig.sizes)} devices that it is written for"
    if rig.device.vendor == "apple" and usage.wanted_gib <= memory:
        return f"{reason} by default (sysctl iogpu.wired_limit_mb raises that)"
    return reason


def _room(needs: Needs, usage: Usage, rig: Rig) -> str:
    reason = f"about {usage.wanted_gib:,.1f} of {usage.usable_gib:,.1f} GiB"
    if usage.by_precedent:
        reason = "it ran with no more memory"
    if len(rig.sizes) > 1:
        reason += f", on {usage.devices} of the {len(rig.sizes)}"
    if not (usage.by_precedent or needs.cache_known):
        reason += ", plus a cache of unknown size"
    if usage.offloaded_gib:
        reason += f", plus {usage.offloaded_gib:,.0f} GiB of system memory"
    if rig.shares_memory and usage.wanted_gib / usage.devices > rig.default_limit_gib:
        reason += ", once the GPU's memory limit is raised"
    return reason
