"""The list of weights makes sense."""

from collections.abc import Iterator

from registry_site.derive.facts import Facts
from registry_site.records.problem import Finding


def check(facts: Facts) -> Iterator[Finding]:
    listed = facts.recipe.weights
    for position in [position for position, weights in enumerate(listed) if weights.role == "main"][1:]:
        hint = "Give this entry `role: draft` or `role: base`. For a model in several files, name the first."
        yield Finding(("weights", position), "several-main-weights", "only one entry can be the main weights", hint)
    for position, weights in enumerate(listed):
        if weights.size_gb and (weights.offloaded_gb or 0) > weights.size_gb:
            message = "more is offloaded than there are weights"
            yield Finding(("weights", position, "offloaded_gb"), "out-of-range", message, "Give both in decimal GB.")
