"""All that follows from one recipe and its measurements."""

from collections.abc import Mapping
from dataclasses import dataclass

from registry_site.derive.evidence import Evidence, weigh
from registry_site.derive.fingerprint import fingerprint
from registry_site.derive.headline import Headline, headline_of, is_reproduced, single_stream_of
from registry_site.derive.memory import Memory, allocation_of, estimate_memory
from registry_site.derive.pins import doubt_about_run, doubt_about_weights
from registry_site.derive.plausibility import Limits, limits_of
from registry_site.derive.rig import Rig
from registry_site.derive.serving import serving_facts
from registry_site.derive.status import Check, Status, checklist, status_of
from registry_site.launch.allocation import Allocation
from registry_site.launch.engine import EngineSpec
from registry_site.launch.engines import engine_named
from registry_site.launch.invocation import Invocation
from registry_site.launch.recognition import read_launch
from registry_site.records.measurement import Measurement
from registry_site.records.model import Model
from registry_site.records.problem import Finding
from registry_site.records.recipe import Recipe, Serving


@dataclass(frozen=True)
class Facts:
    recipe: Recipe
    model: Model
    rig: Rig
    invocation: Invocation | None
    fingerprint: str
    approved: bool
    doubt_about_weights: str | None
    serving: Serving
    limits: Limits
    evidence: tuple[Evidence, ...]
    headline: Headline | None
    reproduced: bool
    checks: tuple[Check, ...]
    status: Status
    allocation: Allocation
    memory: Memory | None
    findings: tuple[Finding, ...] = ()
    """What the rules find, once they have been asked."""

    @property
    def engine(self) -> EngineSpec:
        return engine_named(self.recipe.engine.name)


def derive(
    recipe: Recipe,
    model: Model,
    rig: Rig,
    measurements: Mapping[str, Measurement],
    approved: tuple[str, ...] = (),
) -> Facts:
    invocation = read_launch(recipe.launch, recipe.engine.name) if recipe.launch else None
    own_fingerprint = fingerprint(recipe)
    allocation = allocation_of(recipe, model, invocation)
    serving = serving_facts(recipe.serving, invocation, allocation)
    # A file may have been made for a longer context than its model's, so a cap casts no doubt on a measurement.
    longest = max(serving.context or 0, (invocation and invocation.stated.context) or 0) or None
    limits = limits_of(recipe, model, rig, invocation, longest)
    evidence = tuple(
        weigh(name, run, own_fingerprint, serving.speculative, limits, doubt_about_run(run, recipe, model, invocation))
        for name, run in measurements.items()
    )
    streams = [stream for run in evidence if (stream := single_stream_of(run))]
    doubt = doubt_about_weights(recipe, model, invocation)
    checks = checklist(recipe, model, invocation, serving, evidence, streams, doubt, own_fingerprint in approved)
    return Facts(
        recipe=recipe,
        model=model,
        rig=rig,
        invocation=invocation,
        fingerprint=own_fingerprint,
        approved=own_fingerprint in approved,
        doubt_about_weights=doubt,
        serving=serving,
        limits=limits,
        evidence=evidence,
        headline=headline_of(streams),
        reproduced=is_reproduced(streams),
        checks=checks,
        status=status_of(recipe, checks),
        allocation=allocation,
        memory=estimate_memory(recipe, model, rig, serving, invocation, allocation),
    )
