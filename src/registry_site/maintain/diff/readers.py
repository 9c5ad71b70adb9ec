"""What readers will be told that they were not told before. Each is a line of Markdown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import chain
from typing import NamedTuple

from pydantic_core import from_json

from registry_site.answer.phrases.descriptions import Description, read_description
from registry_site.answer.phrases.language import DeviceName, vocabulary
from registry_site.answer.phrases.matching import read_phrase
from registry_site.catalog.catalog import Catalog
from registry_site.catalog.published import HardwareRow, ModelRow, RecipeRow
from registry_site.derive.rig import names_of, words_of
from registry_site.derive.weight_names import hub_publisher, outline, publisher_of, tag_publisher, url_publisher
from registry_site.launch.docker import ImageName
from registry_site.launch.recognition import read_launch
from registry_site.maintain.diff.changes import Comparison
from registry_site.maintain.diff.markdown import code, named
from registry_site.maintain.diff.picks import pick_notes, shifts
from registry_site.maintain.diff.versions import RecipeVersion, RegistryVersion
from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.records.recipe import Recipe

_DECIDES_NO_PICK = {"title", "summary", "author", "notes", "sources", "recipe_count"}
_ALIKE_FROM = 0.8
_LEAST_BORROWED_LETTERS = 4


def told_to_readers(comparison: Comparison) -> list[str]:
    """The count of changed picks leads, and a new source comes before their details, which can be long."""
    before, after = comparison.before.catalog, comparison.after.catalog
    devices = _edited(before.hardware, after.hardware)
    models, recipes = _edited(before.models, after.models), list(_edited_recipes(before, after))
    found = shifts(before, after, devices, models, recipes)
    picks = [*pick_notes(found, before.hardware, models | {row.model for row in recipes})]
    names = [*_moved_names(before.hardware, after.hardware, devices)] if devices else []
    sources = [*source_notes(comparison)] if before.models else []
    return [*picks[:1], *names, *sources, *picks[1:]]


def _edited(before: Mapping[str, HardwareRow | ModelRow], after: Mapping[str, HardwareRow | ModelRow]) -> set[str]:
    def essence(row: HardwareRow | ModelRow | None) -> object:
        return row and row.model_dump(exclude=_DECIDES_NO_PICK)

    return {id for id in {*before, *after} if essence(before.get(id)) != essence(after.get(id))}


def _edited_recipes(before: Catalog, after: Catalog) -> Iterator[RecipeRow]:
    """Each version of those that are added, removed, or published with more than other words."""
    for id in {*before.entries, *after.entries}:
        entries = [entry for side in (before, after) if (entry := side.entries.get(id))]
        if len(entries) == 2 and entries[0].json == entries[1].json:
            continue
        essences = [from_json(entry.json.whole()) | dict.fromkeys(_DECIDES_NO_PICK) for entry in entries]
        if len(entries) == 1 or essences[0] != essences[1]:
            yield from (entry.row for entry in entries)


def _moved_names(before: Mapping[str, Hardware], after: Mapping[str, Hardware], edited: set[str]) -> Iterator[str]:
    """Whoever types a name that now leads elsewhere is given another rig's picks."""
    names = {name for side in (before, after) for id in side for name in _texts(id, side[id])}
    names |= {" ".join(name.split()[start:]) for name in names for start in range(1, len(name.split()))}
    # Only a name that shares a word with an edited device can lead to it, or away from it.
    texts = [text for side in (before, after) for id in edited & side.keys() for text in _texts(id, side[id])]
    words = set(words_of(" ".join(texts)))
    vocabularies = vocabulary(before), vocabulary(after)
    moved: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in sorted((name for name in names if words & {*words_of(name)}), key=lambda name: (len(name), name)):
        old, new = (_meaning(name, devices) for devices in vocabularies)
        if old and old != new:
            moved[old, new].append(name)
    for (old, new), typed in moved.items():
        now = f"the picks of {code(new)}" if new else "no answer"
        yield f"**A name leads elsewhere**: whoever types {named(typed)} gets {now}. It was {code(old)}."


def _texts(id: str, device: Hardware) -> list[str]:
    return [*names_of(id, device), *device.sold_in]


