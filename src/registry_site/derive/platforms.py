"""Which hardware a recipe's engine, image and quantization can use at all.

Where nothing is known, a recipe is offered only for the platform that it was run on. What a word in an image's name
implies (blackwell, cuda13, aarch64) is our own reading.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase
from typing import Self

from registry_site.launch.docker import ImageName
from registry_site.launch.engine import EngineSpec
from registry_site.launch.engines import engine_named
from registry_site.launch.invocation import Invocation
from registry_site.launch.recognition import maker_of
from registry_site.launch.support import AT_HOME, GPU_VENDORS, Support
from registry_site.records.fields import Published
from registry_site.records.hardware import Hardware
from registry_site.records.recipe import Recipe

_BACKENDS = {
    "rocm|hip": Support(("amd",)),
    "xpu|sycl|intel|openvino": Support(("intel",)),
    "vulkan": Support(GPU_VENDORS),
    "blackwell": Support(("nvidia",), 10.0),
    r"cuda-?13|cu13\d": Support(("nvidia",), 7.5),
    r"cuda|cu\d{2,3}|nvidia": Support(("nvidia",)),
    "metal": Support(("apple",)),
    "cpu": Support(("cpu",)),
}
"""By a word in an image's name, or by `engine.backend`. The first that matches counts."""


class Restriction(Published):
    """What `subject` needs: one of the `platforms` (a vendor, or cpu); on NVIDIA, a compute capability; and on AMD,
    one of the `gfx_targets`, if any are listed."""

    subject: str
    platforms: tuple[str, ...]
    least_compute_capability: float | None = None
    gfx_targets: tuple[str, ...] = ()
    arm_only: bool = False
    x86_only: bool = False

    @classmethod
    def of(cls, subject: str, support: Support, *, arm_only: bool = False, x86_only: bool = False) -> Self:
        return cls(subject=subject, **support._asdict(), arm_only=arm_only, x86_only=x86_only)


def restrictions_of(recipe: Recipe, own: Hardware, invocation: Invocation | None = None) -> list[Restriction]:
    restrictions = [
        *engine_restrictions(engine_named(recipe.engine.name), recipe.quantization),
        *_build_restrictions(recipe, own),
    ]
    if invocation:
        restrictions += [Restriction.of(*asked) for asked in invocation.spec.restrictions(invocation)]
    return [_widened(each, own) for each in restrictions]


@lru_cache(maxsize=256)
def engine_restrictions(spec: EngineSpec, quantization: str | None) -> tuple[Restriction, ...]:
    """What the engine and the quantization need, whatever the build."""
    needs = {
        spec.label: spec.support,
        f"{quantization} in {spec.label}": spec.support_for((quantization or "").lower()),
    }
    return tuple(Restriction.of(subject, support) for subject, support in needs.items() if support)


def _widened(restriction: Restriction, own: Hardware) -> Restriction:
    """Whatever the tables say, the recipe did run on its own hardware."""
    least, targets = restriction.least_compute_capability, restriction.gfx_targets
    if least and (capability := compute_capability(own)):
        least = min(least, capability)
    if targets and own.gfx_target:
        targets = tuple(dict.fromkeys([*targets, own.gfx_target.lower()]))
    platforms = tuple(dict.fromkeys([*restriction.platforms, platform_of(own)]))
    return restriction.model_copy(
        update={"platforms": platforms, "least_compute_capability": least, "gfx_targets": targets}
    )


def _build_restrictions(recipe: Recipe, own: Hardware) -> Iterator[Restriction]:
    spec, backend = engine_named(recipe.engine.name), recipe.engine.backend
    if recipe.image:
        image = ImageName.parse(recipe.image)
        words = f"{image.name} {image.tag or ''}".lower()
        # An image is taken to be for the kind of processor that it ran on alone, unless it is the makers' own.
        for_one_kind = not maker_of(recipe.image) or bool(re.search("aarch64|arm64|x86|amd64", words))
        arm = is_arm(own) or bool(re.search("aarch64|arm64", words))
        yield Restriction.of(
            "its image",
            spec.images.support(words) or _backend(words),
            arm_only=for_one_kind and arm,
            x86_only=for_one_kind and not arm,
        )
    elif backend and spec.support:
        yield Restriction.of(f"its {backend} build", _backend(backend))
    if "custom-kernel" in map(str.lower, recipe.caveats):
        yield Restriction.of("its custom kernel", AT_HOME._replace(least_compute_capability=compute_capability(own)))


@lru_cache(maxsize=256)
def _backend(words: str) -> Support:
    named = (found for names, found in _BACKENDS.items() if re.search(rf"(?<![a-z])({names})(?![a-z])", words))
    return next(named, AT_HOME)


def platform_of(hardware: Hardware) -> str:
    return "cpu" if hardware.kind == "cpu" else hardware.vendor


def platform_class(hardware: Hardware) -> tuple[object, ...]:
    """Equal on devices that can run the same recipes, by the same steps."""
    return hardware.vendor, hardware.kind, hardware.compute_capability, hardware.gfx_target


def compute_capability(hardware: Hardware) -> float | None:
    stated = hardware.compute_capability
    return float(stated.rstrip(ascii_lowercase)) if stated and hardware.vendor == "nvidia" else None


def is_arm(hardware: Hardware) -> bool:
    return (hardware.vendor, hardware.kind) == ("nvidia", "unified")
