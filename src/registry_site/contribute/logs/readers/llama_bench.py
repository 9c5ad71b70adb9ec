"""llama.cpp's llama-bench. It times prefill and decode as separate tests, inside the engine."""

import re
from collections.abc import Iterator

from registry_site.contribute.logs.json_objects import Fields, objects
from registry_site.contribute.logs.log import Log
from registry_site.contribute.logs.readers.llama_benchy import is_benchy
from registry_site.contribute.logs.results import Figure, Result, Setup, settings_remark
from registry_site.contribute.logs.tables import tables
from registry_site.contribute.logs.values import count, day, mean_and_spread, number, numbers, text

FORMATS = "llama-bench: Markdown, CSV, JSON, JSON Lines"
_TEST = re.compile(r"(?:pp ?(\d{1,9}))? ?\+? ?(?:tg ?(\d{1,9}))?(?: ?@ ?d(\d{1,9}))?", re.IGNORECASE)
# ik_llama.cpp's test of decode after a prompt.
_AFTER_PROMPT = re.compile(r"tg ?(\d{1,9}) ?@ ?pp ?(\d{1,9})", re.IGNORECASE)
_NOT_A_SETTING = re.compile(r"model(?:_filename)?|test(?:_time)?|t/s|n_(?:prompt|gen|depth)|(?:avg|stddev|samples)_.s")
_WORTH_NOTING: tuple[str, ...] = ("backend", "backends", "gpu_info", "build_number", "ngl", "n_gpu_layers")
_WORTH_NOTING += ("n_cpu_moe", "fa", "flash_attn", "n_batch", "n_ubatch", "type_k", "type_v", "threads", "n_threads")
Row = tuple[int, int, dict[str, str]]
"""Its offset, that of its table, and its cells."""

_ROW_ALONE = re.compile(r"\|?([^|]+)\|( *[\d.,]+ [GM]iB *\|.*)\| *((?:pp|tg)[^|]+?) *\| *(\d[^|]+?) *\|\s*")
_TEST_AS_COLUMN = re.compile(r"((?:pp|tg) ?\d{1,9}(?: ?@ ?d\d{1,9})?)(?: \(?(?:t|tok)/s\)?)?")
_MOST_LAYOUTS = 20


def read(log: Log) -> Iterator[Result]:
    for offset, block, row in printed_rows(log):
        rate = Figure(*mean_and_spread(row["t/s"]))
        if test := _AFTER_PROMPT.fullmatch(row["test"]):
            yield _result(offset, block, row, int(test[2]), int(test[1]), 0, rate)
        elif (test := _TEST.fullmatch(row["test"])) and (test[1] or test[2]):
            prompt, output, depth = (int(size or 0) for size in test.groups())
            yield _result(offset, block, row, prompt, output, depth, rate)
        else:
            log.warn(offset, "Left out a row whose test is neither pp nor tg.")
    for table in tables(log, "avg_ts", "n_prompt", "n_gen"):
        yield from (_from_fields(offset, row) for offset, row in table.rows())
    yield from (_from_fields(*found) for found in objects(log, "avg_ts", "n_prompt", "n_gen"))


def _from_fields(offset: int, row: Fields) -> Result:
    prompt, output, depth = (count(row.get(name, "0")) for name in ("n_prompt", "n_gen", "n_depth"))
    rate = Figure(number(row["avg_ts"]), number(row.get("stddev_ts")), numbers(row.get("samples_ts")))
    # These forms state every setting, so a repeated test is a repeat, wherever it stands.
    return _result(offset, 0, row, prompt, output, depth, rate)


def _result(
    offset: int, block: int, row: Fields, prompt: int | None, output: int | None, depth: int | None, rate: Figure
) -> Result:
    model = text(row.get("model_filename") or row.get("model"))
    setup = Setup(
        "llama-bench",
        (model,) if model else (),
        tuple(sorted((name, text(value)) for name, value in row.items() if not _NOT_A_SETTING.fullmatch(name))),
        uses_server=False,
        statistic="mean",
        workload="synthetic",
        speculative="none",
        params_b=_params_b(row),
    )
    if None in (prompt, output, depth) or not (prompt or output):
        return Result(setup, offset, block, remarks=["Left out a test whose token counts cannot be read."])
    if prompt and output and not _AFTER_PROMPT.fullmatch(text(row.get("test"))):
        return Result(
            setup, offset, block, remarks=["Left out a pp+tg test, whose rate is neither prefill nor decode."]
        )
    return Result(
        setup,
        offset,
        block,
        {"decode_tps" if output else "prefill_tps": rate},
        concurrency=1,
        prompt_tokens=prompt,
        depth=depth,
        output_tokens=output,
        repeats=len(rate.samples) or None,
        date=day(row.get("test_time")),
        remarks=settings_remark(row, _WORTH_NOTING),
    )


def _params_b(row: Fields) -> float | None:
    if printed := re.fullmatch(r"([\d.,]+) ?([BM])", text(row.get("params"))):
        return (found := number(printed[1])) and found / (1000 if printed[2] == "M" else 1)
    return (found := number(row.get("model_n_params"))) and found / 1e9


def printed_rows(log: Log) -> Iterator[Row]:
    first_header = len(log.text)
    for table in tables(log, "test"):
        rates = [column for column in table.columns if "t/s" in column]
        first_header = min(first_header, table.start) if rates else first_header
        for offset, row in table.rows() if rates and not is_benchy(table) else ():
            if "t/s" in row:
                yield offset, table.start, row
                continue
            # A comparison has a column for each build.
            shared = {name: cell for name, cell in row.items() if name not in (*rates, "speedup", "diff", "change")}
            yield from ((offset, table.start, shared | {"column": rate, "t/s": row[rate]}) for rate in rates)
    yield from _without_a_header(log, first_header)
    yield from _with_a_column_for_each_test(log)


def _without_a_header(log: Log, end: int) -> Iterator[Row]:
    """The first two cells and the last two are always the same."""
    for offset, line in log.lines_with(r"ib *\|", 0, end):
        if "±" in line and (cells := _ROW_ALONE.fullmatch(line.strip()[:1000])):
            settings = " ".join(cells[2].replace("|", " ").split())
            yield offset, 0, {"model": cells[1].strip(), "with": settings, "test": cells[3], "t/s": cells[4]}


def _with_a_column_for_each_test(log: Log) -> Iterator[Row]:
    """Scoreboards have a row for each machine or backend."""
    headings = {
        cell.strip()
        for _, line in log.lines_with(r"\| *+tg ?\d[^\n]{0,300}+\n[ |:]*+-")
        for cell in line.lower().split("|")
        if _TEST_AS_COLUMN.fullmatch(cell.strip())
    }
    found = {table.start: table for heading in sorted(headings)[:_MOST_LAYOUTS] for table in tables(log, heading)}
    for table in found.values():
        tests = {column: test[1] for column in table.columns if (test := _TEST_AS_COLUMN.fullmatch(column))}
        for offset, row in table.rows() if table.has_a_rule else ():
            shared = {name: cell for name, cell in row.items() if name not in tests}
            yield from ((offset, offset, shared | {"test": test, "t/s": row[column]}) for column, test in tests.items())
