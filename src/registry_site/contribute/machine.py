"""What this machine has, as a rig, and which of its devices a server uses."""

import math
import re
import subprocess
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import psutil

from registry_site.answer.phrases import read_rig
from registry_site.answer.phrases.description_words import MOST_HELD_BACK
from registry_site.contribute.drivers import ENGINE, GIB, MAKERS, SYSTEM, Seen, Sources
from registry_site.derive.model_names import slug
from registry_site.derive.rig import Devices, Rig
from registry_site.launch.docker import read_options
from registry_site.launch.invocation import Invocation
from registry_site.records.hardware import Hardware
from registry_site.records.problem import Refusal

_LEAST_CARD_GB = 2.5
_UNREADABLE = (OSError, subprocess.SubprocessError, ValueError, LookupError, TypeError, AttributeError)
_CHOOSES_DEVICES = re.compile(r"\w+_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK|ONEAPI_DEVICE_SELECTOR")
_NOTE = "Drafted by `registry-site submit` from what the machine reports. Its memory bandwidth is not known yet."


class Inventory(NamedTuple):
    devices: list[Seen]
    ram_gb: float
    failed: list[str]
    """The programs that are installed, and gave no answer that could be read."""

    @property
    def useful(self) -> list[Seen]:
        """Its graphics cards or, where it has none, the device that shares its memory."""
        cards = [seen for seen in self.devices if not seen.shares_memory]
        large = [seen for seen in cards if (seen.memory_gb or math.inf) >= _LEAST_CARD_GB]
        return large or [seen for seen in self.devices if seen.shares_memory][:1]

    def memory_gb(self, seen: Seen) -> float | None:
        """All that the device can use."""
        return self.ram_gb if seen.shares_memory and seen.vendor != "apple" else seen.memory_gb

    @property
    def description(self) -> str:
        named = Counter(
            f"{seen.name} ({seen.memory_gb:.0f} GB)" if seen.memory_gb and not seen.shares_memory else seen.name
            for seen in self.devices
        )
        devices = ", ".join(name if count == 1 else f"{count}× {name}" for name, count in named.items())
        return f"{devices or 'no GPU that a driver reports'}, and {self.ram_gb:g} GB of system memory"


def look() -> Inventory:
    """The slower sources are asked only for what the makers' tools leave open."""
    failed: list[str] = []
    machine = Inventory([seen for sources in MAKERS for seen in _reported(sources, failed)], 0, failed)
    if all(seen.shares_memory for seen in machine.useful):
        vendors = {seen.vendor for seen in machine.devices}
        machine.devices.extend(seen for seen in _reported(SYSTEM, failed) if seen.vendor not in vendors)
    if not (machine.useful and all(seen.memory_gb or seen.shares_memory for seen in machine.useful)):
        listed = _reported(ENGINE, failed)
        vendors = {seen.vendor for seen in listed}
        machine = machine._replace(devices=[*listed, *(seen for seen in machine.devices if seen.vendor not in vendors)])
    # AMD's firmware hides from the system what it sets aside for an integrated GPU.
    hidden = sum(seen.memory_gb or 0 for seen in machine.useful if seen.shares_memory and seen.vendor == "amd")
    macs = (seen.memory_gb for seen in machine.devices if seen.vendor == "apple")
    return machine._replace(ram_gb=next(macs, None) or _as_sold(psutil.virtual_memory().total / GIB + hidden))


def _reported(sources: Sources, failed: list[str]) -> list[Seen]:
    for name, report in sources.items():
        try:
            if found := report():
                return found
        except FileNotFoundError:
            continue
        except _UNREADABLE:
            failed.append(name)
    return []


def rig_of(machine: Inventory, hardware: Mapping[str, Hardware]) -> Rig | None:
    """None where what was seen does not tell. A card that has no record is described by its memory."""
    parts = [part for seen in machine.useful if (part := _part(seen, machine.memory_gb(seen), hardware))]
    return Rig.gathered(parts, machine.ram_gb) if parts and len(parts) == len(machine.useful) else None


def records_for(seen: Seen, memory_gb: float | None, hardware: Mapping[str, Hardware]) -> list[str]:
    """The ids of the records that have the device's name and its memory."""
    ids = _named_alike(seen, hardware)
    if memory_gb is None:
        return ids
    # A card that was given more memory than its maker sells has a record that only its size leads to.
    sized = _named_alike(seen._replace(name=f"{seen.name} {memory_gb:.0f}GB"), hardware) if ids else []
    fitting = [
        id for id in dict.fromkeys(ids + sized) if 1 - MOST_HELD_BACK <= memory_gb / hardware[id].memory_gb <= 1.02
    ]
    least = min((hardware[id].memory_gb for id in fitting), default=None)
    return [id for id in fitting if hardware[id].memory_gb == least]


