"""The home page, and the files that its script reads. Those are no part of the API."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar, get_args

from pydantic_core import to_json

from registry_site.answer.adviser import most_capable_first
from registry_site.answer.fit import device_barrier
from registry_site.answer.phrases import phrase_data
from registry_site.answer.runnables import Runnable
from registry_site.answer.sentences import ROLES, SENTENCES, say
from registry_site.answer.steps import agents_of, recipe_option_start, suggested_program, suggested_start
from registry_site.catalog.catalog import Catalog
from registry_site.catalog.published import HardwareRow, ModelRow, RecipeRow
from registry_site.derive.caveats import KNOWN
from registry_site.derive.constants import CONSTANTS
from registry_site.derive.platforms import platform_class, platform_of
from registry_site.derive.rig import VENDOR_NAMES, Devices, only_system
from registry_site.derive.start.installing import memory_limit, on_windows
from registry_site.derive.throughput import family_of, gains_from_drafts, prefill_tflops
from registry_site.launch.engines import engine_label, engine_named
from registry_site.launch.recognition import read_launch
from registry_site.launch.start import SYSTEM_NAMES, Program, Start
from registry_site.launch.tuning import OF_THE_MODEL, Choice, Tuning
from registry_site.records.hardware import Hardware
from registry_site.records.text import in_reading_order
from registry_site.site import wording
from registry_site.site.filters import TERMS
from registry_site.site.pages.hardware_list import in_groups
from registry_site.site.rendering import Site, template_named
from registry_site.site.route import Keyed, Route, page_route
from registry_site.site.steps import steps_view

_ROWS_WITHOUT_A_SCRIPT = 30
_POPULAR = 8
_MOST_ORDINARY_GB = 24
_CONTEXTS = (8192, 16_384, 32_768, 65_536, 131_072, 262_144)
_SYSTEM_MEMORIES_GB = (8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512)
_CARD_COUNTS = (1, 2, 3, 4, 6, 8)
_RECIPE_COLUMNS: dict[str, Callable[[RecipeRow], Hashable]] = {
    "id": lambda row: row.id,
    "title": lambda row: row.title,
    "model": lambda row: row.model,
    "engine": lambda row: engine_label(row.engine.name),
    "quantization": lambda row: row.quantization,
    "devices": lambda row: tuple(row.hardware.counts.items()),
    "rig": lambda row: row.rig,
    "context": lambda row: row.serving.context,
    "can": lambda row: tuple(name for name, able in vars(row.capabilities).items() if able),
    "cannot": lambda row: tuple(name for name, able in vars(row.capabilities).items() if able is False),
    "status": lambda row: row.status,
    "hasLaunch": lambda row: row.has_launch,
    "ready": lambda row: row.ready,
    "caveats": lambda row: tuple(caveat.label for caveat in row.caveats),
    "speed": lambda row: row.headline and row.headline.decode_tps,
    "approximate": lambda row: bool(row.headline and row.headline.approximate),
    "kind": lambda row: row.headline and row.headline.kind,
    "condition": lambda row: row.headline and row.headline.condition,
    "far": lambda row: row.headline and wording.at_long_context(row.headline),
    "score": lambda row: row.intelligence and row.intelligence.value,
    "scoreCondition": lambda row: row.intelligence and wording.score_condition(row.intelligence),
    "date": lambda row: row.updated,
}
Platforms = dict[object, Hardware]
"""One device of each platform class."""

_UNREAD_BY_THE_SCRIPT = ("weights", "ease", "stops_thinking")
_RUNNABLE_COLUMNS = {
    name: attrgetter(name) for name in (*Runnable._fields, "name") if name not in _UNREAD_BY_THE_SCRIPT
}
Item = TypeVar("Item")
_MARK = "MARK918273{}MARK"
_MARKS = {choice: _MARK.format(choice) for choice in get_args(Choice) if choice not in OF_THE_MODEL}


def routes(site: Site) -> Iterator[Route]:
    platforms = platform_classes(site.catalog)
    yield page_route("", partial(home_page, site))
    yield Route("finder/recipes.json", partial(recipes_file, site.catalog))
    yield Route("finder/advice.json", partial(advice_file, site, platforms))
    for chip, name in measured_files(site.catalog).items():
        yield Route(f"finder/{name}", partial(measured_file, site, platforms, chip))
    steps = StepsFiles(site)
    for model in site.catalog.models:
        yield Route(f"finder/steps/{model}.json", Keyed(partial(steps.of_model, model), partial(site.model_key, model)))


def home_page(site: Site) -> bytes:
    catalog = site.catalog
    devices = list(catalog.hardware.values())
    return site.page(
        "finder.html",
        "",
        counts=catalog.counts,
        popular=sorted(
            devices, key=lambda device: (device.memory_gb > _MOST_ORDINARY_GB, -device.recipe_count, device.id)
        )[:_POPULAR],
        groups=in_groups(devices),
        contexts=_CONTEXTS,
        memories=_SYSTEM_MEMORIES_GB,
        plain_memories=sorted({device.memory_gb for device in devices if device.kind == "cpu"}),
        card_counts=_CARD_COUNTS,
        rows=site.rows(ordinary_first(catalog)[:_ROWS_WITHOUT_A_SCRIPT], ""),
        every_term=" ".join(TERMS),
    )


def ordinary_first(catalog: Catalog) -> list[RecipeRow]:
    """The most capable models lead, each by its recipe on the least memory, if one ordinary device runs it well."""

    def memory_gb(row: RecipeRow) -> float:
        return sum(catalog.hardware[id].memory_gb * count for id, count in row.hardware.counts.items())

    def runs_well(row: RecipeRow) -> bool:
        speed = row.headline.decode_tps if row.headline and row.headline.kind == "everyday" else 0
        is_sound = row.ready and all(caveat.id != "low-bit" for caveat in row.caveats)
        return is_sound and speed >= CONSTANTS.good_tps and memory_gb(row) <= _MOST_ORDINARY_GB

    models = sorted(catalog.models.values(), key=most_capable_first)
    least = (min(filter(runs_well, catalog.by_model[model.id]), key=memory_gb, default=None) for model in models)
    return list({row.id: row for row in chain(filter(None, least), catalog.rows)}.values())


def recipes_file(catalog: Catalog) -> bytes:
    models = {
        id: {
            "names": [model.name, id, model.repo or id, *model.aliases],
            "family": model.family or model.name,
        }
        for id, model in catalog.models.items()
    }
    return file_of({"recipes": table_of(ordinary_first(catalog), _RECIPE_COLUMNS), "models": models})


def measured_files(catalog: Catalog) -> dict[str, str]:
    """By chip. A file is named after a device, because a chip's name is free text."""
    used = {id for row in catalog.rows for id in row.hardware.counts}
    return {device.chip or id: f"measured/{id}.json" for id, device in catalog.hardware.items() if id in used}


