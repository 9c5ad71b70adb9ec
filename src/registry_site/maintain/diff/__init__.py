"""A comparison as Markdown: what readers will be told, what else needs a maintainer's eye, and each recipe."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from registry_site.catalog.published import PublishedRecipe
from registry_site.derive.evidence import Evidence
from registry_site.maintain.diff.attention import needing_attention
from registry_site.maintain.diff.changes import (
    Comparison,
    RecipeChange,
    SharedEdit,
    changed_lines,
    field_lines,
    launch_lines,
    recipe_lines,
)
from registry_site.maintain.diff.markdown import code, diff_block, fitted, named, prose
from registry_site.maintain.diff.readers import told_to_readers
from registry_site.maintain.diff.versions import Base
from registry_site.records.problem import Problem
from registry_site.records.text import and_more

MOST_PROBLEMS = 100
_KINDS = ("added", "changed", "withdrawn")


def report(comparison: Comparison, base: Base) -> str:
    sections = {
        "Errors": _problems(comparison.after.outcome.errors),
        "What readers will be told": [f"- {line}" for line in told_to_readers(comparison)],
        "Look at these first": [f"- {line}" for line in needing_attention(comparison)],
        "New warnings": _problems(comparison.new_warnings),
        **{
            kind.capitalize(): [_recipe(change) for change in comparison.recipes if change.kind == kind]
            for kind in _KINDS
        },
        "Shared records": [_shared(edit) for edit in comparison.shared],
    }
    body = [part for heading, parts in sections.items() if parts for part in (f"\n## {heading}", *parts)]
    return fitted([_paragraphs(_introduction(comparison, base, has_changes=bool(body))), *body])


def _paragraphs(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(paragraphs)


def _introduction(comparison: Comparison, base: Base, has_changes: bool) -> Iterator[str]:
    yield f"# Changes against {code(base.name)}"
    counts: Counter[str] = Counter(change.kind for change in comparison.recipes)
    tally = ", ".join(f"{counts[kind]:,} {kind}" for kind in _KINDS)
    yield f"Recipes: {tally}." if has_changes else "No record changes."
    if base.branched_at:
        yield f"The base has moved on, so this compares with {code(base.branched_at)}, where the change left it."
    if not comparison.before.owners and not comparison.before.catalog.hardware:
        yield "The base holds no registry, so every record is new."
    if broken := sorted({problem.file for problem in comparison.before.outcome.errors}):
        yield f"The base has errors, and what could not be read there is shown as added: {named(broken)}."
    if comparison.after.outcome.errors:
        yield "**The change has errors. A recipe that has one is not compared.**"


def _problems(problems: Sequence[Problem]) -> list[str]:
    lines = [f"- {code(f'{found.file}:{found.line}')}: {prose(found.message)}" for found in problems[:MOST_PROBLEMS]]
    rest = and_more(len(problems) - MOST_PROBLEMS, ", which `registry-site validate` lists")
    return [*lines, *(f"- {line}" for line in rest)]


def _shared(edit: SharedEdit) -> str:
    return f"\n### {code(edit.file)}\n\n{diff_block(edit.lines) if edit.lines else 'No fact changes.'}"


def _recipe(change: RecipeChange) -> str:
    before, after = change.before.facts if change.before else None, change.after.facts
    blocks = {
        "Launch": changed_lines(launch_lines(before), launch_lines(after)),
        "Record": changed_lines(recipe_lines(before), recipe_lines(after)),
    }
    earlier = {run.name: run for run in before.evidence} if before else {}
    for run in after.evidence:
        if old := earlier.get(run.name):
            edits = changed_lines(field_lines(old.measurement), field_lines(run.measurement))
            blocks[f"Measurement {code(run.name)}"] = edits
    notes = [*_standing(change), *_measurements(earlier, after.evidence)]
    return _paragraphs(
        [
            f"\n### {code(change.after.published.id)}",
            "\n".join(f"- {note}" for note in notes),
            *(f"{heading}:\n\n{diff_block(lines)}" for heading, lines in blocks.items() if lines),
        ]
    )


def _standing(change: RecipeChange) -> Iterator[str]:
    after = _verdicts(change.after.published)
    before = _verdicts(change.before.published) if change.before else after
    if change.before and change.before.published.id != change.after.published.id:
        yield f"Renamed from {code(change.before.published.id)}"
    for name, now in after.items():
        if before[name] != now:
            yield f"{name}: {before[name]} → **{now}**"
        elif change.before is None or name in ("Status", "Headline"):
            yield f"{name}: {now}"


def _verdicts(recipe: PublishedRecipe) -> dict[str, str]:
    headline = recipe.headline
    speed = f"{headline.decode_tps:,g} tok/s, {headline.kind}: {prose(headline.condition)}" if headline else "none"
    return {
        "Title": code(recipe.title),
        "Status": f"{recipe.status}, reproduced" if recipe.reproduced else recipe.status,
        "Headline": speed,
        "Unmet on its checklist": ", ".join(check.id for check in recipe.checks if not check.passed) or "none",
        "Caveats": named([caveat.id for caveat in recipe.caveats]) or "none",
        "Fingerprint": code(recipe.fingerprint),
    }


def _measurements(earlier: dict[str, Evidence], runs: Sequence[Evidence]) -> Iterator[str]:
    for run in runs:
        old, measurement = earlier.get(run.name), run.measurement
        if old is None:
            origin = [measurement.author, measurement.source.url if measurement.source else None]
            speeds = [point.decode_tps for point in run.sound_points if point.concurrency == 1 and point.decode_tps]
            span = "–".join(f"{speed:,g}" for speed in sorted({min(speeds), max(speeds)})) if speeds else None
            said = f", {span} tok/s for one request" if span else ""
            yield f"New measurement {code(run.name)} ({run.state}{said}), from {named(list(filter(None, origin)))}"
        elif old.state != run.state:
            yield f"Measurement {code(run.name)}: {old.state} → **{run.state}**"
