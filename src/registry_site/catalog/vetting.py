"""Checks the records that recipes share, and leaves out of them what is doubted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from registry_site.cache import keep, kept, key_of
from registry_site.catalog.catalog import json_of
from registry_site.catalog.downloads import publish_download
from registry_site.catalog.published import PublishedDownload
from registry_site.derive.intelligence import leading_index
from registry_site.records.fields import Published, Record
from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.records.problem import Finding, Problem, errors_in
from registry_site.records.record_file import RecordFile, key_of_documents, read_document
from registry_site.records.registry import Registry
from registry_site.records.settings import Settings
from registry_site.records.upstream import Upstream
from registry_site.rules import clashes, hardware, models, scores
from registry_site.rules.doubts import R, believed
from registry_site.rules.downloads import DownloadRules


class Hashes(Published):
    """Of what is believed of the records that a recipe draws on."""

    upstream: str
    hardware: dict[str, str]
    models: dict[str, str]


class Vetted(NamedTuple):
    registry: Registry
    """Its devices, models and settings hold only what is believed."""
    downloads: dict[str, tuple[PublishedDownload, ...]]
    """Each model's, with the doubted ones."""
    problems: list[Problem]
    """Of every file except recipes and their measurements."""
    hashes: Hashes


class _Shared(Published):
    """What the cache holds."""

    settings: Settings
    upstream: Upstream
    hardware: dict[str, Hardware]
    models: dict[str, Model]
    downloads: dict[str, tuple[PublishedDownload, ...]]
    problems: list[Problem]
    hashes: Hashes


def vetted(root: Path) -> Vetted:
    registry = Registry(root, read_shared=False)
    shared = _shared_records(registry)
    registry.settings, registry.upstream = shared.settings, shared.upstream
    registry.hardware, registry.models = shared.hardware, shared.models
    return Vetted(registry, shared.downloads, registry.listing.problems + shared.problems, shared.hashes)


def _shared_records(registry: Registry) -> _Shared:
    # These include the problems of the files that the settings name, which are read every time.
    of_settings = repr(registry.settings_file and registry.settings_file.problems)
    documents = map(partial(read_document, registry.root), registry.listing.shared_files)
    for text in dict(kept([key_of_documents(documents, of_settings)])).values():
        with suppress(ValidationError):
            return _Shared.model_validate_json(text)
    registry.read_shared()
    shared = _vet(registry)
    if not errors_in(shared.problems):
        keep([(key_of_documents((file.document for file in registry.shared_files), of_settings), json_of(shared))])
    return shared


def _vet(registry: Registry) -> _Shared:
    """Adds what it finds to the problems of the files. Each check sees only what the earlier ones believed."""
    files = registry.hardware_files
    found = [(id, each) for id, device in registry.hardware.items() for each in hardware.check(id, device)]
    registry.hardware = _sifted(registry.hardware, files, found)
    found = [*hardware.check_chips(registry.hardware), *clashes.check_hardware(registry.hardware)]
    registry.hardware = _sifted(registry.hardware, files, found)

    found = [(id, each) for id, model in registry.models.items() for each in models.check(model)]
    registry.models = _sifted(registry.models, registry.model_files, [*found, *clashes.check_models(registry.models)])
    _vet_scores(registry)
    downloads = _vet_downloads(registry)
    return _Shared.model_construct(
        settings=registry.settings,
        upstream=registry.upstream,
        hardware=registry.hardware,
        models=registry.models,
        downloads=downloads,
        problems=[problem for file in registry.shared_files for problem in file.problems],
        hashes=Hashes(
            upstream=_hash(registry.upstream),
            hardware={id: _hash(device) for id, device in registry.hardware.items()},
            models={id: _hash(model) for id, model in registry.models.items()},
        ),
    )


def _hash(record: Record) -> str:
    return key_of(json_of(record)).hex()


def _vet_scores(registry: Registry) -> None:
    usual = scores.usual_spellings(registry.models)
    for id, model in registry.models.items():
        for finding in scores.check_spelling(model, usual):
            registry.model_files[id].report(finding)
    registry.models = {id: _respelt(model, usual) for id, model in registry.models.items()}
    if (file := registry.settings_file) and (rank_by := registry.settings.rank_by):
        rank_by = next((index for index in usual.values() if scores.is_respelt(rank_by, index)), rank_by)
        settings = registry.settings.model_copy(update={"rank_by": rank_by})
        registry.settings = _reported(settings, file, [*scores.check_rank_by(rank_by, usual)])
    leading = leading_index(registry.models.values(), registry.settings.rank_by)
    registry.models = _sifted(registry.models, registry.model_files, scores.check_values(registry.models, leading))


def _respelt(model: Model, usual: Mapping[str, str]) -> Model:
    respelt = tuple(score.model_copy(update={"index": usual[score.index]}) for score in model.scores)
    return model.model_copy(update={"scores": respelt})


def _vet_downloads(registry: Registry) -> dict[str, tuple[PublishedDownload, ...]]:
    rules, found, downloads = DownloadRules(registry.models), [], {}
    for id, model in registry.models.items():
        shown = []
        for position, download in enumerate(model.downloads):
            published = publish_download(download, registry.upstream)
            for finding in rules.check(id, position, published):
                change = {"doubt": finding.message} if finding.spoils else {"projector": None}
                published = published.model_copy(update=change)
                found.append((id, finding))
            shown.append(published)
        downloads[id] = tuple(shown)
    registry.models = _sifted(registry.models, registry.model_files, found)
    return downloads


def _sifted(
    records: Mapping[str, R], files: Mapping[str, RecordFile[R]], found: Iterable[tuple[str, Finding]]
) -> dict[str, R]:
    findings = defaultdict(list)
    for id, finding in found:
        findings[id].append(finding)
    return {id: _reported(record, files[id], findings[id]) for id, record in records.items()}


def _reported(record: R, file: RecordFile[R], findings: list[Finding]) -> R:
    for finding in findings:
        file.report(finding)
    return believed(record, findings)
