"""The steps of an option: a recipe's, set up for the rig, or those that we write for a download."""

from functools import lru_cache

from registry_site.answer.runnables import Runnable
from registry_site.catalog.published import ModelRow, PublishedDownload
from registry_site.derive.start import start_of
from registry_site.derive.start.command import drop_leftovers, set_up_for_use
from registry_site.derive.start.fetching import pull
from registry_site.derive.start.installing import engine_program, memory_limit
from registry_site.derive.start.plan import Plan, keep_to_loopback
from registry_site.launch.agents import Agents, agents_for
from registry_site.launch.docker import gpu_options
from registry_site.launch.engine import Tuner
from registry_site.launch.engines import engine_named
from registry_site.launch.invocation import Invocation
from registry_site.launch.recognition import read_launch
from registry_site.launch.start import Program, Start, System
from registry_site.launch.tuning import Choice, Tuning, parsers_for
from registry_site.records.hardware import Hardware
from registry_site.records.recipe import Weights

_FOR_A_RECIPE: tuple[Choice, ...] = (
    *("cards", "one_card", "some_cards", "integrated"),
    *("prompt_cache_mib", "prompt_cache_mb_on_device", "checkpoints"),
)
"""None of these changes how fast its author's command is on its author's cards."""


def suggested_start(runnable: Runnable, model: ModelRow, tuning: Tuning, platform: str) -> Start:
    plan = Plan(_suggested_launch(runnable, model))
    engine, tag = plan.invocation.spec, runnable.weights.tag
    drafting: Tuning = {"draft_head": ""} if runnable.speculative else {}
    set_up_for_use(plan, model, {"name": model.id, **parsers_for(model), **drafting, **tuning})
    if engine.library:
        pull(plan, engine.library, Weights(tag=tag))
    keep_to_loopback(plan, is_ours=True)
    plan.model_name = tag or engine.model_name(plan.invocation) or model.id
    system = _own_system(platform)
    limit = memory_limit(system, tuning)
    return start_of(plan, _systems(system, runnable), (suggested_program(runnable, model, platform),), limit)


def suggested_program(runnable: Runnable, model: ModelRow, platform: str) -> Program:
    invocation = _suggested_launch(runnable, model)
    return engine_program(invocation.spec, invocation, model, _own_system(platform), platform)


def _suggested_launch(runnable: Runnable, model: ModelRow) -> Invocation:
    return _launch_of(runnable.engine, model.downloads[runnable.download or 0], runnable.vision)


@lru_cache(maxsize=1024)
def _launch_of(engine: str, download: PublishedDownload, vision: bool) -> Invocation:
    launch = engine_named(engine).suggested_launch(download, vision)
    assert launch, "only a download that a launch can name is runnable"
    return read_launch(launch, engine)


def _own_system(platform: str) -> System:
    return "macos" if platform == "apple" else "linux"


def _systems(own: System, runnable: Runnable) -> tuple[System, ...]:
    return (own, "windows") if own == "linux" and "windows" in runnable.systems else (own,)


def recipe_option_start(start: Start, runnable: Runnable, model: ModelRow, tuning: Tuning, device: Hardware) -> Start:
    """`start` is the recipe's own. Even Run loses its author's leftovers here, as an option is there to be used."""
    plan = Plan(
        read_launch(start.launch, runnable.engine),
        changes=list(start.changes),
        missing=list(start.missing),
        downloads=list(start.steps[:-1]),
        gpu_options=gpu_options(device),
        on_loopback=start.on_loopback,
        model_name=start.model_name,
    )
    if "adapted" in tuning:
        was = f" The recipe has {runnable.context}." if runnable.context else ""
        plan.invocation = plan.invocation.spec.with_context(plan.invocation, tuning["context"])
        now = f"The context is {tuning['context']} tokens, for one request at a time."
        plan.changes.insert(0, tuning["adapted"] + now + was)
    drop_leftovers(plan)
    set_up_for_use(plan, model, {choice: tuning[choice] for choice in _FOR_A_RECIPE if choice in tuning})
    system = _own_system(device.vendor)
    return start_of(plan, _systems(system, runnable), start.install, memory_limit(system, tuning), start.concerns)


def agents_of(runnable: Runnable, start: Start, context: str, on_windows: bool) -> Agents | None:
    """An image or a fork may be older than the engine's other APIs."""
    is_latest = not (start.launch.container or "patched-engine" in runnable.caveats)
    apis = engine_named(runnable.engine).tuner.apis if is_latest else Tuner.apis
    return agents_for(start, apis, context, on_windows) if runnable.tools else None
