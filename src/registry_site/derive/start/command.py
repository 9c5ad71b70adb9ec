"""The command that the steps begin from, made to start today on a machine other than its author's, and good to use."""

import re

from registry_site.derive.launch_files import served_weights
from registry_site.derive.rig import Rig
from registry_site.derive.serving import speculative_label, speculative_method
from registry_site.derive.start.plan import Plan
from registry_site.launch import docker, editing
from registry_site.launch.allocation import DEVICE_LISTS
from registry_site.launch.engines import engine_named
from registry_site.launch.flags import Argument
from registry_site.launch.invocation import Invocation, program_name
from registry_site.launch.recognition import read_launch
from registry_site.launch.tuning import LONG_REPLY_TOKENS, SAMPLING, Choice, Tuning, parsers_for, sampling_for
from registry_site.records.hardware import Hardware
from registry_site.records.launch import Launch
from registry_site.records.model import Model
from registry_site.records.recipe import Recipe

_DEVICES = re.compile(r"(\d+|GPU-[\w-]+)(,(\d+|GPU-[\w-]+))*")
_DOCKER_DEVICES = re.compile(rf"(?<=device=){_DEVICES.pattern}")
OURS = "The source gives no command, so this plain one is ours. It may be slower than the one that was measured."
_OF_THE_MACHINE = re.compile(r"(OMP|MKL|OPENBLAS|RAYON)_NUM_THREADS|OMP_PLACES|OMP_PROC_BIND|(KMP|GOMP_CPU)_AFFINITY")
_OF_THE_SYSTEM = re.compile(
    r"VK_ICD_FILENAMES|VK_DRIVER_FILES|AMD_VULKAN_ICD|(CUDA|ROCM|HIP)_(HOME|PATH)|TRITON_PTXAS_PATH"
)
"""Where drivers lie. An image has its own, which are the same for everyone."""


def first_plan(recipe: Recipe, observed: Invocation | None) -> Plan | None:
    name = recipe.engine.name
    if observed and (observed.launch.command or observed.launch.container):
        if server := observed.spec.quirks.as_server(observed, recipe.serving):
            why = "The observed command opens a chat in the terminal. These steps serve the same model to any client."
            return Plan(read_launch(server, name), [why])
        return Plan(observed)
    plain = engine_named(name).plain_launch(served_weights(recipe), recipe.serving)
    if observed is None:
        return Plan(read_launch(plain, name), [OURS]) if plain else None
    if (completed := _completed(observed, plain)) is None:
        return None
    return Plan(read_launch(completed, name), ["The source gives only flags, so the start of the command is ours."])


def complete_our_command(plan: Plan, recipe: Recipe, model: Model, rig: Rig) -> None:
    """A command that we wrote uses all the recipe's cards, and says if it lacks the recipe's speculation."""
    invocation, cards = plan.invocation, rig.count // recipe.hardware.nodes
    split: Choice = "pipeline_parallel" if cards.bit_count() > 1 else "tensor_parallel"
    tuning = {split: str(cards)} if cards > 1 and invocation.stated.devices == 1 else {}
    tune(plan, tuning | parsers_for(model))
    method = speculative_method(recipe.serving.speculative)
    if method not in (None, "none") and not (
        invocation.stated.speculative or invocation.spec.quirks.speculates_unasked
    ):
        plan.is_as_measured = False
        plan.changes.append(
            f"The recipe used {speculative_label(method or '')}, which this command lacks, so it will be slower."
        )


def _completed(observed: Invocation, plain: Launch | None) -> Launch | None:
    """Flags that were published with no program, after what a plain command has and they lack."""
    spec, launch = observed.spec, observed.launch
    if observed.model:
        return launch.model_copy(update={"command": spec.programs[0]})
    if plain is None:
        return None
    lacking = [given for given in spec.flags.read(plain.args) if given.name not in observed.config.by_name]
    args = (*(token for given in lacking for token in given.tokens), *launch.args)
    return launch.model_copy(update={"command": plain.command, "args": args, "env": plain.env | launch.env})


def tidy_program(plan: Plan, device: Hardware) -> None:
    invocation, container = plan.invocation, plan.invocation.launch.container
    if container and docker.lacks_gpu(container, device):
        own = docker.read_options(container)
        added = [
            given
            for given in docker.OPTIONS.read(docker.gpu_options(device))
            if not docker.has_option(container, given.name)
        ]
        options = tuple(token for given in (*added, *own) for token in given.tokens)
        plan.change(
            editing.with_container(invocation, options=options), "The container is given the GPU, which it lacked."
        )
    elif not container and invocation.program and invocation.program.start == 0:
        typed = invocation.tokens[0]
        plain = "python3" if program_name(typed) == "python" else invocation.program.plain_name
        if typed != "python":
            why = f"It starts `{plain}` as you installed it, and not from where the author kept it."
            plan.change(editing.with_program(invocation, plain), why)


def name_model_by_flag(plan: Plan) -> None:
    spec = plan.invocation.spec
    model, flag = plan.invocation.model_argument, spec.flags.with_role("model")
    if model and flag and not model.name and spec.quirks.ignores_positional(plan.invocation):
        named = editing.with_arguments(
            plan.invocation, lambda given: (flag.names[0], *given.tokens) if given is model else given.tokens
        )
        plan.change(named, f"The model follows `{flag.names[0]}`, since this way of starting ignores it otherwise.")


