"""How to tell what an engine is doing on this machine: its version, its use of the GPU, and why it failed."""

import re
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal

Tell = Callable[[Sequence[str]], str]
"""Gets what a command prints, which is nothing if it fails."""
Cause = Literal["architecture", "flag", "memory", "damaged", "disk", "gated", "download"]

_OF_PYTHON: Mapping[Cause, str] = {
    "flag": "unrecognized arguments",
    "memory": r"out of memory|OutOfMemory|MemoryError",
    "disk": "No space left on device",
    "gated": "GatedRepoError",
    "download": "(Repository|Revision|Entry)NotFoundError",
}


class Watch:
    other_program: tuple[str, ...] = ()
    """Words that start the same server as the engine's plain ones, in some installations."""
    failures: Mapping[Cause, str] = MappingProxyType({})
    """For each cause, a pattern for what its log says. The first that is found counts."""
    needs_gpu = False
    """Whether our command cannot start without a GPU, so that an answer proves its use."""
    folder: str | None = None
    """Where it keeps the weights that it fetches, if not in the Hub's cache."""

    def cause_in(self, log: str) -> Cause | None:
        patterns = (*self.failures.items(), *_OF_PYTHON.items())
        return next((cause for cause, pattern in patterns if re.search(pattern, log)), None)

    def version(self, tell: Tell, program: Sequence[str]) -> str | None:
        """`program` starts its server. None where it says nothing that can be compared with its releases."""
        return None

    def free_gib(self, tell: Tell, program: Sequence[str]) -> dict[str, float] | None:
        """For each GPU that its program finds. None where it cannot be asked."""
        return None

    def gpu_share(self, ask: Callable[[str], Any], model: str) -> float | None:
        """How much of the model is on GPUs, if it is loaded and its server says."""
        return None