def advice_file(site: Site, platforms: Platforms) -> bytes:
    catalog, adviser = site.catalog, site.adviser
    classes = {key: position for position, key in enumerate(platforms)}
    return file_of(
        {
            "phrases": phrase_data(catalog.hardware),
            "constants": plain(CONSTANTS),
            "point": adviser.point,
            "sentences": SENTENCES,
            "roles": ROLES,
            "names": VENDOR_NAMES | SYSTEM_NAMES,
            "caveats": {id: label for id, (label, _) in KNOWN.items()},
            "devices": {id: _listed(device, classes) for id, device in catalog.hardware.items()},
            "models": list(map(_model, adviser.models.values())),
            "suggestions": _runnables(adviser.suggestions, platforms),
            "measured_files": measured_files(catalog),
        }
    )


def measured_file(site: Site, platforms: Platforms, chip: str) -> bytes:
    return file_of(_runnables(site.adviser.recipes_by_chip.get(chip, []), platforms))


def _unlisted(device: HardwareRow) -> Hardware:
    return Devices(device.id, device).unlisted(device.memory_gb).device


def platform_classes(catalog: Catalog) -> Platforms:
    return {platform_class(each): each for device in catalog.hardware.values() for each in (device, _unlisted(device))}


def _listed(device: HardwareRow, classes: dict[object, int]) -> dict[str, object]:
    """`unlisted` holds what differs on a device that has no record and resembles this one."""

    def traits(each: Hardware) -> dict[str, object]:
        return {
            "platform_class": classes[platform_class(each)],
            "family": family_of(each),
            "gains_from_drafts": gains_from_drafts(each),
            "tflops": prefill_tflops(each),
            "only_system": only_system(each),
        }

    return traits(device) | {
        "label": device.label,
        "chip": device.chip or device.id,
        "platform": platform_of(device),
        "usable_memory_gb": device.usable_memory_gb,
        "unlisted": traits(_unlisted(device)),
    }


def _model(model: ModelRow) -> dict[str, object]:
    return {
        "id": model.id,
        "name": model.name,
        "uses": model.uses,
        "capabilities": model.capabilities,
        "max_context": model.max_context,
        "released": model.released,
    }


def _runnables(runnables: Sequence[Runnable], platforms: Platforms) -> dict[str, object]:
    """A runnable's `restrictions` are a position in `barriers`, which says what bars it on each platform class."""
    kinds = {each: position for position, each in enumerate(dict.fromkeys(each.restrictions for each in runnables))}
    columns = _RUNNABLE_COLUMNS | {
        "restrictions": lambda each: kinds[each.restrictions],
        "engine_label": lambda each: engine_label(each.engine),
        "needs": lambda each: each.needs and each.needs.model_copy(update={"restrictions": ()}),
    }
    barriers = [[device_barrier(kind, device) for device in platforms.values()] for kind in kinds]
    return table_of(runnables, columns) | {"barriers": barriers}


def file_of(content: object) -> bytes:
    return in_reading_order(to_json(content).decode()).encode()


