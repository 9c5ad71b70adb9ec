"""Which hardware an engine, an image or a quantization can use at all.

Where the tables are silent, a recipe is offered only for the vendor that it was run on. They follow these pages:
- vLLM: docs.vllm.ai/en/latest/getting_started/installation/gpu/ and, for FP8, the page FP8 W8A8; in its
  repository, docs/features/quantization/README.md and docs/getting_started/installation/gpu.rocm.inc.md.
- SGLang: docs.sglang.io/docs/hardware-platforms/overview, its pages on AMD GPUs and XPU, its installation page, and
  docs/advanced_features/quantization.md in its repository.
- MLX: ml-explore.github.io/mlx/build/html/install.html. It has a CUDA build too, which counts only for a recipe run so.
- llama.cpp: docs/docker.md in its repository. Ollama: docs.ollama.com/gpu. EXL3: the README of exllamav3.

What a word in an image's name implies (blackwell, cuda13, aarch64) is our own reading.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from registry_site.launch.docker import ImageName
from registry_site.launch.engines import engine_label
from registry_site.launch.invocation import maker_of
from registry_site.records.hardware import Hardware
from registry_site.records.recipe import Recipe

GPU_VENDORS = ("nvidia", "amd", "intel")
_VENDOR_NAMES = {"nvidia": "NVIDIA", "amd": "AMD", "intel": "Intel", "apple": "Apple", "cpu": "CPU"}


@dataclass(frozen=True)
class Restriction:
    """What `subject` needs: one of the `platforms` (a vendor, or cpu); on NVIDIA, a compute capability; and on AMD,
    one of the `gfx_targets`, if any are listed."""

    subject: str
    platforms: tuple[str, ...]
    least_compute_capability: float | None = None
    gfx_targets: tuple[str, ...] = ()
    arm_only: bool = False


class Support(NamedTuple):
    platforms: tuple[str, ...]
    least_compute_capability: float | None = None
    gfx_targets: tuple[str, ...] = ()


_MI300_AND_LATER = ("gfx942", "gfx950")
_RADEONS_IN_VLLM = ("gfx1100", "gfx1101", "gfx1150", "gfx1151", "gfx1200", "gfx1201")

PORTABLE_ENGINES = ("llama.cpp", "ollama")
"""They run the same command on every platform, given a build for it."""
ENGINES = {
    "vllm": Support(GPU_VENDORS, 7.5, ("gfx90a", *_MI300_AND_LATER, *_RADEONS_IN_VLLM)),
    "sglang": Support(GPU_VENDORS, 7.5, _MI300_AND_LATER),
    "mlx": Support(("apple",)),
}
BACKENDS = {
    "rocm|hip": Support(("amd",)),
    "xpu|sycl|intel|openvino": Support(("intel",)),
    "vulkan": Support(GPU_VENDORS),
    "blackwell": Support(("nvidia",), 10.0),
    r"cuda-?13|cu13\d": Support(("nvidia",), 7.5),
    r"cuda|cu\d{2,3}|nvidia": Support(("nvidia",)),
    "metal": Support(("apple",)),
    "cpu": Support(("cpu",)),
}
"""By a word in an image's name, or by `engine.backend`. The first that matches counts, here and below."""
_INTEGER_WEIGHTS = "awq|gptq|auto-?round|w4a16|int4"
QUANTIZATIONS = {
    "mlx": Support(("apple",)),
    r"exl\d": Support(("nvidia",)),
    "mxfp4": Support(("nvidia", "amd"), 8.0, _MI300_AND_LATER),
    "fp4": Support(("nvidia",), 7.5),
    "fp8": Support(("nvidia", "amd"), 7.5, _MI300_AND_LATER),
    _INTEGER_WEIGHTS: Support(("nvidia", "intel"), 7.5),
    "int8|w8a8|bitsandbytes|bnb|nf4": Support(("nvidia",), 7.5),
}
"""As in vLLM, which stands in for the engines that have no table of their own."""
_OWN_QUANTIZATIONS = {
    "sglang": QUANTIZATIONS | {"fp4": Support(("nvidia",), 10.0), _INTEGER_WEIGHTS: Support(("nvidia", "amd"), 7.5)},
    "mlx": {},
}
_GGUF = re.compile(r"(?<![a-z])[it]?q\d|gguf|mxfp4|b?f(16|32)")


