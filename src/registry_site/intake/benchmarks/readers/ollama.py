"""The timings that `ollama run --verbose` prints after a reply, and that its API returns."""

import re
from collections.abc import Iterator

from registry_site.intake.benchmarks.json_objects import objects
from registry_site.intake.benchmarks.log import Log
from registry_site.intake.benchmarks.results import Figure, Result, Setup
from registry_site.intake.benchmarks.values import count, number, text

FORMATS = "ollama: run --verbose, a reply of its API in JSON"
_FIELD = re.compile(r"(prompt )?eval (count|cached|rate):[ \t]*(\d[\d.,]{0,20}) token")
_COMMAND = re.compile(r"ollama(?:\.exe)? run (?:--verbose )?(\w[\w./:-]*)")
_SHORT_PROMPT = 100


def read(log: Log) -> Iterator[Result]:
    yield from _from_console(log)
    for offset, reply in objects(log, "eval_duration", "eval_count"):
        prompt, cached = count(reply.get("prompt_eval_count")), count(reply.get("prompt_eval_cached_count")) or 0
        output = count(reply["eval_count"])
        prefill = _rate(prompt and prompt - cached, reply.get("prompt_eval_duration"))
        decode = _rate(output, reply["eval_duration"])
        yield _result(offset, text(reply.get("model")), prompt, cached, output, prefill, decode)


def _from_console(log: Log) -> Iterator[Result]:
    if "eval rate:" not in log.text:
        return
    fields: dict[str, str] = {}
    model, previous = "", 0
    for field in _FIELD.finditer(log.text):
        name = f"{field[1] or ''}{field[2]}"
        if name == "prompt count":
            fields.clear()
        fields[name] = field[3]
        if name == "rate":
            line = log.last_line_with(" --verbose", previous, field.start())
            model, previous = command[1] if (command := _COMMAND.search(line)) else model, field.end()
            prompt, cached, output = (count(fields.get(key)) for key in ("prompt count", "prompt cached", "count"))
            prefill, decode = number(fields.get("prompt rate")), number(fields["rate"])
            yield _result(field.start(), text(model), prompt, cached or 0, output, prefill, decode)
            fields.clear()


def _rate(tokens: int | None, nanoseconds: object) -> float | None:
    return tokens / time * 1e9 if tokens and (time := number(nanoseconds)) else None


def _result(
    offset: int,
    model: str,
    prompt: int | None,
    cached: int,
    output: int | None,
    prefill: float | None,
    decode: float | None,
) -> Result:
    uncached = prompt and max(prompt - cached, 0)
    is_short = prefill and (uncached or 0) < _SHORT_PROMPT
    return Result(
        Setup("ollama", (model,) if model else (), statistic="single"),
        offset,
        0,
        {"decode_tps": Figure(decode), "prefill_tps": Figure(prefill)},
        concurrency=1,
        prompt_tokens=uncached,
        depth=cached or None,
        output_tokens=output,
        remarks=[f"With a prompt under {_SHORT_PROMPT} tokens, the prefill rate is mostly overhead."]
        if is_short
        else [],
    )
