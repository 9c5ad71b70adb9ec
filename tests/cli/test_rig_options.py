"""`find` on machines whose programs are stand-ins."""

import json
import shlex
import shutil
from types import SimpleNamespace

import psutil
import pytest

from named_rigs import DEVICES
from programs import QUIET_POWERSHELL, needs
from registry_site.cli import terminal
from registry_site.contribute import drivers
from registry_site.contribute.machine import look, rig_of
from registry_site.records.hardware import Hardware
from scratch import cli

GIB = 2**30
PWSH = shutil.which("pwsh")


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Puts only the given programs on PATH. Each is a line of shell, or the JSON that it prints.

    A name that starts with a slash is one of the system's files, with its text.
    """
    monkeypatch.setattr(drivers, "_ROOT", tmp_path)
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def install(programs, ram_gib=31.2):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=ram_gib * GIB))
        for name, does in programs.items():
            if name.startswith("/"):
                (tmp_path / name[1:]).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name[1:]).write_text(does)
                continue
            (folder / name).write_text(f"#!/bin/sh\n{does if isinstance(does, str) else prints(json.dumps(does))}\n")
            (folder / name).chmod(0o755)

    return install


def prints(*lines):
    return f"printf '%s\\n' {shlex.join(lines)}"


def nvidia(*lines):
    return {"nvidia-smi": prints(*lines)}


def amd(*cards):
    listed = [{"asic": {"market_name": name}, "vram": {"size": {"value": mib, "unit": "MB"}}} for name, mib in cards]
    return {"amd-smi": {"gpu_data": listed}}


def intel(name, mib):
    details = prints(json.dumps({"device_name": name, "memory_physical_size_byte": str(mib * 2**20)}))
    listing = prints(json.dumps({"device_list": [{"device_id": 0}]}))
    return {"xpu-smi": f'if [ "$4" = 0 ]; then {details}; else {listing}; fi'}


def rocm(model, target, gib):
    card = {"Card Series": "AMD Radeon Graphics", "Card Model": model, "GFX Version": target}
    return {"rocm-smi": {"card0": card | {"VRAM Total Memory (B)": str(int(gib * GIB))}}}


def windows(*adapters):
    listed = [{"name": name, "id": f"PCI\\{id}&REV_C8", "memory": memory} for name, id, memory in adapters]
    return {"powershell.exe": listed}


def drm(number, vendor, device, **files):
    files |= {"vendor": vendor, "device": device}
    return {
        f"/sys/class/drm/card{name}/device/{file}": f"{text}\n"
        for file, text in files.items()
        for name in (number, f"{number}-DP-1")
    }


def jetson(board):
    return {"/proc/device-tree/model": f"NVIDIA Jetson {board}\0"}


def llama(*devices):
    return prints("Available devices:", *(f"  {name} ({mib} MiB, {mib - 300} MiB free)" for name, mib in devices))


MESA = {
    "/usr/share/libdrm/amdgpu.ids": "1.0.0\n744C,\tC8,\tAMD Radeon RX 7900 XTX\n744C,\tCC,\tAMD Radeon RX 7900 XT\n"
}
PCI_IDS = (
    "10de  NVIDIA Corporation\n# A remark\n\t2204  GA102 [GeForce RTX 3090]\n\t\t10de 147d  Founders\n10df  Emulex\n"
)
RADEON = drm(1, "0x1002", "0x744c", revision="0xcc", mem_info_vram_total=20 * GIB, mem_info_vram_vendor="samsung")
R9700 = "radeon-ai-pro-r9700-32gb"
A770 = "Vulkan0: Intel(R) Arc(tm) A770 Graphics (DG2)"
ROCM = {"card0": {"Card Series": "Radeon RX 7900 XTX", "VRAM Total Memory (B)": "25753026560"}, "system": {}}


@pytest.mark.parametrize(
    ("programs", "ram_gib", "label", "system_gb"),
    [
        (nvidia("NVIDIA GeForce RTX 3060, 8192"), 15.4, "RTX 3060 8GB", 16),
        (nvidia("NVIDIA GeForce RTX 4060 Ti, 16380"), 62.6, "RTX 4060 Ti 16GB", 64),
        (nvidia(*["NVIDIA GeForce RTX 3090, 24576"] * 2, "Tesla P40, 23040"), 20, "2× RTX 3090 + Tesla P40", 20),
        (nvidia("NVIDIA GeForce RTX 3090, 49140"), 31, "unlisted 48 GB NVIDIA", 32),
        (nvidia("NVIDIA RTX A4500, 20470", "NVIDIA GeForce GT 1030, 2048"), 31, "unlisted 20 GB NVIDIA", 32),
        (nvidia("NVIDIA GB10, [N/A]"), 119.6, "DGX Spark", 128),
        (amd(("AMD Radeon RX 7800 XT", 16368), ("AMD Radeon Graphics", 4096)), 31, "RX 7800 XT", 32),
        (amd(("AMD Radeon 8060S Graphics", 98304)), 31, "Ryzen AI Max+ 395 128GB", 128),
        (amd(("AMD Radeon 780M", 512)) | nvidia("NVIDIA GeForce RTX 4060 Laptop GPU, 8188"), 15, "RTX 4060 Laptop", 16),
        ({"amd-smi": "exit 2", "rocm-smi": prints("WARNING: low power", json.dumps(ROCM))}, 31, "RX 7900 XTX", 32),
        (amd(("AMD Radeon RX 7900 XTX", 24560)) | {"rocm-smi": ROCM}, 31, "RX 7900 XTX", 32),
        (intel("Intel(R) Arc(TM) A770 Graphics", 16288), 31, "Arc A770 16GB", 32),
        ({"sysctl": prints("Apple M4 Pro", str(48 * GIB))}, 48, "M4 Pro 48GB", 48),
        ({"sysctl": prints("Apple M3 Pro", str(36 * GIB))}, 36, "M3 Pro 36GB", 36),
        (nvidia("NVIDIA GeForce GTX 970M, 6144"), 15.5, "unlisted 6 GB NVIDIA", 16),
        (amd(("AMD Radeon 780M", 2048)), 29.2, "Radeon 780M 32GB", 32),
        (rocm("0x1586", "gfx1151", 96), 30.9, "Ryzen AI Max+ 395 128GB", 128),
        (rocm("0x1586", "gfx1151", 0.5), 62.1, "Ryzen AI Max+ 395 64GB", 64),
        (rocm("0x150e", "gfx1150", 4), 27.1, "Radeon 890M 32GB", 32),
        (rocm("0x7551", "gfx1201", 31.9), 62.1, "Radeon R9700", 64),
        (intel("Intel(R) Graphics [0xe211]", 24480), 31, "Arc Pro B60", 32),
        (jetson("AGX Orin Developer Kit") | nvidia("Orin (nvgpu), [N/A]"), 61.4, "Jetson AGX Orin 64GB", 64),
        (jetson("Orin Nano Engineering Reference Developer Kit Super"), 7.4, "Jetson Orin Nano Super", 8),
        (jetson("Orin NX Engineering Reference Developer Kit"), 15.3, "Jetson Orin NX 16GB", 16),
        (
            windows(
                ("AMD Radeon(TM) Graphics", "VEN_1002&DEV_164E", GIB // 2),
                ("AMD Radeon RX 7800 XT", "VEN_1002&DEV_747E", 16 * GIB),
            ),
            31.1,
            "RX 7800 XT",
            32,
        ),
        (
            windows(
                ("Intel(R) Graphics", "VEN_8086&DEV_7D67", None),
                ("Intel(R) Arc(TM) B580 Graphics", "VEN_8086&DEV_E20B", [0, 0, 0, 0, 3, 0, 0, 0]),
            ),
            31.1,
            "Arc B580",
            32,
        ),
        (
            windows(("AMD Radeon(TM) 8060S Graphics", "VEN_1002&DEV_1586", 64 * GIB)),
            63.6,
            "Ryzen AI Max+ 395 128GB",
            128,
        ),
        (MESA | RADEON | drm(0, "0x1a03", "0x2000"), 31, "RX 7900 XT", 32),
        (RADEON, 31, "unlisted 20 GB AMD", 32),
        (
            MESA | drm(0, "0x1002", "0x1586", revision="0xc1", mem_info_vram_total=GIB // 2),
            124.9,
            "Ryzen AI Max+ 395 128GB",
            128,
        ),
        (drm(0, "0x8086", "0xe20b"), 31, "Arc B580", 32),
        (drm(0, "0x10de", "0x2204") | {"/usr/share/misc/pci.ids": PCI_IDS}, 31, "RTX 3090", 32),
        (drm(0, "0x8086", "0x56a0") | {"llama-server": llama((A770, 8128))}, 31, "Arc A770 8GB", 32),
        (
            {
                "llama": llama(
                    ("ROCm0: Radeon RX 7900 XTX", 24560), ("Vulkan0: Radeon RX 7900 XTX (RADV NAVI31)", 24560)
                )
            },
            31,
            "RX 7900 XTX",
            32,
        ),
        ({"sysctl": prints("Apple M9", str(24 * GIB))}, 24, "unlisted 24 GB Apple", 24),
    ],
)
def test_what_the_drivers_report_becomes_a_rig(machine, programs, ram_gib, label, system_gb):
    machine(programs, ram_gib)
    rig = rig_of(look(), DEVICES | {R9700: DEVICES[R9700].model_copy(update={"gfx_target": "gfx1201"})})
    assert (rig.label, rig.system_gb, rig.ram_is_assumed, rig.choices) == (label, system_gb, False, ())


@pytest.mark.parametrize(
    ("programs", "failed"),
    [
        ({"sysctl": "exit 255"}, []),
        ({"sysctl": prints("Intel(R) Core(TM) i7", str(16 * GIB))}, []),
        (amd(("AMD Radeon Graphics", 65536)), []),
        (intel("Intel(R) UHD Graphics 770", 29000), []),
        (nvidia("NVIDIA GeForce RTX 4060 Ti, [N/A]"), []),
        (drm(0, "0x8086", "0x56a0") | {"llama-server": prints("Available devices:", "  (none)")}, []),
        (drm(0, "0x10de", "0x2204") | amd(("AMD Radeon 780M", 512)), []),
        (windows(("Microsoft Basic Display Adapter", "VEN_1234&DEV_1111", None)), []),
        ({"powershell.exe": "exit 1", "llama-server": "exit 127"}, ["powershell.exe", "llama-server"]),
        ({"nvidia-smi": "echo 'Failed to initialize NVML'; exit 18"}, ["nvidia-smi"]),
        (nvidia("No devices were found") | {"amd-smi": [7], "xpu-smi": "echo"}, ["nvidia-smi", "amd-smi", "xpu-smi"]),
    ],
)
def test_what_does_not_tell_is_not_guessed(machine, programs, failed):
    machine(programs)
    assert (rig_of(look(), DEVICES), look().failed) == (None, failed)


@pytest.mark.parametrize(("total", "sold"), [(35.1, 36), (11.5, 12), (15.4, 16), (93.9, 96)])
def test_system_memory_is_told_as_it_was_sold(machine, total, sold):
    machine({}, total)
    assert look().ram_gb == sold


@pytest.mark.parametrize("gib", [18, 36])
def test_a_mac_has_the_memory_that_it_reports(machine, gib):
    machine({"sysctl": prints("Apple M3 Pro", str(gib * GIB))}, gib)
    assert look().description == f"Apple M3 Pro, and {gib} GB of system memory"


def test_a_card_with_added_memory_has_its_own_record(machine):
    machine(nvidia("NVIDIA GeForce RTX 4090 D, 49140"))
    names = {"d-24gb": ("NVIDIA GeForce RTX 4090 D", 24), "d-48gb": ("NVIDIA GeForce RTX 4090 D 48GB", 48)}
    cards = {
        id: Hardware(name=name, vendor="nvidia", kind="discrete", memory_gb=gb) for id, (name, gb) in names.items()
    }
    assert rig_of(look(), DEVICES | cards).id == "d-48gb"


def test_a_card_that_its_makers_tool_reports_ends_the_search(machine):
    machine(nvidia("NVIDIA GeForce RTX 3090, 24576") | {"powershell.exe": "exit 1", "llama-server": "exit 1"})
    assert look().failed == []


@needs("pwsh")
def test_powershell_runs_our_question_about_windows_adapters(machine, tmp_path):
    stand_ins = r"""
    function Get-CimInstance {
      [pscustomobject]@{Name = 'Remote Display'; PNPDeviceID = 'SWD\REMOTE'}
      [pscustomobject]@{Name = 'AMD Radeon RX 7900 XTX'; PNPDeviceID = 'PCI\VEN_1002&DEV_744C\6&1'}
    }
    function Get-ItemProperty($LiteralPath) {
      @{
        'HKLM:\SYSTEM\CurrentControlSet\Enum\PCI\VEN_1002&DEV_744C\6&1' = @{Driver = '{4d36e968}\0001'}
        'HKLM:\SYSTEM\CurrentControlSet\Control\Class\{4d36e968}\0001' = @{'HardwareInformation.qwMemorySize' = 24GB}
      }[$LiteralPath]
    }
    """
    variables = " ".join(f"{name}={value}" for name, value in (QUIET_POWERSHELL | {"HOME": tmp_path}).items())
    machine({"powershell.exe": f'PATH=/usr/bin:/bin {variables} {PWSH} "$1" "$2" "$3" {shlex.quote(stand_ins)}"$4"'})
    assert look().devices == [drivers.Seen("AMD Radeon RX 7900 XTX", "amd", 24)]


def found(scratch, *options):
    done = scratch.cli("find", "--format", "json", *options)
    return json.loads(done.stdout)["rig"], done.stderr


def test_find_says_what_it_saw(scratch, machine):
    machine(nvidia("NVIDIA GeForce RTX 3090, 24576"), 62.6)
    rig, said = found(scratch)
    assert rig == {"devices": [{"id": "card", "count": 1}], "ram_gb": 64, "ram_is_assumed": False, "choices": []}
    assert said == "This machine has NVIDIA GeForce RTX 3090 (24 GB), and 64 GB of system memory.\n"
    assert found(scratch, "--ram", "128GB")[0]["ram_gb"] == 128


def test_where_it_cannot_tell_it_asks_or_names_the_flag(scratch, machine, monkeypatch):
    machine({"nvidia-smi": "exit 9"})
    said = scratch.cli("find", expect=1).stderr
    assert "nvidia-smi is installed, but" in said and '--hardware, such as "RX 7800 XT" or "no GPU, 32 GB RAM"' in said
    monkeypatch.setattr(terminal, "on_terminal", lambda: True)
    done = cli("find", "--root", scratch.root, stdin="3009\n2x 3090\n")
    assert "Did you mean card" in done.stderr and "2× Card" in done.stdout


def test_find_says_what_it_chose_and_assumed(scratch):
    small = "name: Test Card 8GB\nvendor: nvidia\nkind: discrete\nmemory_gb: 8\n"
    scratch.write("hardware/small.yaml", small)
    rig, said = found(scratch, "--hardware", "nvidia test")
    assert rig == {"devices": [{"id": "small", "count": 1}], "ram_gb": 16, "ram_is_assumed": True, "choices": ["card"]}
    assert "If you meant another, name it: Card." in said and "16 GB of system memory is assumed" in said
    assert "as fast as the Card" in found(scratch, "--hardware", "20 GB NVIDIA")[1]


@pytest.mark.parametrize("amount", ["0", "-4", "nan", "inf", "much"])
def test_system_memory_must_be_an_amount(scratch, amount):
    assert "such as 32" in scratch.cli("find", "--hardware", "3090", "--ram", amount, expect=2).stderr


@pytest.mark.parametrize("arguments", [("find", "4070"), ("try", "--hardware", "RTX", "4070")])
def test_a_rig_without_its_option_or_its_quotes_is_told_where_to_go(arguments):
    said = cli(*arguments, expect=2).stderr
    assert "'4070'" in said and '--hardware "RTX 4070"' in said
