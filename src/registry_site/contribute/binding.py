"""Binding a measurement to its recipe, and checking that a server holds the tag that the recipe pins."""

import re
from collections.abc import Sequence

import httpx

from registry_site.derive.facts import Facts
from registry_site.launch.engine import Library
from registry_site.records.text import quoted
from registry_site.web import UNREADABLE, ask_server


def own_model_name(facts: Facts) -> str | None:
    """What to ask for, where the server would load any other model that a request names."""
    return facts.engine.own_model_name(facts.invocation) if facts.invocation and facts.invocation.model else None


def model_names(facts: Facts) -> list[str]:
    """What a server may call the recipe's model: its weights, its served name or its model's repository."""
    main, invocation = facts.recipe.weights_for("main"), facts.invocation
    names = [*invocation.served_names, invocation.model] if invocation else []
    # On a server that loads what a request names, the model's repository is the original and not these weights.
    names += [] if facts.engine.loads_any_model else [facts.model.repo]
    names += [main.tag, main.repo, main.path, main.file] if main else []
    return list(dict.fromkeys(filter(None, names)))


def why_unbound(facts: Facts, served: str | None, listed: Sequence[str] = ()) -> str | None:
    """None if a server that calls its model `served`, and lists the models `listed`, is running the recipe's."""
    if not served:
        return "the run does not name its model"
    own = own_model_name(facts)
    if served == own:
        if any(_is_copy_of(model, name) for model in listed for name in model_names(facts)):
            return None
        return f"{quoted(own)} is whichever model the server began with, and nothing shows that it has the recipe's"
    if own and any(weights.role not in ("main", "base", "draft") for weights in facts.recipe.weights):
        return f"the server applies the launch's adapter only to requests for {quoted(own)}"
    if _comparable(served) in map(_comparable, model_names(facts)):
        return None
    return f"the run's model is {quoted(served, 150)}, which is not the recipe's weights, served name or model"


def _is_copy_of(listed: str, name: str) -> bool:
    """A server lists a folder by its whole path, which a recipe cannot know."""
    listed, name = _comparable(listed), _comparable(name)
    return listed == name or (listed.startswith("/") and name.rpartition("/")[2] in re.split("/|--|@", listed))


def _comparable(name: str) -> str:
    name = name.strip().rstrip("/").lower().removesuffix(":latest")
    return name.replace("\\", "/").rpartition("/")[2] if name.endswith(".gguf") else name


def digest_mismatch(library: Library, api: httpx.URL, tag: str, digest: str) -> str | None:
    """`api` is the server's /v1/ address. None where the digests agree."""
    try:
        listing = ask_server(str(api).removesuffix("/v1/"), None, library.listing)
    except UNREADABLE:
        listing = None
    held, pinned = library.digest_in(listing, tag), digest.removeprefix("sha256:")
    if held is None:
        return f"the server lists no digest for {quoted(tag)}"
    if not held.startswith(pinned):
        return (
            f"{quoted(tag)} has the digest {quoted(held[: len(pinned)], 70)}, and the recipe pins {quoted(pinned, 70)}"
        )
    return None
