"""Asking this machine for its GPUs: the makers' tools, the system's own list, and an engine."""

import json
import re
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from registry_site.launch.engine import EngineSpec
from registry_site.launch.engines import ENGINES

GIB = 2**30
_MIB = 2**20
_TIMEOUT = 20
_TIMEOUT_OF_AN_ENGINE = 60
_ROOT = Path("/")
_INTEGRATED = re.compile(
    r"\b(GB10|Orin|Thor|Jetson|Iris|U?HD Graphics|Radeon \d{3}M|80\d0S|Vega \d+ Graphics|1\d0[VT]|Arc B3\d0)\b"
    r"|(Radeon|Arc|Intel) Graphics$",
    re.IGNORECASE,
)
_UNNAMED = re.compile(r"(AMD Radeon|Intel) Graphics( \[0x\w+\])?|0x\w+|N/A|")
_TARGET_OF_A_CARD = re.compile(r"gfx(90[068a]|9[45]\d|101[0-2]|103[0124]|110[0-2]|120\d)")
_VENDORS = {0x10DE: "nvidia", 0x1002: "amd", 0x8086: "intel"}
_BY_PCI_ID = {
    "amd": {0x1586: "8060S", 0x150E: "890M", 0x1114: "860M", 0x15BF: "780M", 0x1900: "780M", 0x1681: "680M"},
    "intel": {
        **{0x56A0: "A770", 0x56A1: "A750", 0x56A2: "A580", 0x56A5: "A380", 0x64A0: "140V"},
        **{0xE20B: "B580", 0xE20C: "B570", 0xE211: "Pro B60", 0xE212: "Pro B50", 0xE223: "Pro B70"},
    },
}
"""Devices that drivers may leave unnamed. An integrated GPU shares its id with its cut-down versions."""
# The registry also remembers cards that were taken out, and WMI's own figure for memory stops at 4 GB.
_WINDOWS_ADAPTERS = """
$set = 'HKLM:/SYSTEM/CurrentControlSet';
ConvertTo-Json @(Get-CimInstance Win32_VideoController | Where-Object PNPDeviceID -like 'PCI*' | ForEach-Object {
  $driver = (Get-ItemProperty -LiteralPath ($set + '/Enum/' + $_.PNPDeviceID)).Driver;
  $values = Get-ItemProperty -LiteralPath ($set + '/Control/Class/' + $driver);
  @{name = $_.Name; id = $_.PNPDeviceID; memory = $values.'HardwareInformation.qwMemorySize'} })
""".replace("/", "\\").replace("\n", " ")


class Seen(NamedTuple):
    """A device as its driver names it."""

    name: str
    vendor: str
    memory_gb: float | None
    """In GiB, and a little less than it was sold with. If it shares memory, only what is set aside for it."""
    gfx_target: str | None = None
    """Of a card that its driver does not name."""

    @property
    def shares_memory(self) -> bool:
        return self.vendor == "apple" or bool(_INTEGRATED.search(self.name))


def _seen(name: object, vendor: str, memory_gb: float | None, pci_id: object = None, target: object = None) -> Seen:
    plain = " ".join(re.sub(r"\((R|TM|\d+ ?GB)\)", " ", str(name), flags=re.IGNORECASE).split())
    if vendor in _BY_PCI_ID and _UNNAMED.fullmatch(plain):
        number = re.search(r"0x([0-9a-fA-F]{4})\b", f"{pci_id} {plain}")
        if model := number and _BY_PCI_ID[vendor].get(int(number[1], 16)):
            return Seen(f"{'AMD Radeon' if vendor == 'amd' else 'Intel Arc'} {model}", vendor, memory_gb)
        if _TARGET_OF_A_CARD.fullmatch(str(target)):
            return Seen(f"AMD {target}", vendor, memory_gb, str(target))
    return Seen(plain, vendor, memory_gb)


def _output(*argv: str) -> str:
    options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "timeout": _TIMEOUT, "text": True, "errors": "replace"}
    return str(subprocess.run(argv, capture_output=True, check=True, **options).stdout)


def printed_by(argv: Sequence[str], folder: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """All that an engine's program says of itself, which is nothing if it fails."""
    options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT, "errors": "replace"}
    with suppress(OSError, subprocess.SubprocessError):
        return str(subprocess.check_output(argv, cwd=folder, env=env, timeout=_TIMEOUT_OF_AN_ENGINE, **options))
    return ""


def _json(*argv: str) -> Any:
    """Skips the warnings that some print first."""
    return json.loads(re.sub(r"\A(?:(?![\[{]).*\n)*", "", _output(*argv)))


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8", "replace").strip("\0\n ")
    return ""


def _gib(amount: object, unit: int = 1) -> float | None:
    """None for "[N/A]" and the like."""
    number = re.match(r" *(\d{1,15})\b", str(amount))
    return int(number[1]) * unit / GIB or None if number else None


def _jetson() -> list[Seen]:
    """Its nvidia-smi, if it has one, says only "Orin (nvgpu)"."""
    board = re.search(r"AGX Orin|Orin Nano|Orin NX|AGX Thor", _text(_ROOT / "proc/device-tree/model"))
    return [Seen(f"NVIDIA Jetson {board[0]}", "nvidia", None)] if board else []


