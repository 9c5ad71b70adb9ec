"""The Jinja environment, and the values that every page is given."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from registry_site.answer.adviser import Adviser
from registry_site.answer.sentences import ROLES, SENTENCES
from registry_site.cache import keep, kept, key_of
from registry_site.catalog import addresses
from registry_site.catalog.addresses import Repository
from registry_site.catalog.answers import MOST_MODELS_LISTED, Answer
from registry_site.catalog.catalog import Catalog, json_of
from registry_site.catalog.published import HardwareRow, ModelRow, RecipeRow
from registry_site.derive.caveats import caveat_label, explanation
from registry_site.derive.intelligence import leading_index
from registry_site.derive.rig import Rig
from registry_site.launch.engines import engine_label
from registry_site.launch.start import SYSTEM_NAMES
from registry_site.parallel import map_in_order
from registry_site.records.text import counted, in_reading_order
from registry_site.resources import bundled
from registry_site.site import filters, wording
from registry_site.site.filters import score_credits, source_credits, terms_in
from registry_site.site.option_words import download_words
from registry_site.site.prose import render_notes, render_own_prose
from registry_site.site.steps import install_notes

_FILTERS: tuple[Callable[..., object], ...] = (
    addresses.hardware_page,
    addresses.model_page,
    addresses.recipe_page,
    counted,
    engine_label,
    explanation,
    filters.list_items,
    filters.speed_line,
    filters.table_rows,
    filters.with_code,
    caveat_label,
    download_words,
    install_notes,
    render_notes,
    source_credits,
    terms_in,
    wording.at_long_context,
    wording.compact,
    wording.day,
    wording.number,
    wording.score_condition,
    wording.short_url,
    wording.source_name,
    wording.speed,
    wording.upper_first,
)


@cache
def environment() -> Environment:
    """The one environment, which keeps each template once it is compiled."""
    jinja = Environment(
        loader=FileSystemLoader(bundled("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,
    )
    jinja.filters.update({function.__name__: function for function in _FILTERS})
    jinja.filters["shell_word"] = shlex.quote
    jinja.filters["dollars"] = "US${:,.0f}".format
    jinja.filters["thousands"] = "{:,}".format
    jinja.globals |= {"roles": ROLES, "sentences": SENTENCES, "system_names": SYSTEM_NAMES}
    return jinja


def template_named(name: str) -> Template:
    return environment().get_template(name)


class Site:
    def __init__(self, catalog: Catalog, base_url: str | None) -> None:
        self.catalog = catalog
        base_url = base_url or catalog.settings.base_url
        self.base_url = base_url and base_url.rstrip("/") + "/"
        self.repository = Repository.at(catalog.settings.repository) if catalog.settings.repository else None
        self._score_index = leading_index(catalog.models.values(), catalog.settings.rank_by)
        self._score_credits = score_credits(catalog.models.values())
        self._own_pages = {page.address: page.title for page, _ in catalog.own_files.pages}
        self.own_prose = cache(partial(render_own_prose, frozenset(self._own_pages)))
        self._answers: dict[str, bytes] = {}
        self._fragments: dict[tuple[str, str, str], Markup] = {}
        self._by_chip: dict[str, list[str]] = defaultdict(list)
        for id, device in catalog.hardware.items():
            self._by_chip[device.chip or id].append(id)
        self.model_key, self._chip_key = cache(self._key_of_model), cache(self._key_of_chip)
        self.model_and_devices_key = cache(self._key_of_model_and_devices)

    def key(self, rows: Iterable[RecipeRow], *others: bytes | str) -> bytes:
        """Of a file that is made from these recipes, from what every page shows, and from `others`."""
        entries = (self.catalog.entries[row.id] for row in rows)
        return key_of(self._layout_key, *others, *(part for entry in entries for part in (entry.file, *entry.json)))

    @cached_property
    def _layout_key(self) -> bytes:
        own_files = self.catalog.own_files._replace(paths=frozenset())
        shown = repr((self.base_url, own_files, self._score_index, self._score_credits))
        return key_of(shown, json_of(self.catalog.settings))

    @cached_property
    def _every_model_key(self) -> bytes:
        return _key_of_records(self.catalog.models.values())

    @cached_property
    def _every_device_key(self) -> bytes:
        return _key_of_records(self.catalog.hardware.values())

    def _key_of_model_and_devices(self, id: str) -> bytes:
        return key_of(_key_of_records([self.catalog.models[id]]), self._every_device_key)

    def _key_of_model(self, id: str) -> bytes:
        return self.key(self.catalog.by_model[id], self.model_and_devices_key(id))

    def _key_of_chip(self, chip: str) -> bytes:
        rows = {row.id: row for device in self._by_chip[chip] for row in self.catalog.by_hardware[device]}
        devices = {*self._by_chip[chip], *(id for row in rows.values() for id in row.hardware.counts)}
        of_devices = _key_of_records(self.catalog.hardware[id] for id in sorted(devices))
        return self.key((rows[id] for id in sorted(rows)), of_devices, self._every_model_key)

    def device_key(self, id: str) -> bytes:
        """A device's answer draws on the recipes of every device with its chip."""
        return self._chip_key(self.catalog.hardware[id].chip or id)

    @cached_property
    def adviser(self) -> Adviser:
        return Adviser(self.catalog.rows, self.catalog.models, self.catalog.hardware, self.catalog.recipe)

    def answer_json(self, device: str) -> bytes:
        """Its page, its file in the API and the list of devices all read this one answer."""
        if device not in self._answers:
            rig = Rig.of(device, self.catalog.hardware[device])
            self._answers[device] = json_of(self.adviser.answer(rig, most=MOST_MODELS_LISTED))
        return self._answers[device]

    def answer(self, device: str) -> Answer:
        return Answer.model_validate_json(self.answer_json(device))

    def work_out_answers(self, workers: int = 1) -> None:
        """A build does this before the workers that write the site are forked, so that each has them all."""
        keys = {
            key_of("answer", id, self.device_key(id)): id for id in self.catalog.hardware if id not in self._answers
        }
        self._answers |= {keys[key]: answer for key, answer in kept(keys)}
        missing = {id: key for key, id in keys.items() if id not in self._answers}
        self._answers |= zip(missing, list(map_in_order(self.answer_json, list(missing), workers)), strict=True)
        keep((key, self._answers[id]) for id, key in missing.items())

    def page(self, template: str, address: str, **values: Any) -> bytes:
        root = addresses.way_to_root(address)
        shared = {
            "settings": self.catalog.settings,
            "repository": self.repository,
            "own_files": self.catalog.own_files,
            "own_pages": self._own_pages,
            "own_prose": self.own_prose,
            "root": root,
            "assets": root,
            "score_index": self._score_index,
            "score_credits": self._score_credits,
            "base_url": self.base_url,
            "canonical": self.base_url and self.base_url + address,
        }
        return in_reading_order(template_named(template).render(shared | values)).encode()

    def fragment(self, template: str, row: RecipeRow, address: str) -> Markup:
        """A recipe's card or row, rendered once however many pages show it."""
        key = (template, row.id, addresses.way_to_root(address))
        if key not in self._fragments:
            self._fragments[key] = Markup(template_named(template).render(row=row, root=key[2]))
        return self._fragments[key]

    def rows(self, rows: Iterable[RecipeRow], address: str) -> Markup:
        return Markup("".join(self.fragment("parts/row.html", row, address) for row in rows))


def _key_of_records(records: Iterable[HardwareRow | ModelRow]) -> bytes:
    return key_of(*(record.model_dump_json(exclude={"recipe_count"}) for record in records))
