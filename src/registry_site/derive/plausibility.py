"""Whether a measured point can be true."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Literal, NamedTuple

from registry_site.derive.rig import Rig
from registry_site.derive.serving import rules_out_speculation
from registry_site.derive.weights import SMALLEST_PRECISION, bits_a_weight, least_active_params_b
from registry_site.launch.engines import engine_named
from registry_site.launch.invocation import Invocation
from registry_site.records.measurement import METRIC_NAMES, Metric, Point
from registry_site.records.model import Model
from registry_site.records.recipe import Recipe

MARGIN_WITHOUT_SPECULATION = 1.25
MARGIN_WITH_SPECULATION = 6
MOST_TENSOR_PARALLEL = 16
MOST_FLOPS_A_DEVICE = 2e15
MOST_DISTANCE_FROM_SAMPLES = 0.1


@dataclass(frozen=True)
class Limits:
    """What a recipe's rig can do. None is unchecked."""

    decode_tps: float | None = None
    prefill_tps: float | None = None
    context: int | None = None
    may_speculate: bool = True
    is_loose: bool = False
    """The ceiling assumes the smallest quantization or the sparsest model, for want of a figure."""


def limits_of(recipe: Recipe, model: Model, rig: Rig, invocation: Invocation | None, context: int | None) -> Limits:
    active, bits = least_active_params_b(recipe, model), bits_a_weight(recipe, model)
    if not active:
        return Limits(context=context)
    read_gb = active * (bits or SMALLEST_PRECISION.stored) / 8
    fastest = max(part.device.bandwidth_gb_s or 0 for part in rig.parts)
    devices = min(rig.count, MOST_TENSOR_PARALLEL)
    return Limits(
        decode_tps=fastest * min(_asked_in_step(recipe, invocation) or devices, devices) / read_gb or None,
        prefill_tps=MOST_FLOPS_A_DEVICE * devices / (2 * active * 1e9),
        context=context,
        may_speculate=not rules_out_speculation(recipe, invocation),
        is_loose=not (bits and model.active_params_b),
    )


def _asked_in_step(recipe: Recipe, invocation: Invocation | None) -> int | None:
    """How many devices work on each token together. None where it may be all of them."""
    if invocation:
        stated = invocation.stated
        if stated.tensor_parallel or stated.is_tensor_parallel:
            return stated.tensor_parallel
        if invocation.whole and not invocation.config.has_role("tensor-parallel"):
            return 1
    engine = engine_named(recipe.engine.name)
    return recipe.serving.tensor_parallel or (1 if engine.understood and not engine.tensor_parallel else None)


class Doubt(NamedTuple):
    """One reason why a point cannot be true."""

    code: Literal["samples", "ceiling", "prefill", "context", "model"]
    text: str


def doubts_about(point: Point, limits: Limits, speculation_off: bool) -> Iterator[Doubt]:
    yield from (Doubt("samples", text) for metric in point.samples if (text := _far_from_samples(point, metric)))
    margin = MARGIN_WITH_SPECULATION if limits.may_speculate and not speculation_off else MARGIN_WITHOUT_SPECULATION
    if point.decode_tps and limits.decode_tps and point.decode_tps > limits.decode_tps * margin:
        yield Doubt(
            "ceiling",
            f"{point.decode_tps:g} tok/s is {point.decode_tps / limits.decode_tps:.1f}× the ceiling"
            f" of {limits.decode_tps:,.0f} that memory bandwidth allows one stream"
            + ("" if limits.may_speculate or speculation_off else ", and the launch asks for no speculation"),
        )
    if point.prefill_tps and limits.prefill_tps and point.prefill_tps > limits.prefill_tps:
        text = f"a prefill of {point.prefill_tps:,.0f} tok/s needs over 2 PFLOP/s a device: a cache hit, usually"
        yield Doubt("prefill", text)
    if limits.context and (point.context or 0) > limits.context:
        yield Doubt("context", f"its context of {point.context:,} is above the recipe's {limits.context:,}")


def _far_from_samples(point: Point, metric: Metric) -> str | None:
    value, samples = getattr(point, metric), point.samples[metric]
    if not value or not samples:
        return None
    middle = median(samples)
    if round(abs(value - middle) - MOST_DISTANCE_FROM_SAMPLES * middle, 9) <= 0:
        return None
    return f"“{METRIC_NAMES[metric]}” is {value:g}, but the median of its own samples is {middle:g}"
