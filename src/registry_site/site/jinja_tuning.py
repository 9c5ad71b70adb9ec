"""Jinja, strict and escaping everything, with the few changes that make many pages quick."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

_OPTIONS: dict[str, Any] = {
    "autoescape": True,
    "undefined": jinja2.StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "auto_reload": False,
}
_has_special = re.compile("[&<>\"']").search


def _escape(value: object) -> str:
    """Most of what a page prints needs no escaping, and is spared being wrapped as Markup."""
    if type(value) is Markup or (type(value) is str and not _has_special(value)):
        return value
    return str(value) if type(value) is int else escape(value)


class _Template(jinja2.Template):
    @classmethod
    def from_code(cls, *args: Any, **options: Any) -> jinja2.Template:
        template = super().from_code(*args, **options)
        template.root_render_func.__globals__["escape"] = _escape
        # A plain dict is copied for each render far faster than Jinja's chain of them.
        template.globals = dict(template.globals)
        return template


class _Environment(jinja2.Environment):
    template_class = _Template
    # In these templates `a.b` always means an attribute, which spares a Python call for each.
    getattr = staticmethod(getattr)  # type: ignore[assignment]


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """What .pyc files are to modules. It holds nothing of any record, and a build works without it."""

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(f"{jinja2.__version__} {_OPTIONS} {source}")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def quick_environment(templates: Path) -> jinja2.Environment:
    environment = _Environment(loader=jinja2.FileSystemLoader(templates), **_OPTIONS)
    # No template uses them, and each render would copy them.
    environment.globals.clear()
    if not sys.dont_write_bytecode:
        with suppress(OSError, RuntimeError):
            environment.bytecode_cache = _CompiledTemplates()
    return environment