def _nvidia_smi() -> list[Seen]:
    lines = _output("nvidia-smi", "--query-gpu=name,memory.total", "--format=csv,noheader,nounits").splitlines()
    rows = (line.rsplit(",", 1) for line in lines if line.strip())
    return [_seen(name, "nvidia", _gib(memory, _MIB)) for name, memory in rows]


def _amd_smi() -> list[Seen]:
    report = _json("amd-smi", "static", "--asic", "--vram", "--json")
    seen = []
    for card in report["gpu_data"] if isinstance(report, dict) else report:
        chip, size = card["asic"], card["vram"].get("size") or card["vram"].get("vram_size")
        memory = _gib(size["value"] if isinstance(size, dict) else size, _MIB)
        seen.append(
            _seen(chip["market_name"], "amd", memory, chip.get("device_id"), chip.get("target_graphics_version"))
        )
    return seen


def _rocm_smi() -> list[Seen]:
    report = _json("rocm-smi", "--showproductname", "--showmeminfo", "vram", "--json")
    seen = []
    for listed in (report[name] for name in report if name.startswith("card")):
        card = {key.lower(): value for key, value in listed.items()}
        memory = _gib(card["vram total memory (b)"])
        seen.append(_seen(card["card series"], "amd", memory, card.get("card model"), card.get("gfx version")))
    return seen


def _xpu_smi() -> list[Seen]:
    ids = [int(card["device_id"]) for card in _json("xpu-smi", "discovery", "--json")["device_list"]]
    cards = [_json("xpu-smi", "discovery", "--json", "--device", str(id)) for id in ids]
    return [_seen(card["device_name"], "intel", _gib(card.get("memory_physical_size_byte"))) for card in cards]


def _sysctl() -> list[Seen]:
    try:
        chip, memory = _output("sysctl", "-n", "machdep.cpu.brand_string", "hw.memsize").splitlines()
    except subprocess.CalledProcessError:  # Linux has the program, and not these values.
        return []
    return [Seen(chip, "apple", _gib(memory))] if chip.startswith("Apple") else []


def _windows() -> list[Seen]:
    seen = []
    for adapter in _json("powershell.exe", "-NoProfile", "-NonInteractive", "-Command", _WINDOWS_ADAPTERS):
        ids, memory = re.search(r"VEN_(\w{4})&DEV_(\w{4})", adapter["id"]), adapter["memory"]
        if ids and (vendor := _VENDORS.get(int(ids[1], 16))):
            size = int.from_bytes(memory, "little") if isinstance(memory, list) else memory
            seen.append(_seen(adapter["name"], vendor, _gib(size), f"0x{ids[2]}"))
    return seen


def _linux() -> list[Seen]:
    seen = []
    for card in sorted(card for card in _ROOT.glob("sys/class/drm/card*") if card.name[4:].isdigit()):
        device = card / "device"
        if vendor := _VENDORS.get(int(_text(device / "vendor") or "0", 16)):
            memory = _gib(_text(device / "mem_info_vram_total"))
            seen.append(_seen(_name_on_linux(device, vendor), vendor, memory, _text(device / "device")))
    return seen


def _name_on_linux(device: Path, vendor: str) -> str:
    """The kernel gives only numbers. Mesa's list tells AMD's cards apart, and that of lspci names the others."""
    maker, id, revision = (_text(device / name).removeprefix("0x") for name in ("vendor", "device", "revision"))
    if vendor == "amd":
        listed = re.search(rf"(?im)^{id},\s*{revision},\s*(.+)", _text(_ROOT / "usr/share/libdrm/amdgpu.ids"))
        is_card = _text(device / "mem_info_vram_vendor") not in ("", "unknown")
    else:
        ids = _text(_ROOT / "usr/share/hwdata/pci.ids") or _text(_ROOT / "usr/share/misc/pci.ids")
        listed = re.search(rf"(?m)^{maker} .*\n(?:[\t#].*\n)*?\t{id}  .*\[(.+)\]$", ids)
        is_card = device.resolve().name != "0000:00:02.0"
    if listed and int(id, 16) not in (_BY_PCI_ID["intel"] if vendor == "intel" else ()):
        return listed[1]
    brand = {"amd": "AMD Radeon", "intel": "Intel", "nvidia": "NVIDIA"}[vendor]
    return f"{brand} Graphics [0x{id}]" if is_card else f"{brand} Graphics"


def _by_engine(spec: EngineSpec, program: tuple[str, ...]) -> list[Seen]:
    """For an integrated GPU, an engine counts system memory too."""
    seen = []
    for name, memory in spec.devices(partial(_output, *program)):
        if maker := re.search(r"NVIDIA|AMD|Intel", name.replace("Radeon", "AMD")):
            device = _seen(name, maker[0].lower(), _gib(memory, _MIB))
            seen.append(device._replace(memory_gb=None) if device.shares_memory else device)
    return seen


Sources = Mapping[str, Callable[[], list[Seen]]]
"""By the name of the program or file. The first that reports a device is believed."""

MAKERS: tuple[Sources, ...] = (
    {"/proc/device-tree": _jetson, "nvidia-smi": _nvidia_smi},
    {"amd-smi": _amd_smi, "rocm-smi": _rocm_smi},
    {"xpu-smi": _xpu_smi},
    {"sysctl": _sysctl},
)
SYSTEM: Sources = {"/sys/class/drm": _linux, "powershell.exe": _windows}
ENGINE: Sources = {each[0]: partial(_by_engine, spec, each) for spec in ENGINES.values() for each in spec.programs}