def _meaning(name: str, devices: Sequence[DeviceName]) -> str:
    """Empty for a name that means no listed device."""
    reading = read_phrase(name, devices) or read_description(Description.of(name), devices)
    matches = [match for match in reading.matches if not match.unlisted_gb] if reading else []
    return " + ".join(f"{match.number}× " * (match.number > 1) + match.entries[0].id for match in matches)


class Origin(NamedTuple):
    kind: str
    name: str

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.name.lower()


def source_notes(comparison: Comparison) -> Iterator[str]:
    """Look-alikes first. Only the base makes a source known, and a download that is doubted there does not."""
    users: dict[Origin, dict[str, None]] = defaultdict(dict)
    for edit in comparison.shared:
        if edit.records and isinstance(model := edit.records[1], Model):
            for origin in _of_model(model):
                users[origin][edit.file] = None
    for change in comparison.recipes:
        for origin in _of_recipe(change.after.facts.recipe):
            users[origin][comparison.after.catalog.entries[change.after.published.id].file] = None
    new = {origin.key: origin for origin in users}
    known: dict[Origin, None] = {}
    for origin in _known(comparison.before, [change.before for change in comparison.recipes]):
        if not new:
            return
        new.pop(origin.key, None)
        known[origin] = None
    twins = {origin: _twin(origin, known) for origin in new.values()}
    for origin, twin in sorted(twins.items(), key=lambda item: (item[1] is None, item[0])):
        where = named(list(users[origin]))
        if twin:
            yield f"**A new {origin.kind}, {code(origin.name)}, looks like {code(twin)}**, but is another: {where}"
        else:
            yield f"**A new {origin.kind}**, {code(origin.name)}: {where}"


def _known(base: RegistryVersion, edited: Iterable[RecipeVersion | None]) -> Iterator[Origin]:
    """The other recipes come last, so that they are read only for a source that is not found sooner."""
    yield from chain.from_iterable(map(_of_model, base.believed.models.values()))
    yield from (origin for reading in edited if reading for origin in _of_recipe(reading.facts.recipe))
    for id in base.catalog.entries:
        if recipe := base.registry.read_recipe(id).recipe.record:
            yield from _of_recipe(recipe)


def _of_model(model: Model) -> Iterator[Origin]:
    repos = filter(None, (model.repo, *(download.repo for download in model.downloads)))
    yield from (Origin("publisher", name) for name in (*map(hub_publisher, repos), *map(publisher_of, model.downloads)))
    for score in model.scores:
        yield Origin("score index", score.index)
        yield Origin("score source", url_publisher(score.source.url))


def _of_recipe(recipe: Recipe) -> Iterator[Origin]:
    names = [hub_publisher(weights.repo) for weights in recipe.weights if weights.repo]
    names += [tag_publisher(weights.tag) for weights in recipe.weights if weights.tag]
    if recipe.launch:
        invocation = read_launch(recipe.launch, recipe.engine.name)
        for load in invocation.loads:
            if "://" in load.named:
                names.append(url_publisher(load.named))
            elif invocation.spec.library or invocation.spec.fetches(load):
                names.append((tag_publisher if invocation.spec.library else hub_publisher)(load.named))
    yield from (Origin("publisher", name) for name in names)
    if recipe.image:
        image = ImageName.parse(recipe.image).name
        yield Origin("publisher of images", image.rpartition("/")[0] or image)
    if recipe.engine.repo:
        yield Origin("publisher of engines", url_publisher(recipe.engine.repo))


def _twin(origin: Origin, known: Iterable[Origin]) -> str | None:
    likeness = {other.name: _likeness(origin.name, other.name) for other in known if other.kind == origin.kind}
    return max((name for name in likeness if likeness[name] >= _ALIKE_FROM), key=likeness.__getitem__, default=None)


def _likeness(new: str, known: str) -> float:
    """Of the accounts, as their host is no likeness. `unsloth-ai` borrows a name, and so does `unsloth` elsewhere."""
    first, second = (outline(name.rpartition("/")[2]) for name in (new, known))
    borrows = len(second) >= _LEAST_BORROWED_LETTERS and second in first
    return max(SequenceMatcher(None, first, second).ratio(), _ALIKE_FROM * borrows)
