"""Where the client reads recipes: a registry on this disk, or a published one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from registry_site.answer.runnables import Runnable
from registry_site.catalog.catalog import Catalog
from registry_site.catalog.published import HardwareRow, ModelRow, PublishedRecipe, RecipeRow
from registry_site.derive.model_names import known_model
from registry_site.derive.quantization import quantization_in
from registry_site.records.problem import Refusal, nearest
from registry_site.records.text import counted, first_few, quoted
from registry_site.site.wording import joined

_HUB_PAGE = re.compile(r"^(?:https://)?(?:huggingface|hf)\.co/([^/?#]+/[^/?#]+)(?:/(?:blob|resolve)/[^/]+/([^?#]+))?.*")
_OF_ONE_FORMAT = re.compile("gguf|mlx", re.IGNORECASE)


class RecipeSource(Protocol):
    def rows(self) -> Sequence[RecipeRow]:
        """Lists every recipe that is not withdrawn, best first."""

    def hardware(self) -> Mapping[str, HardwareRow]: ...

    def models(self) -> Mapping[str, ModelRow]: ...

    def recipe(self, id: str) -> PublishedRecipe:
        """Returns the recipe with this id or former id, even a withdrawn one."""

    def checked(self) -> date | None:
        """When the Hub was last asked about the records."""


@dataclass(frozen=True)
class LocalRegistry:
    catalog: Catalog

    def rows(self) -> Sequence[RecipeRow]:
        return self.catalog.rows

    def hardware(self) -> Mapping[str, HardwareRow]:
        return self.catalog.hardware

    def models(self) -> Mapping[str, ModelRow]:
        return self.catalog.models

    def recipe(self, id: str) -> PublishedRecipe:
        if id not in self.catalog.entries and id not in self.catalog.former_ids:
            raise no_such_recipe(id, self.rows())
        return self.catalog.recipe(id)

    def checked(self) -> date | None:
        return self.catalog.checked


def age_of(source: RecipeSource, rows: Sequence[RecipeRow], today: date | None = None) -> str:
    """Says in a sentence how old the records are."""

    def dated(day: date) -> str:
        days = ((today or date.today()) - day).days
        return f"{day}, {counted(days, 'day')} ago" if days > 0 else str(day)

    if checked := source.checked():
        return f"These records were checked against the Hub on {dated(checked)}."
    newest = max((row.updated for row in rows if row.updated), default=None)
    unchecked = "These records have not been checked against the Hub."
    return f"{unchecked} The newest recipe or speed is of {dated(newest)}." if newest else unchecked


def no_such_recipe(id: str, rows: Sequence[RecipeRow]) -> Refusal:
    ids = [row.id for row in rows]
    close = [known for known in ids if id.lower() in known][:3] or list(filter(None, [nearest(id, ids)]))
    suggestions = " or ".join(quoted(known, 150) for known in close)
    advice = f"Did you mean {suggestions}?" if close else "`registry-site find` lists the recipes for a rig."
    advice += f" For that model's steps, use `find --model {id}`." if any(row.model == id for row in rows) else ""
    return Refusal(f"There is no recipe {quoted(id, 150)}. {advice}")


def model_and_weights(
    typed: str, models: Mapping[str, ModelRow], runnables: Sequence[Runnable]
) -> tuple[str, str | None]:
    """A file, a tag or a repository of quantized weights means those very weights, and any other name a model."""
    named = _HUB_PAGE.sub(lambda page: joined("/", page[1], page[2]), typed.strip())
    named = named.replace("\\", "/").rpartition("/")[2] if re.match(r"[~/.]|\w:\\", named) else named
    is_a_model = named in models or any(named.lower() == (model.repo or "").lower() for model in models.values())
    if not is_a_model and (found := next((each for each in runnables if each.has_weights(named)), None)):
        return found.model, named
    try:
        return model_named(named, models), None
    except Refusal:
        if not (known := known_model(named.rpartition("/")[2] if named.endswith(".gguf") else named, models)):
            raise
    if not (quantization_in(named) or _OF_ONE_FORMAT.search(named)):
        return known.id, None
    raise Refusal(
        f"{quoted(typed, 150)} is of {known.record.name}, but we have no steps for those very weights here."
        f" --model {known.id} gives its best, and lists its other downloads."
    )


def model_named(typed: str, models: Mapping[str, ModelRow]) -> str:
    """By its id, name, repository or an alias, whatever the spacing and punctuation."""
    if typed in models:
        return typed
    wanted = _bare(typed)
    names = {
        id: {_bare(name) for name in (id, model.name, model.repo, *model.aliases) if name}
        for id, model in models.items()
    }
    found = [id for id in names if wanted in names[id]] or [
        id for id in names if wanted and any(wanted in name for name in names[id])
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(f"{quoted(typed)} could be any of: {first_few(found, 8)}. Name one of them.")
    close = nearest(typed, list(models))
    advice = f"Did you mean {close}?" if close else "`registry-site find --all` lists those that run on a rig."
    raise Refusal(f"There is no model {quoted(typed)}. {advice}")


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
