"""The JSON API's index, lists, hardware and models. Each recipe's JSON is made beside its page."""

from collections.abc import Iterator
from functools import partial

from pydantic import BaseModel

from registry_site.catalog import addresses, published
from registry_site.catalog.addresses import API
from registry_site.catalog.catalog import Catalog
from registry_site.site.rendering import Site
from registry_site.site.route import Route

_LINKS = {
    "recipes": "recipes.json",
    "hardware": "hardware.json",
    "models": "models.json",
    "measurements": "measurements.csv",
    "openapi": "openapi.json",
    "site": "../../",
}


def _as_json(document: BaseModel) -> bytes:
    return document.__pydantic_serializer__.to_json(document)


def routes(site: Site) -> Iterator[Route]:
    catalog = site.catalog
    yield f"{API}index.json", partial(_index, catalog)
    yield f"{API}recipes.json", lambda: _with_rows(published.RecipeList(recipes=()), catalog.rows, catalog)
    yield f"{API}hardware.json", lambda: _as_json(published.HardwareList(hardware=catalog.hardware.values()))
    yield f"{API}models.json", lambda: _as_json(published.ModelList(models=catalog.models.values()))
    for id in catalog.hardware:
        yield addresses.hardware_json(id), partial(_hardware, catalog, id)
    for id in catalog.models:
        yield addresses.model_json(id), partial(_model, catalog, id)


def _index(catalog: Catalog) -> bytes:
    title = catalog.settings.title
    return _as_json(
        published.Index(api_version=published.API_VERSION, title=title, counts=catalog.counts, links=_LINKS)
    )


def _hardware(catalog: Catalog, id: str) -> bytes:
    return _with_rows(
        published.PublishedHardware(**vars(catalog.hardware[id]), recipes=()), catalog.by_hardware[id], catalog
    )


def _model(catalog: Catalog, id: str) -> bytes:
    return _with_rows(published.PublishedModel(**vars(catalog.models[id]), recipes=()), catalog.by_model[id], catalog)


def _with_rows(document: BaseModel, rows: list[published.RecipeRow], catalog: Catalog) -> bytes:
    """Fills the document's last field, `recipes`, with rows that are JSON already."""
    return _as_json(document).removesuffix(b"]}") + b",".join(catalog.entries[row.id].json.row for row in rows) + b"]}"
