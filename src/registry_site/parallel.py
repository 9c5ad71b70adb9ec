"""Running the same steps over many items on every core. Workers are forked, so they share what is already loaded."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from registry_site.records.problem import Refusal

Steps = Sequence[Callable[[Any], Any]]

_BATCH = 25
_LEAST_BATCHES_A_WORKER = 3
_inherited: tuple[Steps, Sequence[Any]]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(steps: Steps, items: Sequence[Any], workers: int) -> Iterator[Any]:
    """Passes each item through the steps, each of which takes the result of the one before."""
    starts = range(0, len(items), _BATCH)
    workers = min(workers, len(starts) // _LEAST_BATCHES_A_WORKER)
    if workers < 2 or "fork" not in multiprocessing.get_all_start_methods():
        for start in starts:
            yield from _run(steps, items, start)
        return
    # What exists now is shared with the workers. Their collectors would otherwise walk, and so copy, all of it.
    gc.freeze()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (steps, items, os.getpid()))
    try:
        for batch in pool.map(_run_batch, starts):
            yield from batch
    except BrokenProcessPool:
        raise Refusal("A worker process died, perhaps for lack of memory. Try again with fewer --workers.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(steps: Steps, items: Sequence[Any], parent: int) -> None:
    global _inherited
    _inherited = steps, items
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    """An orphan would wait for work forever, holding the lock on the output folder."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _run_batch(start: int) -> Sequence[Any]:
    return _run(*_inherited, start)


def _run(steps: Steps, items: Sequence[Any], start: int) -> Sequence[Any]:
    """A step takes the whole batch before the next begins, which keeps its code in the processor's cache."""
    batch = items[start : start + _BATCH]
    for step in steps:
        batch = list(map(step, batch))
    return batch
