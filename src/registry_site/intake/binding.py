"""Whether a run against a server was a run of this recipe."""

from registry_site.derive.facts import Facts
from registry_site.records.text import quoted


def model_names(facts: Facts) -> list[str]:
    """What a server may call the recipe's model: its weights, its served name or its model's repository."""
    main, invocation = facts.recipe.weights_for("main"), facts.invocation
    names = [*invocation.served_names, invocation.model, facts.model.repo] if invocation else [facts.model.repo]
    names += [main.repo, main.path, main.file] if main else []
    return list(dict.fromkeys(filter(None, names)))


def why_unbound(facts: Facts, served: str | None) -> str | None:
    """None if a server that calls its model `served` is running the recipe's."""
    if not served:
        return "the run does not name its model"
    if _comparable(served) in map(_comparable, model_names(facts)):
        return None
    return f"the run's model is {quoted(served, 150)}, which is not the recipe's weights, served name or model"


def _comparable(name: str) -> str:
    name = name.strip().rstrip("/").lower().removesuffix(":latest")
    return name.replace("\\", "/").rpartition("/")[2] if name.endswith(".gguf") else name
