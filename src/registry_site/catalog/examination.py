"""One recipe's way from its files to its published form."""

from collections.abc import Callable
from typing import Any, NamedTuple

from registry_site import rules
from registry_site.catalog.catalog import RecipeJson
from registry_site.catalog.published import PublishedRecipe, RecipeRow
from registry_site.catalog.recipes import publish_recipe
from registry_site.derive.facts import Facts, derive
from registry_site.load.registry import RecipeFiles, Registry
from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.records.problem import Problem, errors_in

_ROW = set(RecipeRow.model_fields)
_PARTS = (_ROW, set(PublishedRecipe.model_fields) - _ROW - {"measurements", "related"}, {"measurements"})


class Examined(NamedTuple):
    """A recipe with an error has no JSON."""

    problems: list[Problem]
    former_ids: tuple[str, ...] = ()
    json: RecipeJson | None = None


class _Case(NamedTuple):
    files: RecipeFiles
    facts: Facts | None
    published: PublishedRecipe | None = None


def examine(registry: Registry, files: RecipeFiles) -> Facts | None:
    """Derives a recipe's facts, and reports on its files what the rules find."""
    return _checked(_derived(registry, files)).facts


def steps(registry: Registry, score_index: str | None) -> list[Callable[[Any], Any]]:
    """From a recipe's id to its `Examined`."""

    def published(case: _Case) -> _Case:
        files, facts, _ = case
        known = facts and facts.recipe.model in registry.models and facts.recipe.hardware.id in registry.hardware
        if not (facts and known) or errors_in(files.problems):
            return case
        return _Case(files, facts, publish_recipe(files.id, facts, registry.upstream, score_index))

    return [registry.read_recipe, lambda files: _derived(registry, files), _checked, published, _packed]


def _derived(registry: Registry, files: RecipeFiles) -> _Case:
    recipe = files.recipe.record
    if recipe is None:
        return _Case(files, None)
    # Stand-ins for records that are missing or broken, so that the recipe's other problems show in the same run.
    model = registry.models.get(recipe.model) or Model(name="?")
    hardware = registry.hardware.get(recipe.hardware.id) or Hardware(name="?", vendor="?", kind="cpu", memory_gb=1)
    return _Case(files, derive(recipe, model, hardware, files.measurements, registry.settings.approved))


def _checked(case: _Case) -> _Case:
    for finding in rules.check_recipe(case.facts) if case.facts else ():
        case.files.report(finding)
    return case


def _packed(case: _Case) -> Examined:
    files, facts, published = case
    former_ids = facts.recipe.former_ids if facts else ()
    if published is None:
        return Examined(files.problems, former_ids)
    as_json = published.__pydantic_serializer__.to_json
    return Examined(files.problems, former_ids, RecipeJson(*(as_json(published, include=part) for part in _PARTS)))
