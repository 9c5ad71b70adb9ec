"""Whether the weights and the runtime are fixed for good. Each function returns what is missing, or None."""

import re
from collections.abc import Iterator
from itertools import islice

from registry_site.derive.launch_files import MatchedFile, matched_files, names_repo, served_weights
from registry_site.derive.weight_names import mismatch, served_mismatch
from registry_site.launch.docker import ImageName, mount_around
from registry_site.launch.engines import engine_named
from registry_site.launch.flag_values import parse_version
from registry_site.launch.invocation import Invocation
from registry_site.launch.recognition import maker_of
from registry_site.records.fields import COMMIT_PATTERN
from registry_site.records.launch import references
from registry_site.records.measurement import Measurement
from registry_site.records.model import Model
from registry_site.records.recipe import Recipe, Weights
from registry_site.records.text import quoted

_EXACT_VERSION = re.compile(
    r"(b\d+|\d{4,5})( \([0-9a-f]{7,40}\)|-[0-9a-f]{7,40})?|v?\d+(\.\d+)+((a|b|rc|\.?post|\.?dev|-rc\.?)\d+)*(\+[\w.]+)?"
)
_VERSION_IN_TAG = re.compile(r"(?<![^-_])(v\d+\.\d+(\.\d+)?|^\d+\.\d+\.\d+|b\d{4,5})(?!\d)")
_TEMPLATE_FILE = re.compile(r"(\.?/)?(\w[\w.-]*/)*\w[\w.-]*\.(jinja2?|json)")
_MOST_GAPS_TOLD = 6
_WEIGHTS_ROLE = {"template": "tokenizer"}
_REVISIONS = {"revision": "main", "draft-revision": "draft", "tokenizer-revision": "tokenizer", "code-revision": "main"}


def is_commit(revision: str | None) -> bool:
    return bool(re.fullmatch(COMMIT_PATTERN, revision or "", re.IGNORECASE))


def weights_gap(
    recipe: Recipe, model: Model, invocation: Invocation | None, doubt: str | None, approved: bool
) -> str | None:
    """Tells several gaps at once, because a recipe that is mended after it was measured loses its measurement."""
    gaps = dict.fromkeys(_weights_gaps(recipe, model, invocation, doubt, approved))
    return " ".join(islice(gaps, _MOST_GAPS_TOLD)) or None


def _weights_gaps(
    recipe: Recipe, model: Model, invocation: Invocation | None, doubt: str | None, approved: bool
) -> Iterator[str]:
    """Approval vouches for what names cannot tell, such as a `doubt`. It never stands in for a pin."""
    by_tag = bool(engine_named(recipe.engine.name).library)
    matches = matched_files(recipe, invocation) if invocation else []
    yield from _tag_gaps(recipe, invocation, matches) if by_tag else _revision_gaps(recipe, invocation, matches)
    if approved or invocation is None:
        return
    if doubt:
        yield f"Correct the weights, the model or the quantization, or ask a maintainer to approve them: {doubt}."
    if not by_tag:
        yield from _unlisted(recipe, model, invocation, matches)


def doubt_about_weights(recipe: Recipe, model: Model, invocation: Invocation | None) -> str | None:
    """Why the weights may not be the model that the recipe names, running on the reader's own machine."""
    spec, main = engine_named(recipe.engine.name), recipe.weights_for("main") or Weights()
    if named := invocation and invocation.model:
        # Where the record does not name its weights, the launch does.
        field = "tag" if spec.library else "file" if named.endswith(".gguf") else "repo"
        is_name = field != "repo" or any(load.role == "model" and spec.fetches(load) for load in invocation.loads)
        main = main.model_copy(update={field: getattr(main, field) or named}) if is_name else main
    if main.tag and spec.library and not spec.library.is_local_tag(main.tag):
        return f"{quoted(main.tag)} is served by another host"
    return mismatch(recipe, main, model, _quantizes_on_load(invocation))


def doubt_about_run(run: Measurement, recipe: Recipe, model: Model, invocation: Invocation | None) -> str | None:
    return run.served_model and served_mismatch(recipe, run.served_model, model, _quantizes_on_load(invocation))


def _quantizes_on_load(invocation: Invocation | None) -> bool:
    return bool(invocation and invocation.config.has_role("quantization"))


def _tag_gaps(recipe: Recipe, invocation: Invocation | None, matches: list[MatchedFile]) -> Iterator[str]:
    main, *others = served_weights(recipe) or [Weights()]
    if not (main.role == "main" and main.tag and main.digest):
        yield "Give the main weights their `tag`, and the `digest` that the engine lists for it."
    elif others:
        yield "List only the main weights: their tag brings all that belongs to them."
    elif invocation is None:
        yield "Add a launch that serves the pinned weights."
    elif any(matched.weights is None for matched in matches):
        yield "Make the launch name the main weights by their `tag`."


