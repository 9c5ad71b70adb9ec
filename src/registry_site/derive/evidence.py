"""A measurement, judged against its recipe."""

from dataclasses import dataclass
from typing import Literal

from registry_site.derive.plausibility import Doubt, Limits, doubts_about
from registry_site.derive.serving import speculative_label, speculative_method
from registry_site.records.measurement import Measurement, Point

State = Literal["current", "stale", "unbound"]
Kind = Literal["everyday", "conditional"]


@dataclass(frozen=True)
class Speculation:
    """The speculative decoding that a run counts as having. `method` is none where it was off, null where unknown."""

    method: str | None
    per_recipe: bool

    @property
    def words(self) -> str:
        if self.method is None:
            return "speculation not stated"
        said = "no speculation" if self.method == "none" else f"with {speculative_label(self.method)}"
        return f"{said} (per recipe)" if self.per_recipe else said


@dataclass(frozen=True)
class Evidence:
    name: str
    measurement: Measurement
    state: State
    speculation: Speculation
    doubts: tuple[tuple[Doubt, ...], ...]
    """For each point."""

    @property
    def suspicions(self) -> list[str | None]:
        return ["; ".join(doubt.text for doubt in doubts) or None for doubts in self.doubts]

    @property
    def kind(self) -> Kind:
        return (
            "everyday" if self.measurement.workload == "prose" or self.speculation.method == "none" else "conditional"
        )

    @property
    def sound_points(self) -> list[Point]:
        return [point for point, doubts in zip(self.measurement.points, self.doubts, strict=True) if not doubts]


def speculation_of(run: str | None, recipe: str | None) -> Speculation:
    """Where the run and the recipe disagree, it counts as on."""
    run = speculative_method(run)
    if run is None or (run == "none" and recipe not in (None, "none")):
        return Speculation(recipe, per_recipe=recipe is not None)
    return Speculation(run, per_recipe=False)


def weigh(
    name: str, measurement: Measurement, fingerprint: str, speculative: str | None, limits: Limits, mismatch: str | None
) -> Evidence:
    """`mismatch` is what tells the run's model apart from the recipe's. Whoever binds a run vouches against it."""
    state: State = (
        "unbound" if not measurement.fingerprint else "current" if measurement.fingerprint == fingerprint else "stale"
    )
    if state == "stale":
        # It ran something else, so today's recipe says nothing about it.
        speculative, limits = None, Limits()
    speculation = speculation_of(measurement.speculative, speculative)
    of_all = [Doubt("model", f"the server ran something else: {mismatch}")] if mismatch and state == "unbound" else []
    doubts = tuple(
        (*of_all, *doubts_about(point, limits, speculation.method == "none")) for point in measurement.points
    )
    return Evidence(name, measurement, state, speculation, doubts)
