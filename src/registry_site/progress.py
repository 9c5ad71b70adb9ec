"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Told what is being done, how many are finished, and how many there are."""


def no_progress(task: str, done: int, total: int) -> None:
    pass
