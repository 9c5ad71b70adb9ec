from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from registry_site.catalog import addresses
from registry_site.catalog.published import HardwareRow, RecipeRow
from registry_site.launch.engines import engine_label
from registry_site.site.charts.rankings import BarChart, FrontierChart, frontier_chart, ranked_bars
from registry_site.site.paging import Page, paged
from registry_site.site.rendering import Site
from registry_site.site.route import Route
from registry_site.site.wording import joined


class RigSection(NamedTuple):
    label: str
    devices: int
    frontier: FrontierChart | None
    bars: BarChart | None
    rows: Markup


def routes(site: Site) -> Iterator[Route]:
    devices = sorted(
        site.catalog.hardware.values(),
        key=lambda device: (device.vendor != "nvidia", device.vendor, device.memory_gb, device.id),
    )
    yield from paged("hardware/", devices, lambda page: site.page("hardware_list.html", page.address, page=page))
    for device in devices:
        rows = sorted(site.catalog.by_hardware[device.id], key=lambda row: row.hardware.count)
        yield from paged(addresses.hardware_page(device.id), rows, partial(_device_page, site, device))


def _device_page(site: Site, device: HardwareRow, page: Page[RecipeRow]) -> bytes:
    sections = [_section(site, list(rows), page) for _, rows in groupby(page.items, lambda row: row.hardware.count)]
    json_address = addresses.hardware_json(device.id)
    return site.page(
        "hardware.html", page.address, device=device, page=page, sections=sections, json_address=json_address
    )


def _section(site: Site, shown: list[RecipeRow], page: Page[RecipeRow]) -> RigSection:
    first, rig = shown[0], shown[0].hardware
    on_rig = [row for row in site.catalog.by_hardware[rig.id] if row.hardware.count == rig.count]
    # The chart is of the whole rig, and stands only where its list begins.
    rows = on_rig if on_rig[0] is first else []
    frontier = frontier_chart(rows)
    bars = None if frontier else ranked_bars((_label(row), row.headline) for row in rows)
    return RigSection(first.rig, rig.count, frontier, bars, site.rows(shown, page.address))


def _label(row: RecipeRow) -> str:
    return joined(" · ", row.model_name, row.quantization, engine_label(row.engine.name))
