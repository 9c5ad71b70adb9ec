"""How large a recipe's weights are, and how much of them each token reads."""

from registry_site.derive.quantization import precision
from registry_site.records.model import Model
from registry_site.records.recipe import Recipe


def total_params_b(recipe: Recipe, model: Model) -> float | None:
    main = recipe.weights_for("main")
    return (main and main.params_b) or model.params_b


def is_pruned(recipe: Recipe, model: Model) -> bool:
    main = recipe.weights_for("main")
    smaller = main and main.params_b and main.params_b < (model.params_b or float("inf"))
    return bool(smaller or (main and main.experts) or "pruned" in map(str.lower, recipe.caveats))


def main_size_gb(recipe: Recipe, model: Model) -> float | None:
    """Every expert counts: all of them must be in memory, though few are read for one token."""
    main = recipe.weights_for("main")
    if main and main.size_gb:
        return main.size_gb
    params, bits = total_params_b(recipe, model), precision(recipe.quantization)
    return params * bits.stored / 8 if params and bits else None


def active_share(recipe: Recipe, model: Model) -> float | None:
    params = total_params_b(recipe, model)
    return min(1.0, model.active_params_b / params) if model.active_params_b and params else None


def read_per_token_gb(recipe: Recipe, model: Model) -> float | None:
    size, share = main_size_gb(recipe, model), active_share(recipe, model)
    return size * share if size and share else None
