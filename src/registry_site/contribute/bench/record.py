"""A run's findings as a measurement."""

import datetime
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from registry_site.contribute.bench import Findings
from registry_site.contribute.bench.plan import BenchPlan
from registry_site.contribute.logs.values import shareable_name
from registry_site.contribute.store import checked_author
from registry_site.git import answer_of
from registry_site.records.measurement import Measurement, Point
from registry_site.records.text import columns

ANONYMOUS = "anonymous"
_MOST_REMARKS = 60
_HEADINGS = (
    ("", "", "output", "decode", "decode", "prefill", "prefill", "first", ""),
    ("context", "streams", "tokens", "each", "total", "each", "total", "token", "failed"),
)


def author_of(given: str | None, root: Path) -> str:
    """Says who measures. Call it before the run, so that a bad name does not cost the results."""
    return checked_author(given) or checked_author(answer_of(root, "git", "config", "user.name")) or ANONYMOUS


def measurement_of(
    recipe_id: str, plan: BenchPlan, found: Findings, author: str, fingerprint: str | None
) -> Measurement:
    ending = [f"The run ended early: {found.cut_short}."] if found.cut_short else []
    remarks = [*ending, *found.remarks][:_MOST_REMARKS]
    return Measurement.model_validate(
        {
            "author": author,
            "date": datetime.date.today().isoformat(),
            "tool": f"registry-site bench {version('registry-site')}",
            "command": _command(recipe_id, plan),
            "workload": plan.workload,
            # The chat template comes before the nonce, so a few tokens are often cached.
            "prefix_cache": any((point.depth or 0) > (point.prompt_tokens or 0) for point in found.points),
            "repeats": plan.repeats,
            "statistic": "median" if plan.repeats > 1 else "single",
            "fingerprint": fingerprint,
            "served_model": None if fingerprint else shareable_name(found.model),
            "checks": found.checks,
            "notes": "".join(f"- {remark}\n" for remark in remarks) or None,
            "points": found.points,
        }
    )


def _command(recipe_id: str, plan: BenchPlan) -> list[str]:
    """Writes the command that was run, with its defaults spelled out and without the server's address."""
    options = {
        "--concurrency": _listed(cell.concurrency for cell in plan.cells),
        "--context": _listed(cell.context for cell in plan.cells),
        "--output-tokens": str(plan.output_tokens),
        "--repeats": str(plan.repeats),
        "--workload": plan.workload,
    }
    return ["registry-site", "bench", recipe_id, *(token for option in options.items() for token in option)]


def _listed(numbers: Iterable[int]) -> str:
    return ",".join(map(str, sorted(set(numbers))))


def table_of(points: Sequence[Point]) -> list[str]:
    lines = columns([*_HEADINGS, *map(_row, points)], str.rjust)
    approximate = " ~ is approximate." if any(point.approximate for point in points) else ""
    return [*lines, f"Rates are tokens a second.{approximate}"]


def _row(point: Point) -> tuple[str, ...]:
    def figure(value: float | None, decimals: int = 0) -> str:
        return "-" if value is None else f"{'~' if point.approximate else ''}{value:,.{decimals}f}"

    return (
        figure(point.context),
        str(point.concurrency),
        figure(point.output_tokens),
        figure(point.decode_tps, 1),
        figure(point.decode_tps_total, 1),
        figure(point.prefill_tps),
        figure(point.prefill_tps_total),
        "-" if point.ttft_ms is None else f"{point.ttft_ms:,.0f} ms",
        str(point.failed),
    )
