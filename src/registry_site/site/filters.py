"""What templates compute from a value: bits of markup, the credit for sources, and the terms in a list."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from registry_site.catalog.published import PublishedRecipe
from registry_site.derive.headline import Headline
from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.site.wording import at_long_context, speed

_IN_BACKTICKS = re.compile("`([^`]+)`")
_CC_BY = "https://creativecommons.org/licenses/by/4.0/"
TERMS = {
    "everyday": "Measured on prose or without speculative decoding, so a short chat should come near it.",
    "conditional": "Speculative decoding may have raised it, as it does on code or random text. Chat can be slower.",
    "MTP": "Multi-token prediction, a kind of speculative decoding: the model guesses a few tokens ahead, and checks"
    " them in one step.",
}


@lru_cache(maxsize=1024)
def with_code(text: str) -> Markup:
    """Turns the backticks in one of our own messages into <code> elements."""
    return Markup(_IN_BACKTICKS.sub(lambda span: f"<code>{span[1]}</code>", str(escape(text))))


def table_rows(rows: Iterable[tuple[str, ...]]) -> Markup:
    return Markup("\n".join(map(_table_row, rows)))


@lru_cache(maxsize=1024)
def _table_row(cells: tuple[str, ...]) -> str:
    """Most commands share most of their flags, so each one's row is escaped once."""
    return "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"


def list_items(texts: Sequence[str]) -> Markup:
    """Escaped in one piece, which is quicker. No record can hold the character that parts them."""
    escaped = str(escape("\0".join(texts)))
    return Markup("<li>" + escaped.replace("\0", "</li><li>") + "</li>")


def speed_line(headline: Headline | None) -> Markup:
    """A headline as rows and cards show it. A macro would cost more than the rest of the row."""
    if headline is None:
        return Markup('<p class="speed"><small>No single-stream speed</small></p>')
    figure = f'<b>{speed(headline)}</b> tok/s <span class="kind">{headline.kind}</span>'
    far = f'<small class="far">{at_long_context(headline)}</small>' if headline.long_context else ""
    return Markup(f'<p class="speed {headline.kind}">{figure}<small>{escape(headline.condition)}</small>{far}</p>')


class Credit(NamedTuple):
    name: str
    url: str
    license: str = "CC BY 4.0"
    license_url: str = _CC_BY


_BY_INDEX = {
    "Epoch Capabilities Index": Credit("Epoch AI", "https://epoch.ai/", "CC BY"),
    "Arena text rating": Credit("Arena", "https://huggingface.co/datasets/lmarena-ai/leaderboard-dataset"),
}
_BY_GITHUB_REPOSITORY = {
    "0xBakeer/inference-atlas": Credit("inference-atlas", "https://github.com/0xBakeer/inference-atlas"),
    "ansumanshah/localmodel.run": Credit("localmodel.run", "https://github.com/ansumanshah/localmodel.run"),
    "djangodevreng/dgx-spark-benchmarks": Credit("Django de Vreng", "https://djangodevreng.nl"),
    "HomenSAI/rtx3080-local-ai-benchmarks": Credit("HomenSAI", "https://homensai.com/"),
    "Kirytho/agentes-locales-8gb": Credit("Kirytho", "https://github.com/Kirytho/agentes-locales-8gb"),
}


def score_credits(models: Iterable[Model]) -> list[Credit]:
    shown = {score.index for model in models for score in model.scores}
    return [credit for index, credit in _BY_INDEX.items() if index in shown]


def source_credits(record: Hardware | Model | PublishedRecipe) -> list[Credit]:
    cited = list(record.sources)
    if isinstance(record, Model):
        cited += [download.source for download in record.downloads if download.source]
        cited += [score.source for score in record.scores]
    return [
        credit
        for repository, credit in _BY_GITHUB_REPOSITORY.items()
        if any(f"{source.url}/".startswith(f"https://github.com/{repository}/") for source in cited)
    ]


def terms_in(text: str) -> dict[str, str]:
    return {term: meaning for term, meaning in TERMS.items() if term in text}
