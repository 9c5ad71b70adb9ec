"""Requests that are sent at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Event, Thread

from registry_site.remote.bench.faults import Fault
from registry_site.remote.bench.reply import Reply


@dataclass(frozen=True)
class Batch:
    replies: Sequence[Reply]
    faults: Sequence[Fault] = ()


def send_batch(chat: Callable[[str], Reply], prompts: Sequence[str]) -> Batch:
    go = Event()

    def send(prompt: str, outcome: Future[Reply]) -> None:
        go.wait()
        try:
            outcome.set_result(chat(prompt))
        except Exception as error:
            outcome.set_exception(error)

    outcomes: list[Future[Reply]] = [Future() for _ in prompts]
    for prompt, outcome in zip(prompts, outcomes, strict=True):
        # Not an executor, whose threads would keep the program waiting on a stalled server after Ctrl-C.
        Thread(target=send, args=(prompt, outcome), daemon=True).start()
    go.set()

    replies, faults = [], []
    for outcome in outcomes:
        try:
            replies.append(outcome.result())
        except Fault as fault:
            faults.append(fault)
    return Batch(replies, faults)
