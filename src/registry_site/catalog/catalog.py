"""The catalog: everything that is published, and its indexes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from registry_site.catalog.published import Counts, HardwareRow, ModelRow, PublishedDownload, PublishedRecipe, RecipeRow
from registry_site.derive.headline import rank
from registry_site.derive.intelligence import Capability, capability_by_model, leading_index
from registry_site.derive.related import Peer, Related, RelatedIndex, RigKey
from registry_site.derive.rig import usable_gib
from registry_site.launch.engines import engine_label
from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.records.own_files import OwnFiles
from registry_site.records.settings import Settings
from registry_site.records.upstream import Upstream

_ROW_FIELDS = set(RecipeRow.model_fields)
_DETAIL_FIELDS = set(PublishedRecipe.model_fields) - _ROW_FIELDS - {"measurements", "related"}


class RecipeJson(NamedTuple):
    """A published recipe as JSON, which is small and quick to pass between workers. Each part can be read alone."""

    row: bytes
    details: bytes
    measurements: bytes

    @classmethod
    def of(cls, recipe: PublishedRecipe) -> "RecipeJson":
        return cls(json_of(recipe, _ROW_FIELDS), json_of(recipe, _DETAIL_FIELDS), json_of(recipe, {"measurements"}))

    def whole(self, related: Iterable[Related] = ()) -> bytes:
        return spliced(*self, related=(to_json(vars(item)) for item in related))


class Entry(NamedTuple):
    file: str
    row: RecipeRow
    json: RecipeJson


class Catalog:
    def __init__(
        self,
        settings: Settings,
        upstream: Upstream,
        hardware: Mapping[str, Hardware],
        models: Mapping[str, Model],
        downloads: Mapping[str, tuple[PublishedDownload, ...]],
        entries: Mapping[str, Entry],
        own_files: OwnFiles,
    ) -> None:
        self.settings, self.upstream, self.entries, self.own_files = settings, upstream, entries, own_files
        listed = (entry.row for entry in entries.values() if entry.row.status != "withdrawn")
        self.rows = sorted(listed, key=lambda row: (rank(row.headline), row.id))
        self.by_hardware: dict[str, list[RecipeRow]] = defaultdict(list)
        self.by_model: dict[str, list[RecipeRow]] = defaultdict(list)
        for row in self.rows:
            for id in row.hardware.counts:
                self.by_hardware[id].append(row)
            self.by_model[row.model].append(row)
        self.hardware = {
            id: HardwareRow(
                **vars(device), id=id, usable_gib=round(usable_gib(device), 2), recipe_count=len(self.by_hardware[id])
            )
            for id, device in hardware.items()
        }
        capabilities = capability_by_model(models, leading_index(models.values(), settings.rank_by))
        self.models = {
            id: self._model_row(id, model, downloads[id], capabilities.get(id)) for id, model in models.items()
        }
        self.former_ids = {former: id for id, entry in entries.items() for former in entry.row.former_ids}
        # A recipe's page, that page's key and its JSON ask one after another.
        self.related = lru_cache(maxsize=1)(self._related_to)

    def _model_row(
        self, id: str, model: Model, downloads: tuple[PublishedDownload, ...], capability: Capability | None
    ) -> ModelRow:
        return ModelRow(
            **vars(model) | {"downloads": downloads}, id=id, capability=capability, recipe_count=len(self.by_model[id])
        )

    def recipe(self, id: str) -> PublishedRecipe:
        """The recipe with this id, or with this among its former ids."""
        _, row, json = self.entries[self.former_ids.get(id, id)]
        rest = from_json(spliced(json.details, json.measurements))
        return PublishedRecipe.model_validate(vars(row) | rest | {"related": self.related(row.id)})

    def bare_recipe(self, id: str) -> PublishedRecipe:
        """Without its measurements and related recipes, which take the longest to read."""
        _, row, json = self.entries[id]
        return PublishedRecipe.model_validate(vars(row) | from_json(json.details) | {"measurements": ()})

    def recipe_json(self, id: str) -> bytes:
        entry = self.entries[self.former_ids.get(id, id)]
        return entry.json.whole(self.related(entry.row.id))

    def _related_to(self, id: str) -> tuple[Related, ...]:
        return self._related.related_to(_peer(self.entries[id].row))

    @cached_property
    def counts(self) -> Counts:
        measurements = sum(row.measurement_count for row in self.rows)
        return Counts(
            recipes=len(self.rows), hardware=len(self.hardware), models=len(self.models), measurements=measurements
        )

    @property
    def checked(self) -> date | None:
        """The median, so that neither a run that was cut short nor one repository that never answers decides it."""
        days = sorted(answer.checked for answer in self.upstream.hub.values())
        return days[(len(days) - 1) // 2] if days else None

    @cached_property
    def _related(self) -> RelatedIndex:
        return RelatedIndex(map(_peer, self.rows), self.hardware)


def _peer(row: RecipeRow) -> Peer:
    rig = RigKey.of(row.hardware)
    return Peer(row.id, row.model, row.family, rig, row.rig, engine_label(row.engine.name), row.quantization)


def json_of(document: BaseModel, only: set[str] | None = None) -> bytes:
    return document.__pydantic_serializer__.to_json(document, include=only)


def spliced(*objects: bytes, **lists: Iterable[bytes]) -> bytes:
    """One JSON object with the fields of all `objects`, and then a field for each list. No name may come twice."""
    fields = [text[1:-1] for text in objects if text != b"{}"]
    fields += [b'"%s":[%s]' % (name.encode(), b",".join(items)) for name, items in lists.items()]
    return b"{%s}" % b",".join(fields)


def json_with(document: BaseModel, **lists: Iterable[bytes]) -> bytes:
    """The document as JSON, with these lists in place of its own fields of the same names."""
    return spliced(json_of(document, set(type(document).model_fields) - set(lists)), **lists)
