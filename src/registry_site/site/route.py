"""A file of the site: its name, and how to make it."""

from collections.abc import Callable
from typing import TypeAlias

Render: TypeAlias = Callable[[], "bytes | Render"]
"""Gives the file's content, or the rest of its work. A build takes many files through each stage together."""
Route = tuple[str, Render]


def advanced(work: bytes | Render) -> bytes | Render:
    return work if isinstance(work, bytes) else work()


def finished(work: bytes | Render) -> bytes:
    while not isinstance(work, bytes):
        work = work()
    return work
