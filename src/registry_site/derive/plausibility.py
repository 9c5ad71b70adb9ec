"""Whether a measured point can be true."""

from dataclasses import dataclass
from statistics import median

from registry_site.derive.weights import read_per_token_gb
from registry_site.records.hardware import Hardware
from registry_site.records.measurement import Metric, Point
from registry_site.records.model import Model
from registry_site.records.recipe import Recipe

MARGIN_WITHOUT_SPECULATION = 1.25
MARGIN_WITH_SPECULATION = 6
MOST_FLOPS_A_DEVICE = 2e15
MOST_DISTANCE_FROM_SAMPLES = 0.1


@dataclass(frozen=True)
class Limits:
    """What a recipe's rig can do. None is unchecked."""

    decode_tps: float | None = None
    prefill_tps: float | None = None
    context: int | None = None


def limits_of(recipe: Recipe, model: Model, hardware: Hardware, context: int | None) -> Limits:
    devices, read_gb, active = recipe.hardware.count, read_per_token_gb(recipe, model), model.active_params_b
    return Limits(
        decode_tps=hardware.bandwidth_gb_s * devices / read_gb if hardware.bandwidth_gb_s and read_gb else None,
        prefill_tps=MOST_FLOPS_A_DEVICE * devices / (2 * active * 1e9) if active else None,
        context=context,
    )


def suspicion(point: Point, limits: Limits, speculation_off: bool) -> str | None:
    reasons = [_far_from_samples(point, metric) for metric in point.samples]
    margin = MARGIN_WITHOUT_SPECULATION if speculation_off else MARGIN_WITH_SPECULATION
    if point.decode_tps and limits.decode_tps and point.decode_tps > limits.decode_tps * margin:
        reasons.append(
            f"{point.decode_tps:g} tok/s is {point.decode_tps / limits.decode_tps:.1f}× the ceiling"
            f" of {limits.decode_tps:,.0f} that memory bandwidth allows one stream"
        )
    if point.prefill_tps and limits.prefill_tps and point.prefill_tps > limits.prefill_tps:
        reasons.append(
            f"a prefill of {point.prefill_tps:,.0f} tok/s needs over 2 PFLOP/s a device: a cache hit, usually"
        )
    if limits.context and (point.context or 0) > limits.context:
        reasons.append(f"its context of {point.context:,} is above the recipe's {limits.context:,}")
    return "; ".join(filter(None, reasons)) or None


def _far_from_samples(point: Point, metric: Metric) -> str | None:
    value, samples = getattr(point, metric), point.samples[metric]
    if not value or not samples:
        return None
    middle = median(samples)
    if round(abs(value - middle) - MOST_DISTANCE_FROM_SAMPLES * middle, 9) <= 0:
        return None
    return f"{metric} is {value:g}, but the median of its own samples is {middle:g}"
