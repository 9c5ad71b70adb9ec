"""From a folder of records to their problems and their catalog, reading each file once."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from registry_site import rules
from registry_site.catalog.catalog import Catalog, Entry
from registry_site.catalog.published import PublishedRecipe, RecipeRow
from registry_site.catalog.recipes import publish_recipe
from registry_site.derive.facts import Facts, derive
from registry_site.derive.intelligence import leading_index
from registry_site.load.registry import RecipeFiles, Registry
from registry_site.parallel import Progress, map_in_order, no_progress
from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.records.problem import Problem, errors_in
from registry_site.rules import former_ids, shared_records

_ROW_FIELDS = set(RecipeRow.model_fields)


class Examined(NamedTuple):
    """A recipe with an error has no JSON."""

    problems: list[Problem]
    former_ids: tuple[str, ...] = ()
    row_json: bytes = b""
    json: bytes = b""


@dataclass
class Outcome:
    """Where there are errors, the catalog holds only the recipes that have none."""

    problems: list[Problem]
    catalog: Catalog

    @property
    def errors(self) -> list[Problem]:
        return errors_in(self.problems)


@dataclass
class Memo:
    """What an earlier build found for each recipe, and from which files, so that a preview redoes only what changed."""

    found: dict[str, tuple[object, Examined, Entry | None]] = field(default_factory=dict)


def build_catalog(root: Path, workers: int = 1, progress: Progress = no_progress, memo: Memo | None = None) -> Outcome:
    registry = Registry(root)
    if registry.is_newer_format:
        newer = [problem for problem in registry.problems if problem.code == "newer-format"]
        return Outcome(newer, Catalog(registry.settings, registry.upstream, {}, {}, {}))
    _check_shared_records(registry)
    found = _examine_all(registry, workers, progress, memo)
    problems = [*registry.problems, *(problem for examined, _ in found.values() for problem in examined.problems)]
    claimed = {id: examined.former_ids for id, (examined, _) in found.items()}
    for id, finding in former_ids.check(claimed, registry.listing.recipes):
        problems.append(registry.read_recipe(id).recipe.document.place(finding))
    entries = {id: entry for id, (_, entry) in found.items() if entry}
    return Outcome(
        sorted(set(problems)),
        Catalog(registry.settings, registry.upstream, registry.hardware, registry.models, entries),
    )


def examine(registry: Registry, files: RecipeFiles) -> Facts | None:
    """Derives a recipe's facts, and reports on its files what the rules find."""
    recipe = files.recipe.record
    if recipe is None:
        return None
    # Stand-ins for records that are missing or broken, so that the recipe's other problems show in the same run.
    model = registry.models.get(recipe.model) or Model(name="unknown")
    hardware = registry.hardware.get(recipe.hardware.id) or Hardware(
        name="unknown", vendor="unknown", kind="cpu", memory_gb=1
    )
    facts = derive(recipe, model, hardware, files.measurements, registry.settings.approved)
    for finding in rules.check_recipe(facts):
        files.report(finding)
    return facts


def _check_shared_records(registry: Registry) -> None:
    for id, hardware in registry.hardware.items():
        for finding in shared_records.check_hardware(hardware):
            registry.hardware_files[id].report(finding)
    for id, model in registry.models.items():
        for finding in shared_records.check_model(model):
            registry.model_files[id].report(finding)


def _examine_all(
    registry: Registry, workers: int, progress: Progress, memo: Memo | None
) -> dict[str, tuple[Examined, Entry | None]]:
    score_index = leading_index(registry.models.values())
    ids = list(registry.listing.recipes)
    found = memo.found if memo else {}
    stamps = {id: registry.stamp(id) for id in ids} if memo else {}

    def inputs(id: str, entry: Entry | None) -> object:
        shared = entry and (registry.models.get(entry.row.model), registry.hardware.get(entry.row.hardware.id))
        return stamps.get(id), shared, score_index, registry.settings.approved, registry.upstream

    def examine_one(id: str) -> Examined:
        files = registry.read_recipe(id)
        facts = examine(registry, files)
        if facts is None:
            return Examined(files.problems)
        recipe = facts.recipe
        if (
            errors_in(files.problems)
            or recipe.model not in registry.models
            or recipe.hardware.id not in registry.hardware
        ):
            return Examined(files.problems, recipe.former_ids)
        published = publish_recipe(id, facts, registry.upstream, score_index)
        dump = PublishedRecipe.__pydantic_serializer__.to_json
        return Examined(files.problems, recipe.former_ids, dump(published, include=_ROW_FIELDS), dump(published))

    changed = [id for id in ids if id not in found or not found[id][2] or found[id][0] != inputs(id, found[id][2])]
    for done, (id, examined) in enumerate(zip(changed, map_in_order(examine_one, changed, workers), strict=True), 1):
        entry = (
            Entry(registry.listing.recipes[id], RecipeRow.model_validate_json(examined.row_json), examined.json)
            if examined.json
            else None
        )
        found[id] = (inputs(id, entry), examined, entry)
        progress("Reading recipes", done, len(changed))
    return {id: found[id][1:] for id in ids}
