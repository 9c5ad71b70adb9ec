"""A recipe's page and its JSON."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import accumulate, islice
from typing import NamedTuple

from markupsafe import Markup

from registry_site.answer.fit import barrier, usage_on
from registry_site.catalog import addresses
from registry_site.catalog.catalog import Catalog
from registry_site.catalog.published import Needs, PublishedMeasurement, PublishedRecipe
from registry_site.derive.platforms import Restriction
from registry_site.derive.rig import Rig
from registry_site.launch.forms.bash import quote
from registry_site.records.launch import literal
from registry_site.records.measurement import MOST_POINTS
from registry_site.site.charts import LineChart, sweep_charts
from registry_site.site.editor_links import new_speed_link
from registry_site.site.pages import recipe_facts
from registry_site.site.pages.measurement_table import PointsTable, method_of, table_of
from registry_site.site.rendering import Site, template_named
from registry_site.site.route import Keyed, Route, page_route
from registry_site.site.steps import StepsView, steps_view
from registry_site.site.wording import source_name, speed

_MOST_CARDS = 4
_MOST_RIGS = 40
_MOST_LISTS_KEPT = 1024
_GROUP_TITLES = {"same-rig": "On the same rig", "same-model": "The same model on other rigs", "similar": "Similar"}
_MOST_MEASUREMENTS_SHOWN = 100


class Segment(NamedTuple):
    kind: str
    label: str
    gib: float
    start: str
    width: str


class MemoryBar(NamedTuple):
    segments: list[Segment]
    usable_gib: float
    over: bool


class OtherRig(NamedTuple):
    device: str
    devices: int
    label: str


def memory_bar(recipe: PublishedRecipe, rig: Rig) -> MemoryBar | None:
    memory = recipe.memory
    if memory is None:
        return None
    usable = rig.usable_gib
    parts = [
        ("weights", "Weights", memory.weights_gib),
        ("cache", "Cache", memory.kv_gib or 0),
        ("overhead", "Overhead", memory.overhead_gib),
        ("room", "Room left", usable - memory.total_gib),
    ]
    percent, start, segments = 100 / max(usable, memory.total_gib), 0.0, []
    for kind, label, gib in parts:
        if gib > 0:
            segments.append(Segment(kind, label, gib, f"{start * percent:.1f}%", f"{gib * percent:.1f}%"))
            start += gib
    return MemoryBar(segments, usable, memory.total_gib > usable)


class OtherRigs:
    """The list of the rigs that a recipe should fit. Many recipes share one, and it is rendered once for them."""

    def __init__(self, catalog: Catalog) -> None:
        self._groups = _usual_rigs(catalog)
        self._rendered = lru_cache(maxsize=_MOST_LISTS_KEPT)(self._render)

    def of(self, needs: Needs) -> Markup:
        fitting = [
            (found.devices, number)
            for number, (rig, *_) in enumerate(self._groups)
            if (found := usage_on(needs, rig)) and found.fits
        ]
        return self._rendered(needs.restrictions, tuple(sorted(fitting)))

    def _render(self, restrictions: tuple[Restriction, ...], fitting: tuple[tuple[int, int], ...]) -> Markup:
        """For each device, the smallest rig that will do. `fitting` holds a number of devices and a group."""
        usable = (
            OtherRig(rig.id, count, rig.parts[0]._replace(number=count).label)
            for count, number in fitting
            for rig in self._groups[number]
            if not barrier(restrictions, rig)
        )
        rigs, root = list(islice(usable, _MOST_RIGS)), addresses.way_to_root(addresses.recipe_page("any"))
        return Markup(template_named("recipe/other_rigs.html").render(rigs=rigs, root=root) if rigs else "")


def _usual_rigs(catalog: Catalog) -> list[list[Rig]]:
    """Grouped where their memory is the same, so that a recipe is placed once for each group. The least come first."""
    groups = defaultdict(list)
    for id, device in catalog.hardware.items():
        rig = Rig.of(id, device, _MOST_CARDS if device.kind == "discrete" else 1)
        groups[device.memory_gb, device.usable_gib, device.kind].append(rig)
    return [groups[key] for key in sorted(groups)]


class MeasurementView(NamedTuple):
    run: PublishedMeasurement
    method: str
    command: str
    checks: list[tuple[str, bool]]
    table: PointsTable
    charts: list[LineChart]


def routes(site: Site) -> Iterator[Route]:
    catalog = site.catalog
    other_rigs = OtherRigs(catalog)
    for id, entry in catalog.entries.items():
        is_listed = entry.row.status != "withdrawn"
        page = Keyed(partial(_page, site, other_rigs, id), partial(_key, site, id))
        yield page_route(addresses.recipe_page(id), page, in_sitemap=is_listed)
        yield Route(addresses.recipe_json(id), partial(catalog.recipe_json, id))


def _key(site: Site, id: str) -> bytes:
    entries, related, row = site.catalog.entries, site.catalog.related(id), site.catalog.entries[id].row
    cards = (part for item in related for part in (item.group, item.reason, entries[item.id].json.row))
    return site.key([row], site.model_and_devices_key(row.model), *cards)


def _page(site: Site, other_rigs: OtherRigs, id: str) -> bytes:
    catalog, address = site.catalog, addresses.recipe_page(id)
    recipe = catalog.recipe(id)
    model, device, launch = catalog.models[recipe.model], catalog.hardware[recipe.hardware.id], recipe.launch
    rig = Rig.recorded(recipe.hardware, catalog.hardware)
    views = [_view(run) for run in _shown(recipe)]
    main = next((weights for weights in recipe.weights if weights.role == "main"), None)
    return site.page(
        "recipe.html",
        address,
        recipe=recipe,
        model=model,
        device=device,
        rig=rig,
        description=_description(recipe),
        checks_passed=sum(check.passed for check in recipe.checks),
        last_ran=_last_ran(recipe),
        headline_source=views and (views[0].run.author or (views[0].run.source and source_name(views[0].run.source))),
        image=launch.container.image if launch and launch.container else recipe.engine.image,
        parameters=recipe_facts.parameters(model, main),
        serving=recipe_facts.serving_facts(recipe),
        weights=recipe_facts.weights_views(recipe, model),
        steps=_steps(recipe),
        caveat_marks={caveat.id: "" for caveat in recipe.caveats},
        bar=memory_bar(recipe, rig),
        other_rigs=other_rigs.of(recipe.needs),
        measurements=[view for view in views if view.run.state != "stale"],
        stale=[view for view in views if view.run.state == "stale"],
        not_shown=len(recipe.measurements) - len(views),
        related=_related(site, recipe, address),
        json_address=addresses.recipe_json(id),
        edit_link=site.repository and site.repository.edit_link(catalog.entries[id].file),
        new_speed_link=new_speed_link(site, recipe),
    )


def _steps(recipe: PublishedRecipe) -> StepsView | None:
    if recipe.start is None or recipe.withdrawn:
        return None
    return steps_view(recipe.start, recipe.engine.name, recipe.main_digest)


def _related(site: Site, recipe: PublishedRecipe, address: str) -> dict[str, list[tuple[str, Markup]]]:
    groups: dict[str, list[tuple[str, Markup]]] = {}
    for item in recipe.related:
        card = site.fragment("parts/card.html", site.catalog.entries[item.id].row, address)
        groups.setdefault(_GROUP_TITLES[item.group], []).append((item.reason, card))
    return groups


def _shown(recipe: PublishedRecipe) -> list[PublishedMeasurement]:
    """The measurements that the page has room for. The headline's comes first, and then the current ones."""
    headline = recipe.headline and recipe.headline.measurement
    runs = sorted(recipe.measurements, key=lambda run: (run.name != headline, run.state != "current"))
    so_far = accumulate(len(run.points) for run in runs)
    return [run for run, points in zip(runs, so_far, strict=True) if points <= MOST_POINTS][:_MOST_MEASUREMENTS_SHOWN]


def _last_ran(recipe: PublishedRecipe) -> datetime.date | None:
    sound = (run for run in recipe.measurements if run.state != "stale" and run.checks.chat is not False)
    return max((run.date for run in sound if run.date and not any(point.failed for point in run.points)), default=None)


def _view(run: PublishedMeasurement) -> MeasurementView:
    checks = [(name, passed) for name, passed in vars(run.checks).items() if passed is not None]
    command = " ".join(quote(literal(token)) for token in run.command)
    return MeasurementView(run, method_of(run), command, checks, table_of(run), sweep_charts(run))


def _description(recipe: PublishedRecipe) -> str:
    if recipe.withdrawn:
        return f"This recipe was withdrawn. {recipe.withdrawn}"
    headline = recipe.headline
    measured = f"{speed(headline)} tok/s ({headline.condition})." if headline else "No measured speed yet."
    return f"{recipe.model_name} on {recipe.rig}: {measured} {recipe.summary or ''}".strip()
