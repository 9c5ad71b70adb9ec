"""The settings that we choose for a model on a rig, and how an engine is told them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from registry_site.records.model import Model

Choice = Literal[
    "context",
    "adapted",
    "reply",
    "private",
    "name",
    "tensor_parallel",
    "pipeline_parallel",
    "cards",
    "one_card",
    "some_cards",
    "no_gpu",
    "integrated",
    "small_cache",
    "offload",
    "draft_head",
    "in_system_memory",
    "prompt_cache_mib",
    "prompt_cache_mb_on_device",
    "checkpoints",
    "limit_gib",
    "limit_mib",
    "tool_parser",
    "reasoning_parser",
    "temperature",
    "top_p",
    "top_k",
    "min_p",
    "presence_penalty",
    "repeat_penalty",
]
Tuning = Mapping[Choice, str]
"""Each choice that was made, with its value. That of a switch is empty."""

SAMPLING: tuple[Choice, ...] = ("temperature", "top_p", "top_k", "min_p", "presence_penalty", "repeat_penalty")
OF_THE_MODEL: tuple[Choice, ...] = (
    "reply",
    "private",
    "name",
    "draft_head",
    "tool_parser",
    "reasoning_parser",
    *SAMPLING,
)
"""The other choices depend on the rig."""
Api = Literal["chat", "responses", "messages"]
"""OpenAI's Chat Completions and Responses, and Anthropic's Messages."""
EVERY_API: tuple[Api, ...] = get_args(Api)
LONG_REPLY_TOKENS = 32768
_NO_PENALTY = {"presence_penalty": 0, "repeat_penalty": 1}


class Knob(NamedTuple):
    """How an engine is told one choice: its flags or variables, each with the text that follows the choice's value,
    or with None if it takes no value. `note` tells the reader why, and has `{}` where the value goes."""

    settings: Mapping[str, str | None]
    note: str = ""


def sampling_for(model: Model, thinking: bool | None) -> dict[Choice, str]:
    """The maker's advice for this mode. A model that can think does so unless it is told not to: llama.cpp and
    mlx-lm switch thinking on even where a template leaves it off."""
    mode = "thinking" if model.capabilities.reasoning and thinking is not False else "no-thinking"
    advice = next((each for wanted in (mode, None) for each in model.sampling if each.mode == wanted), None)
    values = {name: value for name in SAMPLING if (value := getattr(advice, name, None)) != _NO_PENALTY.get(name)}
    return {
        name: f"{value:.0f}" if name == "top_k" else f"{value:g}" for name, value in values.items() if value is not None
    }


def parsers_for(model: Model) -> dict[Choice, str]:
    tools = model.parsers.tools if model.capabilities.tools is not False else None
    parsers: dict[Choice, str | None] = {"tool_parser": tools, "reasoning_parser": model.parsers.reasoning}
    return {choice: name for choice, name in parsers.items() if name}