def plain(value: object) -> object:
    """A named tuple keeps its names."""
    named = value._asdict() if hasattr(value, "_asdict") else value
    return {name: plain(each) for name, each in named.items()} if isinstance(named, dict) else value


def table_of(items: Sequence[Item], columns: Mapping[str, Callable[[Item], Hashable]]) -> dict[str, object]:
    """Column by column, with each repeated value once. That compresses far better than rows do."""
    table: dict[str, object] = {}
    for name, read in columns.items():
        values = list(map(read, items))
        distinct = {value: position for position, value in enumerate(dict.fromkeys(values))}
        table[name] = (
            {"values": list(map(plain, distinct)), "positions": [distinct[value] for value in values]}
            if len(distinct) * 8 < len(values)
            else {"values": list(map(plain, values))}
        )
    return {"length": len(items), "columns": table}


class StepsFiles:
    """The steps of a model's options, with a mark in the place of each choice that depends on the rig. The script
    puts in the values, and leaves out each line whose choice was not made."""

    def __init__(self, site: Site) -> None:
        self._site, self._catalog = site, site.catalog
        self._platforms = sorted({"vulkan", "cpu", *map(platform_of, site.catalog.hardware.values())})
        self._install = cache(self._install_step)

    def of_model(self, id: str) -> bytes:
        """Each text is a list of positions in `lines`, because the texts share most of theirs."""
        model, lines = self._catalog.models[id], dict[str, int]()
        # The adviser's order depends on other models' recipes, which are no part of this file's key.
        runnables = sorted(self._by_model.get(id, ()), key=attrgetter("name"))
        texts = dict(pair for runnable in runnables for pair in self._texts(runnable, model))
        numbered = {
            key: [lines.setdefault(line, len(lines)) for line in text.split("\n")] for key, text in texts.items()
        }
        return file_of({"mark": _MARK, "texts": numbered, "lines": list(lines)})

    @cached_property
    def _by_model(self) -> dict[str, list[Runnable]]:
        adviser, by_model = self._site.adviser, defaultdict(list)
        for runnable in chain(adviser.suggestions, *adviser.recipes_by_chip.values()):
            by_model[runnable.model].append(runnable)
        return by_model

    def _texts(self, runnable: Runnable, model: ModelRow) -> Iterator[tuple[str, str]]:
        """What is installed depends on the platform, and the rest does not."""
        if runnable.recipe is None:
            start = suggested_start(runnable, model, _MARKS, "any")
            yield runnable.name, self._later_steps(runnable, start, None)
            for platform in self._platforms:
                install = (suggested_program(runnable, model, platform),)
                yield (
                    f"install {runnable.engine} {platform}",
                    self._install(install, runnable.engine, platform == "apple"),
                )
            return
        recipe = self._catalog.bare_recipe(runnable.recipe)
        device = self._catalog.hardware[recipe.hardware.id]
        if recipe.start:
            yield (
                f"install {runnable.name}",
                self._install(recipe.start.install, runnable.engine, device.vendor == "apple"),
            )
            for name, marks in _forms(runnable, recipe.start):
                start = recipe_option_start(recipe.start, runnable, model, marks, device)
                yield name, self._later_steps(runnable, start, recipe.main_digest)

    def _install_step(self, install: tuple[Program, ...], engine: str, on_a_mac: bool) -> str:
        limit = memory_limit("macos" if on_a_mac else "linux", _MARKS)
        return str(_macros().install_step(install, on_windows(install, engine_named(engine)), limit))

    def _later_steps(self, runnable: Runnable, start: Start, digest: str | None) -> str:
        """Compose gives a flag and its value a line each, so it is left to the recipe's page."""
        view = steps_view(start, runnable.engine, digest, with_compose=False)
        offload = {} if "cpu-offload" in runnable.caveats else {"cpu-offload": _MARKS["in_system_memory"]}
        caveats = dict.fromkeys(runnable.caveats, "") | offload
        steps = _macros().later_steps(view, runnable.download_gb, caveats, self._site.repository, not runnable.recipe)
        forms = {"in-posix": False} | ({"in-powershell": True} if view.powershell else {})
        agents = {form: agents_of(runnable, start, _MARKS["context"], on_windows) for form, on_windows in forms.items()}
        return str(steps + _macros().agent_steps(agents, say("tool_call")) if agents["in-posix"] else steps)


def _forms(runnable: Runnable, start: Start) -> Iterator[tuple[str, Tuning]]:
    """A recipe as written needs no text of its own, if adapting it only puts another number for its context and
    lengthens its list of changes."""
    if runnable.adaptable and runnable.footprint.sets_context:
        yield runnable.name, _MARKS
        own = read_launch(start.launch, runnable.engine)
        if start.changes and own.spec.with_context(own, str(runnable.context)).launch == own.launch:
            return
    yield f"{runnable.name} as written", {choice: mark for choice, mark in _MARKS.items() if choice != "adapted"}


def _macros() -> Any:
    return template_named("parts/steps.html").module
