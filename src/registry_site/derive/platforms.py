"""Which hardware an engine, an image or a quantization can use at all.

The tables follow the installation and quantization pages of each engine. Where they are silent, a recipe is
offered only for the vendor that it was run on.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from registry_site.launch.docker import ImageName
from registry_site.launch.engines import engine_label
from registry_site.records.hardware import Hardware
from registry_site.records.recipe import Recipe

GPU_VENDORS = ("nvidia", "amd", "intel")
_VENDOR_NAMES = {"nvidia": "NVIDIA", "amd": "AMD", "intel": "Intel", "apple": "Apple", "cpu": "CPU"}


@dataclass(frozen=True)
class Restriction:
    """What `subject` needs: one of the `platforms` (a vendor, or cpu), and on NVIDIA a compute capability."""

    subject: str
    platforms: tuple[str, ...]
    least_compute_capability: float | None = None
    arm_only: bool = False


PORTABLE_ENGINES = ("llama.cpp", "ollama")
"""They run the same command on every platform, given a build for it."""
ENGINES = {"vllm": (GPU_VENDORS, 7.5), "sglang": (("nvidia", "amd"), 7.5), "mlx": (("apple",), None)}
BACKENDS = {
    "rocm|hip": ("amd",),
    "xpu|sycl|intel": ("intel",),
    "vulkan": GPU_VENDORS,
    r"cuda|cu\d{2,3}|nvidia": ("nvidia",),
    "metal": ("apple",),
    "cpu": ("cpu",),
}
QUANTIZATIONS = (
    ("mlx", ("apple",), None),
    (r"exl\d", ("nvidia",), None),
    ("mxfp4", ("nvidia", "amd"), 8.0),
    ("fp4", ("nvidia",), 7.5),
    ("fp8", ("nvidia",), 7.5),
    ("awq|gptq|autoround|w4a16|int4", ("nvidia", "intel"), 7.5),
)
_GGUF = re.compile(r"(?<![a-z])[it]?q\d|gguf|mxfp4|b?f(16|32)", re.IGNORECASE)


def platform_of(hardware: Hardware) -> str:
    return "cpu" if hardware.kind == "cpu" else hardware.vendor


def restrictions_of(recipe: Recipe, hardware: Hardware) -> tuple[Restriction, ...]:
    """The tables, widened by the fact that the recipe did run on its own hardware."""
    home, capability = platform_of(hardware), _compute_capability(hardware)
    return tuple(
        Restriction(
            found.subject,
            found.platforms if home in found.platforms else (*found.platforms, home),
            min(least, capability or least) if (least := found.least_compute_capability) else None,
            found.arm_only,
        )
        for found in _restrictions(recipe, home)
    )


def _restrictions(recipe: Recipe, home: str) -> Iterator[Restriction]:
    engine, quantization = recipe.engine, recipe.quantization
    label, portable = engine_label(engine.name), engine.name in PORTABLE_ENGINES
    if not portable:
        yield Restriction(label, *ENGINES.get(engine.name, ((home,), None)))
    if recipe.image:
        image = ImageName.parse(recipe.image)
        words = f"{image.name} {image.tag or ''}".lower()
        yield Restriction(
            "its image", _backend_platforms(words) or (home,), arm_only=bool(re.search("aarch64|arm64", words))
        )
    elif engine.backend and not portable:
        yield Restriction(f"its {engine.backend} build", _backend_platforms(engine.backend) or (home,))
    if "custom-kernel" in recipe.caveats:
        yield Restriction("its custom kernel", (home,))
    if quantization and portable and not _GGUF.search(quantization) and re.search("fp[48]|mlx", quantization.lower()):
        yield Restriction(f"{quantization} in {label}", (home,))
    elif quantization and not portable and engine.name != "mlx":
        for pattern, platforms, least in QUANTIZATIONS:
            if re.search(pattern, quantization.lower()):
                yield Restriction(f"{quantization} in {label}", platforms, least)
                break


def _backend_platforms(words: str) -> tuple[str, ...] | None:
    return next(
        (platforms for names, platforms in BACKENDS.items() if re.search(rf"(?<![a-z])({names})(?![a-z])", words)), None
    )


def _compute_capability(hardware: Hardware) -> float | None:
    stated = hardware.compute_capability
    return float(re.sub("[a-z]", "", stated)) if stated and hardware.vendor == "nvidia" else None


def barrier(restrictions: tuple[Restriction, ...], hardware: Hardware) -> str | None:
    """Why this hardware cannot run it, whatever its memory."""
    for restriction in restrictions:
        subject, least = restriction.subject, restriction.least_compute_capability
        if platform_of(hardware) not in restriction.platforms:
            vendors = " or ".join(_VENDOR_NAMES.get(platform, platform) for platform in restriction.platforms)
            return f"{subject} needs {vendors} hardware"
        if least and (_compute_capability(hardware) or least) < least:
            return f"{subject} needs compute capability {least}, and this card has {hardware.compute_capability}"
        if restriction.arm_only and (hardware.vendor, hardware.kind) != ("nvidia", "unified"):
            return f"{subject} is built for Arm machines"
    return None