def platform_of(hardware: Hardware) -> str:
    return "cpu" if hardware.kind == "cpu" else hardware.vendor


def restrictions_of(recipe: Recipe, hardware: Hardware) -> tuple[Restriction, ...]:
    return tuple(_widened(found, hardware) for found in _restrictions(recipe, hardware))


def _widened(found: Restriction, own: Hardware) -> Restriction:
    """Whatever the tables say, the recipe did run on its own hardware."""
    home, least, targets = platform_of(own), found.least_compute_capability, found.gfx_targets
    if home not in found.platforms:
        found = replace(found, platforms=(*found.platforms, home))
    if least and (capability := _compute_capability(own)) and capability < least:
        found = replace(found, least_compute_capability=capability)
    if targets and own.gfx_target and own.gfx_target.lower() not in targets:
        found = replace(found, gfx_targets=(*targets, own.gfx_target.lower()))
    return found


def _restrictions(recipe: Recipe, own: Hardware) -> Iterator[Restriction]:
    engine, quantization, at_home = recipe.engine, (recipe.quantization or "").lower(), Support((platform_of(own),))
    label, portable = engine_label(engine.name), engine.name in PORTABLE_ENGINES
    if not portable:
        yield Restriction(label, *ENGINES.get(engine.name, at_home))
    if recipe.image:
        image = ImageName.parse(recipe.image)
        words = f"{image.name} {image.tag or ''}".lower()
        # An image that ran on Arm is taken to be for Arm alone, unless it is the makers' own.
        arm_only = bool(re.search("aarch64|arm64", words)) or (_is_arm(own) and not maker_of(recipe.image))
        yield Restriction("its image", *_backend(words) or at_home, arm_only=arm_only)
    elif engine.backend and not portable:
        yield Restriction(f"its {engine.backend} build", *_backend(engine.backend) or at_home)
    if "custom-kernel" in map(str.lower, recipe.caveats):
        yield Restriction("its custom kernel", at_home.platforms, _compute_capability(own))
    if portable and not _GGUF.search(quantization) and re.search("fp[48]|mlx", quantization):
        yield Restriction(f"{recipe.quantization} in {label}", *at_home)
    elif not portable and (support := _quantization(engine.name, quantization)):
        yield Restriction(f"{recipe.quantization} in {label}", *support)


@lru_cache(maxsize=256)
def _backend(words: str) -> Support | None:
    return next(
        (found for names, found in BACKENDS.items() if re.search(rf"(?<![a-z])({names})(?![a-z])", words)), None
    )


@lru_cache(maxsize=256)
def _quantization(engine: str, name: str) -> Support | None:
    table = _OWN_QUANTIZATIONS.get(engine, QUANTIZATIONS)
    return next((found for pattern, found in table.items() if re.search(pattern, name)), None)


def _compute_capability(hardware: Hardware) -> float | None:
    stated = hardware.compute_capability
    return float(stated.rstrip(ascii_lowercase)) if stated and hardware.vendor == "nvidia" else None


def _is_arm(hardware: Hardware) -> bool:
    return (hardware.vendor, hardware.kind) == ("nvidia", "unified")


def barrier(restrictions: tuple[Restriction, ...], hardware: Hardware) -> str | None:
    """Why this hardware cannot run it, whatever its memory."""
    target = hardware.gfx_target and hardware.gfx_target.lower()
    for restriction in restrictions:
        subject, least = restriction.subject, restriction.least_compute_capability
        if platform_of(hardware) not in restriction.platforms:
            vendors = " or ".join(_VENDOR_NAMES.get(platform, platform) for platform in restriction.platforms)
            return f"{subject} needs {vendors} hardware"
        if least and (_compute_capability(hardware) or least) < least:
            return f"{subject} needs compute capability {least}, and this card has {hardware.compute_capability}"
        if target and restriction.gfx_targets and target not in restriction.gfx_targets:
            return f"{subject} is not known to run on this AMD chip ({target})"
        if restriction.arm_only and not _is_arm(hardware):
            return f"{subject} is built for Arm machines"
    return None
