"""An option in words. `templates/static/finder/options.js` puts the same sentences together."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Literal, NamedTuple

from registry_site.answer.sentences import say
from registry_site.answer.speed import rough, tenths
from registry_site.catalog.answers import Option, Pick
from registry_site.catalog.published import ModelRow, RecipeRow
from registry_site.derive.caveats import caveat_label
from registry_site.derive.constants import CONSTANTS
from registry_site.derive.rig import Rig
from registry_site.launch.engines import engine_label
from registry_site.site.wording import compact, joined, number

_SAID_PROMPT_TOKENS = 2000


class OptionWords(NamedTuple):
    look: Literal["measured", "adapted", "suggested"]
    basis: str
    speed: str
    evidence: str
    figures: str
    origin: str
    setup: str
    warnings: list[str]


def option_words(option: Option, recipe: RecipeRow | None) -> OptionWords:
    context = "estimated_context" if option.context_is_estimated else "context"
    setup = joined(
        ", ",
        option.quantization,
        engine_label(option.engine),
        option.context and say(context, context=compact(option.context)),
        option.vision and say("vision"),
        option.speculative and say("speculative"),
        option.offloaded_gib and say("offload", gib=number(option.offloaded_gib)),
        download_words(option.download_gb),
    )
    warnings = [*map(caveat_label, option.caveats), *([say("raises_limit")] if option.raises_limit else [])]
    headline, figures = recipe.headline if recipe else None, figures_words(option)
    caution = headline and headline.kind == "conditional" and say("conditional")
    if recipe and headline and option.basis != "estimated":
        speed = "≈" * headline.approximate + number(headline.decode_tps)
        evidence = joined(" ", say("measured_on", rig=recipe.rig, condition=headline.condition), caution)
        return OptionWords("measured", say("measured"), speed, evidence, figures, "", setup, warnings)
    speed, evidence = "?", say("no_speed")
    if option.decode_tps and option.low and option.high:
        speed, evidence = (
            f"~{number(option.decode_tps)}",
            say("estimated", low=number(option.low), high=number(option.high)),
        )
    if recipe is None:
        origin = say("is_unconfirmed" if option.download_state == "unconfirmed" else "is_suggested")
        return OptionWords("suggested", say("suggested"), speed, evidence, figures, origin, setup, warnings)
    basis, origin = ("adapted", "is_adapted") if option.adapted else ("from_a_recipe", "is_a_recipe")
    return OptionWords(
        "adapted",
        say(basis),
        speed,
        joined(" ", evidence, caution),
        figures,
        say(origin, rig=recipe.rig),
        setup,
        warnings,
    )


def figures_words(option: Option) -> str:
    """An estimate has a tilde."""
    reads, deep = ("~" * (name not in option.measured) for name in ("prefill_tps", "deep_decode_tps"))
    return joined(
        ", ",
        option.intelligence is not None and say("intelligence", points=intelligence_words(option.intelligence)),
        option.prefill_tps and say("reads", seconds=reads + number(rough(_SAID_PROMPT_TOKENS / option.prefill_tps))),
        option.deep_decode_tps and say("deep", tps=deep + number(option.deep_decode_tps)),
    )


def intelligence_words(points: float) -> str:
    return f"~{number(points)}"


def trade_words(pick: Pick, picks: Iterable[Pick], models: Mapping[str, ModelRow]) -> str:
    """The best pick, which comes first, is set against the next, and the others against it."""
    wait = _chat_seconds(pick)
    if (rival := next((each for each in picks if each is not pick), None)) is None:
        return say("alone", wait=wait)
    other, gain = _chat_seconds(rival), (pick.intelligence or 0) - (rival.intelligence or 0)
    points, waits = tenths(abs(gain)), say("waits_alike" if wait == other else "waits", wait=wait, other=other)
    trade = "level" if not points else "gains" if gain > 0 else "gives_up"
    return say(trade, model=models[rival.model].name, points=number(points), waits=waits)


def _chat_seconds(pick: Pick) -> str:
    """Not `wait_s`, which the ranking lengthens for each doubt."""
    chat = CONSTANTS.chat
    return number(rough(chat.prompt / (pick.prefill_tps or inf) + chat.reply / (pick.decode_tps or inf)))


def download_words(download_gb: float | None) -> str:
    return say("download", gb=number(download_gb)) if download_gb else say("unknown_download")


def remarks_on_picks(picks: Iterable[Pick], rig: Rig) -> list[str]:
    filled = {pick.role for pick in picks}
    return [*(say(f"no_{role}") for role in ("fast", "strongest") if role not in filled), *remarks_on_rig(rig)]


def remarks_on_rig(rig: Rig) -> list[str]:
    holds = {
        "no_bandwidth": not rig.bandwidth_gb_s,
        "several_makers": len({part.device.vendor for part in rig.parts}) > 1,
        "several_machines": rig.count > 1 and rig.shares_memory,
    }
    return [say(name) for name, held in holds.items() if held]