def _revision_gaps(recipe: Recipe, invocation: Invocation | None, matches: list[MatchedFile]) -> Iterator[str]:
    if not recipe.weights_for("main"):
        yield "Add the main weights, with their `repo` and the 40-digit `revision` that was run."
    served = served_weights(recipe)
    for weights in served:
        if not (weights.repo and is_commit(weights.revision)):
            wanted = "the 40-digit `revision` that was run" if weights.repo else "a `repo` and a 40-digit `revision`"
            yield f"Give the {weights.role} weights {wanted}."
        if weights.file and (references(weights.file) or re.search(r"[*?[]", weights.file)):
            yield f"Give the {weights.role} weights' `file` as a plain name, with no variable or pattern."
    if invocation is None:
        yield "Add a launch that names the pinned weights."
        return
    if (
        len({matched.load.named for matched in matches if matched.load.role == "model"} | _first_positional(invocation))
        > 1
    ):
        yield "The launch names its weights in two ways. Keep one of them."
    for weights in served:
        yield from _naming_gaps(weights, [matched for matched in matches if matched.weights is weights], invocation)
    yield from (_to_list(matched) for matched in matches if matched.weights is None and matched.load.role == "draft")
    yield from _other_revisions(recipe, invocation)


def _first_positional(invocation: Invocation) -> set[str | None]:
    first = invocation.config.arguments[:1] if invocation.spec.understood else ()
    return {given.value for given in first if not given.name and given.value != "serve"}


def _naming_gaps(weights: Weights, matches: list[MatchedFile], invocation: Invocation) -> Iterator[str]:
    spec, config, role = invocation.spec, invocation.config, weights.role
    named = [matched.load for matched in matches if role != "main" or matched.load.role == "model"]
    if not named and not (role == "projector" and spec.fetches_projector(config)):
        yield f"Make the launch name the {role} weights: by their `repo`, or by a local copy given as `path`."
    elif named and not named[0].setting.name and spec.quirks.ignores_positional(invocation):
        yield "Name the main weights with the engine's flag for them: this way of starting it takes no bare model."
    if spec.reads_one_file and not weights.file and not (named and named[0].named.endswith(".gguf")):
        yield f"Give the {role} weights the `file` that was run."
    other_file = role == "main" and named and names_repo(named[0].named, weights) and config.role("hub-file")
    if other_file and other_file != weights.file:
        yield f"The launch asks for {quoted(other_file)}. Make it agree with the weights' `file`."


def _other_revisions(recipe: Recipe, invocation: Invocation) -> Iterator[str]:
    """Run replaces a branch that is asked for weights, but not one that is asked for their code or tokenizer."""
    for setting in invocation.settings:
        if role := _REVISIONS.get(setting.role or ""):
            own = [weights for weights in recipe.weights if weights.role == role]
            pinned = {(weights.revision or "").lower() for weights in own or served_weights(recipe)}
            is_replaced = (
                setting.role in ("revision", "draft-revision") and own and not any(map(is_commit, setting.values))
            )
            if not is_replaced and not {value.lower() for value in setting.values} <= pinned:
                yield f"{quoted(setting.name)} asks for another revision than the pinned one. Make the two agree."


def _unlisted(recipe: Recipe, model: Model, invocation: Invocation, matches: list[MatchedFile]) -> Iterator[str]:
    """What the launch loads besides the main weights, which `_naming_gaps` answers for."""
    others = (matched for matched in matches if matched.load.role != "model")
    yield from (_to_list(matched) for matched in others if not (matched.weights or is_in_image(matched, invocation)))
    sees = model.capabilities.vision or recipe.capabilities.vision
    if sees and invocation.spec.fetches_projector(invocation.config) and not recipe.weights_for("projector"):
        yield "The launch also fetches an image projector. List it, with `role: projector`, or turn it off."


def is_in_image(matched: MatchedFile, invocation: Invocation) -> bool:
    """A template that comes with the image is pinned with it."""
    container, load = invocation.launch.container, matched.load
    return bool(
        container
        and load.role == "template"
        and _TEMPLATE_FILE.fullmatch(load.named)
        and not mount_around(container, load.named)
    )


def _to_list(matched: MatchedFile) -> str:
    role = _WEIGHTS_ROLE.get(matched.load.role, matched.load.role)
    return f"The launch loads {quoted(matched.load.named)}. Add it to the weights, pinned, with `role: {role}`."


def runtime_gap(recipe: Recipe) -> str | None:
    commit, version = recipe.engine.commit or "", recipe.engine.version or ""
    if recipe.launch and (container := recipe.launch.container):
        image = ImageName.parse(container.image)
        if not image.digest:
            return "Name the image by its digest, as name@sha256:…, because a tag can move."
        if maker_of(container.image) and _versions_differ(version, image.tag or ""):
            return f"Make the engine's `version`, {quoted(version)}, agree with the image's tag, {quoted(image.tag)}."
        return None
    if re.fullmatch("[0-9a-fA-F]{7,40}", commit) or _EXACT_VERSION.fullmatch(version):
        return None
    return "Give the engine's exact `version` or its `commit`."


def _versions_differ(version: str, tag: str) -> bool:
    in_tag = _VERSION_IN_TAG.search(tag)
    stated, tagged = parse_version(version), parse_version(in_tag[0] if in_tag else None)
    return bool(stated and tagged and any(a != b for a, b in zip(stated, tagged, strict=False)))
