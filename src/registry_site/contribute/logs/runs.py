"""Results, gathered into a run for each model or configuration."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import log2

from pydantic import ValidationError

from registry_site.contribute import binding
from registry_site.contribute.logs.log import Log
from registry_site.contribute.logs.results import UNNAMED_SPECULATION, Result, Setup
from registry_site.contribute.logs.values import shareable, shareable_name
from registry_site.derive.facts import Facts
from registry_site.derive.weights import is_pruned
from registry_site.records.measurement import Measurement, Point
from registry_site.records.problem import Invalid, Refusal

_MOST_SAMPLES = 100
_MOST_SETTINGS_SHOWN = 6
_MOST_REMARKS = 20
_SAME_MODEL_WITHIN = 1.5
"""A count of parameters may leave out embeddings, a vision tower or a draft head."""


@dataclass(frozen=True)
class BenchmarkRun:
    setup: Setup
    label: str
    points: list[Point]
    results: list[Result]
    """Also those that made no point."""


def runs_of(results: Iterable[Result], log: Log) -> list[BenchmarkRun]:
    groups = _grouped(sorted(results, key=lambda result: result.offset))
    measured = [(group, points) for group in groups if (points := list(_points(group, log)))]
    labels = _labels([group[0] for group, _ in measured], log)
    return [
        BenchmarkRun(group[0].setup, label, points, group)
        for label, (group, points) in zip(labels, measured, strict=True)
    ]


def _grouped(results: list[Result]) -> list[list[Result]]:
    """Blocks of one setup make one sweep, until a block repeats a test: then something unstated may have changed."""
    blocks: dict[tuple[Setup, int], list[Result]] = defaultdict(list)
    for result in results:
        blocks[result.setup, result.block].append(result)
    groups: list[list[Result]] = []
    latest: dict[Setup, tuple[list[Result], set[object]]] = {}
    for (setup, _), block in blocks.items():
        tests = {_test(result) for result in block if any(figure.value for figure in result.figures.values())}
        if setup not in latest or latest[setup][1] & tests:
            latest[setup] = [], set()
            groups.append(latest[setup][0])
        latest[setup][0].extend(block)
        latest[setup][1].update(tests)
    return groups


def _test(result: Result) -> object:
    # Replies to the same prompts differ a little in length.
    return result.concurrency, result.prompt_tokens, result.depth, round(log2(1 + (result.output_tokens or 0)))


def _points(results: list[Result], log: Log) -> Iterator[Point]:
    for result in results:
        figures = {metric: figure for metric, figure in result.figures.items() if figure.value and figure.value > 0}
        if not figures:
            log.warn(result.offset, " ".join(result.remarks) or "Left out a result that has no speed.")
            continue
        try:
            yield Point(
                concurrency=result.concurrency or None,
                prompt_tokens=result.prompt_tokens,
                depth=result.depth,
                output_tokens=result.output_tokens,
                failed=result.failed,
                approximate=result.approximate,
                stddev={metric: _rounded(figure.stddev) for metric, figure in figures.items() if figure.stddev},
                samples={
                    metric: tuple(map(_rounded, figure.samples))
                    for metric, figure in figures.items()
                    if 1 < len(figure.samples) <= _MOST_SAMPLES
                },
                **{metric: _rounded(figure.value or 0) for metric, figure in figures.items()},
            )
        except ValidationError as error:
            log.warn(result.offset, f"Left out a result whose {error.errors()[0]['loc'][0]} is impossible.")


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def _labels(firsts: list[Result], log: Log) -> Iterator[str]:
    """Labels each run with its model, the settings that set it apart from the tool's other runs, and its line."""
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    for result in firsts:
        for name, value in result.setup.settings:
            values[result.setup.tool, name].add(value)
    line, counted_to = 1, 0
    for result in firsts:
        line, counted_to = line + log.text.count("\n", counted_to, result.offset), result.offset
        setup = result.setup
        differing = [f"{name} {value}" for name, value in setup.settings if value and len(values[setup.tool, name]) > 1]
        yield ", ".join([*map(shareable, [*setup.models[:1], *differing[:_MOST_SETTINGS_SHOWN]]), f"line {line}"])


def why_unbound(run: BenchmarkRun, facts: Facts) -> str | None:
    if not run.setup.uses_server:
        return "the benchmark loaded the model itself, and did not run against the recipe's server"
    if any(binding.why_unbound(facts, name) is None for name in run.setup.models):
        return None
    return binding.why_unbound(facts, next(iter(run.setup.models), None))


def measurement_of(
    run: BenchmarkRun, facts: Facts, *, author: str | None, source: str | None, workload: str | None, bound: bool
) -> Measurement:
    if not bound:
        _refuse_another_model(run.setup.params_b, facts)
    setup, repeats = run.setup, {result.repeats for result in run.results if result.figures}
    recipe_names_it = setup.speculative == UNNAMED_SPECULATION and facts.serving.speculative not in (None, "none")
    values = {
        "source": source,
        "author": author,
        "date": min((result.date for result in run.results if result.date), default=None),
        "tool": setup.tool,
        "workload": workload or setup.workload,
        "speculative": None if recipe_names_it else setup.speculative,
        "prefix_cache": setup.prefix_cache,
        "repeats": (repeats.pop() or None) if len(repeats) == 1 else None,
        "statistic": setup.statistic,
        "fingerprint": facts.fingerprint if bound else None,
        "served_model": shareable_name(setup.models[0]) if setup.models and setup.uses_server and not bound else None,
        "notes": _notes(run),
        "points": run.points,
    }
    try:
        return Measurement.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        fault = first.get("ctx", {}).get("error")
        reason = f"{fault.message}. {fault.hint}" if isinstance(fault, Invalid) else f"{first['msg']}."
        raise Refusal(f"The measurement's {next(iter(first['loc']), 'origin')} cannot be used: {reason}") from None


def _refuse_another_model(counted_b: float | None, facts: Facts) -> None:
    """Even an unbound measurement can make the headline."""
    own_b = None if is_pruned(facts.recipe, facts.model) else facts.model.params_b
    if counted_b and own_b and max(counted_b, own_b) > min(counted_b, own_b) * _SAME_MODEL_WITHIN:
        raise Refusal(
            f"The log is of a model with {round(counted_b, 1):g} billion parameters,"
            f" and {facts.model.name} has {own_b:g}. Add it to a recipe for the model that it measured."
        )


def file_stem(measurement: Measurement) -> str:
    return re.sub(r"[^a-z0-9]+", "-", f"{measurement.date or ''} {measurement.tool}").strip("-")


def _notes(run: BenchmarkRun) -> str | None:
    model = [f"The log names the model `{shareable(name)}`." for name in run.setup.models[:1]]
    remarks = list(dict.fromkeys(remark for result in run.results for remark in result.remarks))
    more = [f"The log has {len(remarks) - _MOST_REMARKS} more such details."] if len(remarks) > _MOST_REMARKS else []
    return "".join(f"{line}\n" for line in (*model, *remarks[:_MOST_REMARKS], *more)) or None
