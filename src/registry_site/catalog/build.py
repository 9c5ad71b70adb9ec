"""Reads a folder of records, and returns their problems and their catalog."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from registry_site import rules
from registry_site.cache import keep, kept, key_of
from registry_site.catalog.catalog import Catalog, Entry, RecipeJson
from registry_site.catalog.published import PublishedRecipe, RecipeRow
from registry_site.catalog.recipes import publish_recipe
from registry_site.catalog.vetting import Hashes, vetted
from registry_site.derive.facts import Facts, derive
from registry_site.derive.intelligence import leading_index
from registry_site.derive.rig import Rig
from registry_site.parallel import Progress, map_batches, no_progress
from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.records.problem import Problem, errors_in
from registry_site.records.record_file import key_of_documents, read_document
from registry_site.records.registry import RecipeFiles, Registry
from registry_site.rules import former_ids


@dataclass
class Outcome:
    """Where there are errors, the catalog holds only the recipes that have none."""

    problems: list[Problem]
    catalog: Catalog

    @property
    def errors(self) -> list[Problem]:
        return errors_in(self.problems)

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "warning"]


def build_catalog(root: Path, workers: int = 1, progress: Progress = no_progress) -> Outcome:
    registry, downloads, problems, hashes = vetted(root)
    settings, upstream = registry.settings, registry.upstream
    if registry.is_newer_format:
        newer = [problem for problem in problems if problem.code == "newer-format"]
        return Outcome(newer, Catalog(settings, upstream, {}, {}, {}, {}, registry.own_files))
    recipes = _Recipes(registry, hashes).found(workers, progress)
    problems += [problem for found in recipes.values() for problem in found.problems]
    claimed = {id: found.former_ids for id, found in recipes.items()}
    for id, finding in former_ids.check(claimed, registry.listing.recipes):
        problems.append(registry.read_recipe(id).recipe.document.place(finding))
    entries = {id: found.entry for id, found in recipes.items() if found.entry}
    catalog = Catalog(settings, upstream, registry.hardware, registry.models, downloads, entries, registry.own_files)
    return Outcome(sorted(set(problems)), catalog)


class _Found(NamedTuple):
    """A recipe with an error has no entry."""

    problems: list[Problem]
    former_ids: tuple[str, ...]
    entry: Entry | None


class _Processed(NamedTuple):
    """What a worker hands back for one recipe."""

    key: bytes
    problems: list[Problem]
    former_ids: tuple[str, ...] = ()
    json: RecipeJson | None = None


class _Recipes:
    """Only a parsed recipe names its model and devices, so those are no part of its key. Their hashes are kept with
    the result, which counts only while they hold."""

    def __init__(self, registry: Registry, hashes: Hashes) -> None:
        self._registry, self._hashes, settings = registry, hashes, registry.settings
        self._score_index = leading_index(registry.models.values(), settings.rank_by)
        self._shared = key_of(repr((self._score_index, settings.approved)), hashes.upstream)

    def found(self, workers: int, progress: Progress) -> dict[str, _Found]:
        files, found, keys = self._registry.listing.recipes, dict(self._kept()), {}
        changed = [id for id in files if id not in found]
        results = map_batches(self._process, changed, workers)
        for done, (id, result) in enumerate(zip(changed, results, strict=True), 1):
            keys[id] = result.key
            found[id] = _Found(result.problems, result.former_ids, result.json and self._entry(id, result.json))
            progress("Reading recipes", done, len(changed))
        sound = ((key, found[id].problems, found[id].entry) for id, key in keys.items())
        keep((key, self._to_keep(problems, entry)) for key, problems, entry in sound if entry)
        return {id: found[id] for id in files}

    def _process(self, ids: Sequence[str]) -> list[_Processed]:
        read = list(map(self._registry.read_recipe, ids))
        derived = [check_recipe(self._registry, files) for files in read]
        published = list(map(self._published, read, derived))
        return [
            _Processed(
                key_of_documents(files.documents, self._shared),
                files.problems,
                facts.recipe.former_ids if facts else (),
                RecipeJson.of(recipe) if recipe else None,
            )
            for files, facts, recipe in zip(read, derived, published, strict=True)
        ]

    def _published(self, files: RecipeFiles, facts: Facts | None) -> PublishedRecipe | None:
        if facts is None or errors_in(files.problems):
            return None
        registry, recipe = self._registry, facts.recipe
        is_linked = recipe.model in registry.models and all(id in registry.hardware for id in recipe.hardware.counts)
        return publish_recipe(files.id, facts, registry.upstream, self._score_index) if is_linked else None

    def _entry(self, id: str, parts: RecipeJson) -> Entry:
        return Entry(self._registry.listing.recipes[id], RecipeRow.model_validate_json(parts.row), parts)

    def _to_keep(self, problems: list[Problem], entry: Entry) -> bytes:
        return b"\n".join((self._links_of(entry.row), json.dumps(list(map(astuple, problems))).encode(), *entry.json))

    def _kept(self) -> Iterator[tuple[str, _Found]]:
        listing, read = self._registry.listing, partial(read_document, self._registry.root)
        ids = {key_of_documents(map(read, listing.files_of(id)), self._shared): id for id in listing.recipes}
        for key, value in kept(ids):
            links, problems, *parts = value.split(b"\n")
            entry = self._entry(ids[key], RecipeJson(*parts))
            if links == self._links_of(entry.row):
                yield ids[key], _Found([Problem(*each) for each in json.loads(problems)], entry.row.former_ids, entry)

    def _links_of(self, row: RecipeRow) -> bytes:
        return repr((self._hashes.models.get(row.model), *map(self._hashes.hardware.get, row.hardware.counts))).encode()


def check_recipe(registry: Registry, files: RecipeFiles) -> Facts | None:
    """Derives a recipe's facts, and adds what the rules find to the problems of its files."""
    recipe = files.recipe.record
    if recipe is None:
        return None
    # Stand-ins for records that are missing or broken, so that the recipe's other problems show in the same run.
    model = registry.models.get(recipe.model) or Model(name="?")
    devices = {
        id: registry.hardware.get(id) or Hardware(name="?", vendor="?", kind="cpu", memory_gb=1)
        for id in recipe.hardware.counts
    }
    rig = Rig.recorded(recipe.hardware, devices)
    facts = derive(recipe, model, rig, files.measurements, registry.settings.approved)
    findings = tuple(rules.check_recipe(facts))
    for finding in findings:
        files.report(finding)
    return replace(facts, findings=findings)