def _named_alike(seen: Seen, hardware: Mapping[str, Hardware]) -> list[str]:
    if seen.gfx_target:
        return [id for id, device in hardware.items() if device.gfx_target == seen.gfx_target]
    named = _reading(seen.name, hardware)
    return [named.id, *named.choices] if named and not named.parts[0].like else []


def _part(seen: Seen, memory_gb: float | None, hardware: Mapping[str, Hardware]) -> Devices | None:
    ids = records_for(seen, memory_gb, hardware)
    if memory_gb is None:
        return Devices(ids[0], hardware[ids[0]]) if len(ids) == 1 else None
    if ids:
        return Devices(ids[0], hardware[ids[0]])
    if seen.shares_memory and not _named_alike(seen, hardware) and seen.vendor != "apple":
        return None
    described = _reading(f"{seen.name if seen.shares_memory else seen.vendor} {memory_gb:.0f}GB", hardware)
    return described.parts[0] if described else None


def _reading(phrase: str, hardware: Mapping[str, Hardware]) -> Rig | None:
    try:
        return read_rig(phrase, hardware)
    except Refusal:
        return None


def _as_sold(memory_gb: float) -> float:
    step = 4 if memory_gb < 40 else 8
    usual = step * math.ceil(memory_gb / step)
    return usual if memory_gb / usual >= 1 - MOST_HELD_BACK else math.ceil(memory_gb)


def candidates(machine: Inventory, seen: Seen | None, hardware: Mapping[str, Hardware]) -> list[Devices]:
    """The records that a device may be, or else its draft. With no device, the kind of system memory is open."""
    if seen is None:
        return _without_gpu(machine.ram_gb, hardware)
    memory_gb = machine.memory_gb(seen)
    if ids := records_for(seen, memory_gb, hardware):
        return [Devices(id, hardware[id]) for id in ids]
    return [_draft(seen, round(memory_gb), hardware)] if memory_gb else []


def _without_gpu(ram_gb: float, hardware: Mapping[str, Hardware]) -> list[Devices]:
    """One for each kind of memory. A draft has the bandwidth of the records that differ from it only in size."""
    by_chip: dict[str, Devices] = {}
    for id, device in hardware.items():
        if device.kind == "cpu" and device.memory_gb == ram_gb:
            by_chip[device.chip or id] = Devices(id, device)
        elif device.kind == "cpu" and device.chip and device.chip not in by_chip:
            old, new = f"{device.memory_gb:g}GB", f"{ram_gb:g}GB"
            names = {"name": device.name.replace(old, new), "short_name": device.label.replace(old, new)}
            draft = device.model_copy(update={**names, "memory_gb": ram_gb, "aliases": (), "sources": ()})
            if id.endswith(old.lower()):
                by_chip[device.chip] = Devices(id.removesuffix(old.lower()) + new.lower(), draft)
    id = f"cpu-{ram_gb:g}gb"
    other = Hardware(name=f"CPU only, {ram_gb:g}GB", vendor="generic", kind="cpu", memory_gb=ram_gb, notes=_NOTE)
    usual_first = sorted(by_chip.values(), key=lambda part: part.device.bandwidth_gb_s or 0)
    return [*usual_first, *([] if id in hardware else [Devices(id, other)])]


def _draft(seen: Seen, memory_gb: int, hardware: Mapping[str, Hardware]) -> Devices:
    bare = re.sub(r"[ -]\d+ ?GB\b", "", seen.name).strip()
    name, kind = f"{bare} {memory_gb}GB", "unified" if seen.shares_memory else "discrete"
    id = slug(re.sub(r"(?i)\b(NVIDIA|GeForce|AMD|Intel)\b", "", name))
    values = {"name": name, "vendor": seen.vendor, "kind": kind, "memory_gb": memory_gb, "notes": _NOTE}
    return Devices(id, hardware.get(id) or Hardware.model_validate(values))


def part_in_use(rig: Rig, invocation: Invocation) -> Rig | None:
    """The devices that the launch runs on. None where it chooses among them, and only its owner can tell which."""
    if rig.device.kind == "cpu":
        return rig
    spec, container = invocation.declared, invocation.launch.container
    if spec.tensor_parallel and len(rig.parts) == 1 and invocation.whole:
        return rig.first(invocation.stated.devices)
    chosen = [value for name, value in invocation.launch.env.items() if _CHOOSES_DEVICES.fullmatch(name)]
    chosen += [given.value or "" for given in read_options(container) if given.name == "--gpus"] if container else []
    counts = {len(re.findall(r"(?<![\w-])(?:\d+|GPU-[\w-]+)", value)) for value in chosen if value != "all"}
    if spec.leaves_devices_out(invocation.config) or (spec.tensor_parallel and rig.count > 1):
        return None
    return rig if counts <= {rig.count} else None
