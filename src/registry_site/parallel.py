"""Running one function over many items on every core. Workers are forked, so they share what is already loaded."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from registry_site.records.problem import Refusal

Progress = Callable[[str, int, int], None]
"""Told what is being done, how many are finished, and how many there are."""
Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH = 25
_LEAST_BATCHES_A_WORKER = 3
_inherited: tuple[Callable[[Any], Any], Sequence[Any]]


def no_progress(task: str, done: int, total: int) -> None:
    pass


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(function: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """Works like `map`. Only the results are pickled, so the function may be a closure."""
    return map_batches(lambda batch: list(map(function, batch)), items, workers)


def map_batches(
    function: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], workers: int
) -> Iterator[Result]:
    """For work with several stages, which is quicker where a batch goes through each stage together."""
    starts = range(0, len(items), _BATCH)
    workers = min(workers, len(starts) // _LEAST_BATCHES_A_WORKER)
    if workers < 2 or not hasattr(os, "fork"):
        yield from (result for start in starts for result in function(items[start : start + _BATCH]))
        return
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # What exists now is shared with the workers. Their collectors would otherwise walk, and so copy, all of it.
    gc.freeze()
    pool = ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork"), _start_worker, (function, items, os.getpid())
    )
    try:
        for batch in pool.map(_run_batch, starts):
            yield from batch
    except BrokenProcessPool:
        raise Refusal("A worker process died, perhaps for lack of memory. Try again with fewer --workers.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[Any], Any], items: Sequence[Any], parent: int) -> None:
    global _inherited
    _inherited = function, items
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    """Ends this worker when its parent dies. It would otherwise hold the output folder's lock forever."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _run_batch(start: int) -> list[Any]:
    function, items = _inherited
    return list(function(items[start : start + _BATCH]))