def count_devices_from_zero(plan: Plan) -> None:
    """The author's third card is the only card of a reader who has the recipe's rig."""
    invocation = plan.invocation
    for name in DEVICE_LISTS:
        if (value := invocation.launch.env.get(name)) and _DEVICES.fullmatch(value):
            invocation = editing.with_variable(invocation, name, _from_zero(value))
    container = invocation.launch.container
    if container and any("device=" in token for token in container.options):
        options = (_DOCKER_DEVICES.sub(lambda found: _from_zero(found[0]), token) for token in container.options)
        invocation = editing.with_container(invocation, options=tuple(options))
    plan.change(invocation, "Devices are numbered from 0, and not as on the author's machine.")


def _from_zero(devices: str) -> str:
    given = devices.split(",")
    first = [str(number) for number in range(len(given))]
    return devices if set(given) == set(first) else ",".join(first)


def follows_latest(recipe: Recipe, invocation: Invocation) -> bool:
    """Whether a reader of its steps gets the engine's latest version, and not a fork or an image of one version."""
    if container := invocation.launch.container:
        image = docker.ImageName.parse(container.image)
        return invocation.in_makers_image and not (image.digest or re.search(r"[0-9]\.[0-9]|[0-9]{4}", image.tag or ""))
    return not recipe.engine.repo


def mend_flags(plan: Plan) -> None:
    spec = plan.invocation.spec
    old = [given for given in plan.invocation.config.arguments if spec.releases.up_to_date(given) != given.tokens]
    if old:
        plan.changes += [_mended(given, spec.releases.up_to_date(given), spec.label) for given in old]
        plan.invocation = editing.with_arguments(plan.invocation, spec.releases.up_to_date)


def _mended(given: Argument, tokens: tuple[str, ...], engine: str) -> str:
    if tokens:
        return f"`{given.typed}` is now written `{' '.join(tokens)}`."
    return f"`{given.typed}` is left out, because {engine} no longer takes it."


def drop_leftovers(plan: Plan) -> None:
    invocation = plan.invocation
    spec, launch, leftover = invocation.spec, invocation.launch, re.compile(invocation.spec.tuner.leftovers)

    def is_leftover(name: str, values: tuple[str, ...]) -> bool:
        return bool(leftover.fullmatch(" ".join([name, *values])))

    flags = [given for given in invocation.config.arguments if given.name and is_leftover(given.name, given.values)]
    variables = [
        name
        for name, value in launch.env.items()
        if _OF_THE_MACHINE.fullmatch(name)
        or (_OF_THE_SYSTEM.fullmatch(name) and not launch.container)
        or any(
            is_leftover(flag.names[0], () if flag.takes == "nothing" else (value,))
            for flag in filter(None, [invocation.config.from_env.get(name)])
            if flag.names
        )
    ]
    if not (spec.understood and (flags or variables)):
        return
    invocation = editing.with_arguments(invocation, lambda given: () if given in flags else given.tokens)
    for name in variables:
        invocation = editing.with_variable(invocation, name, None)
    listed = ", ".join(f"`{each}`" for each in (*variables, *(" ".join(given.tokens) for given in flags)))
    plan.change(invocation, f"What suited only the author's machine or benchmark is left out: {listed}.")


def set_up_for_use(plan: Plan, model: Model, tuning: Tuning) -> None:
    """Adds the tuning, the maker's sampling and room for a long reply, wherever the command does not set its own."""
    spec = plan.invocation.spec
    advised = sampling_for(model, plan.invocation.stated.thinking)
    has_own = any(
        _is_set(plan.invocation, name)
        for each in SAMPLING
        if each in spec.tuner.knobs
        for name in spec.tuner.knobs[each].settings
    )
    # Such as Open WebUI. Programs on the machine itself, and the server's own page, are always let in.
    containers = f"http://host.docker.internal:{plan.invocation.port}"
    sampling = {} if has_own else {**spec.tuner.usual_sampling, **advised}
    if tune(plan, {"reply": str(LONG_REPLY_TOKENS), "private": containers, **tuning, **sampling}) & advised.keys():
        plan.changes.append("Sampling is as the model's maker advises.")


def tune(plan: Plan, tuning: Tuning) -> set[str]:
    """Returns the choices that the engine was told. One that the command already makes is left as it is."""
    invocation, spec = plan.invocation, plan.invocation.spec
    if not (invocation.whole and spec.tuner.can_be_tuned(invocation)):
        return set()
    knobs = {
        choice: knob
        for choice, knob in spec.tuner.knobs.items()
        if choice in tuning and not any(_is_set(invocation, name) for name in knob.settings)
    }
    tokens, env = [], {}
    for choice, knob in knobs.items():
        for name, text in knob.settings.items():
            if not name.startswith("-"):
                env[name] = f"{tuning[choice]}{text}"
            else:
                tokens += [name] if text is None else [name, tuning[choice] + text]
        plan.changes += [knob.note.format(tuning[choice])] if knob.note else []
    if tokens or env:
        plan.invocation = editing.with_added(invocation, tokens, env)
    return set(knobs)


def _is_set(invocation: Invocation, name: str) -> bool:
    """A dotted flag is set by its JSON form too."""
    return name in invocation.launch.env or any(map(invocation.config.has, (name, name.partition(".")[0])))
