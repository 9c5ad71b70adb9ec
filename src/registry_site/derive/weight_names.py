"""What the names of weights tell: their model, their quantization and their publisher."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from registry_site.derive.quantization import QUANTIZATION, precision, quantization_in
from registry_site.derive.weights import size_contradicts, total_params_b
from registry_site.records.model import Download, Model
from registry_site.records.recipe import Recipe, Weights
from registry_site.records.text import quoted

_SIZE = re.compile(r"(?<![a-z0-9.])(?:e|(\d+)x)?(\d{1,4}(?:\.\d+)?)([bm])(?![a-z0-9])")
_GENERATION = r"[-_ ]?[a-z]?(\d+(?:\.\d+)?)(?![\d.]*[bmx](?![a-z]))"
_NAME_OF_A_MODEL = re.compile(r"[a-z]{3,}[-_]?[a-z]?\d{1,2}(?!\d)")
_GGUF_TYPE = re.compile(r"[IT]?Q\d(_\w+)?")
_SIZES_AGREE_WITHIN = 0.04
_BITS_AGREE_WITHIN = 0.75
HUB, OLLAMA = "huggingface.co", "ollama.com"
_SAME_HOST = {"hf.co": HUB, "registry.ollama.ai": OLLAMA, "raw.githubusercontent.com": "github.com"}
_HOSTS_OF_MANY = (HUB, "github.com", "gist.github.com", "gitlab.com", "codeberg.org")
_LOOKS_LIKE = {"rn": "m", "vv": "w", "i": "l", "1": "l", "0": "o", "5": "s"}


def mismatch(recipe: Recipe, main: Weights, model: Model, quantizes_on_load: bool) -> str | None:
    """What tells the main weights apart from what the recipe says they are."""
    names = [name.rpartition("/")[2] for name in (main.file, main.tag, main.repo) if name]
    listed = listed_download(main, model)
    # Where the model's published weights are on record, others must at least bear its name.
    if not listed and (doubt := misnamed(names, model, main.params_b, must_bear_its_name=bool(model.downloads))):
        return doubt
    named = (listed and listed.quantization) or next(filter(None, map(quantization_in, names)), None)
    if doubt := _other_quantization(recipe, named, quantizes_on_load):
        return doubt
    return "their size is not one that this model can have" if size_contradicts(recipe, model) else None


def served_mismatch(recipe: Recipe, served: str, model: Model, quantizes_on_load: bool) -> str | None:
    """What shows, in a server's name for its model, that it runs other weights. A name such as `default` does not."""
    name = served.rpartition("/")[2]
    doubt = misnamed([name], model, total_params_b(recipe, model), must_bear_its_name=False)
    return doubt or _other_quantization(recipe, quantization_in(name), quantizes_on_load)


def _other_quantization(recipe: Recipe, named: str | None, quantizes_on_load: bool) -> str | None:
    if named and recipe.quantization and not quantizations_agree(recipe.quantization, named, quantizes_on_load):
        return f"the weights are {named}, and not {quoted(recipe.quantization)}"
    return None


def misnamed(names: list[str], model: Model, params_left_b: float | None, must_bear_its_name: bool) -> str | None:
    """What shows, in the names of one set of weights, that they are not this model's."""
    if other := next((name for name in names if _names_another_model(name.lower(), model, params_left_b)), None):
        return f"{quoted(other)} is not named like {model.name}"
    if must_bear_its_name and names and not any(family in " ".join(names).lower() for family in families_of(model)):
        return f"{quoted(names[0])} is not named like {model.name}"
    return None


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """Without spacing, punctuation or letter case."""
    return re.sub(r"[\W_]", "", name.casefold())


def listed_download(weights: Weights, model: Model) -> Download | None:
    wanted = (weights.tag,) if weights.tag else (weights.repo, weights.file)
    return next(
        (each for each in model.downloads if ((each.tag,) if each.tag else (each.repo, each.file)) == wanted), None
    )


def quantizations_agree(stated: str, named: str, quantizes_on_load: bool = False) -> bool:
    first, second = (_GGUF_TYPE.search(text.upper()) for text in (stated, named))
    if first and second:
        return second[0].startswith(first[0]) or first[0].startswith(second[0])
    stated_bits, named_bits = _bits(stated), _bits(named)
    if not (stated_bits and named_bits) or (quantizes_on_load and min(named_bits) >= 16):
        return True
    return any(abs(one - other) <= _BITS_AGREE_WITHIN for one in stated_bits for other in named_bits)


def _bits(name: str) -> set[float]:
    return {bits.nominal for word in (name, *QUANTIZATION.findall(name)) if (bits := precision(word))}


def own_names(model: Model) -> list[str]:
    return [text.rpartition("/")[2].lower() for text in (model.name, model.repo, *model.aliases) if text]


def families_of(model: Model) -> set[str]:
    return {word for text in own_names(model) for word in re.findall(r"^[a-z]{3,}", text)}


def _names_another_model(name: str, model: Model, params_left_b: float | None) -> bool:
    own, families = own_names(model), families_of(model)
    sizes, own_sizes = sizes_in(name), [*sizes_in(" ".join(own)), *filter(None, [model.params_b, params_left_b])]
    if sizes and own_sizes and not any(abs(a / b - 1) <= _SIZES_AGREE_WITHIN for a in sizes for b in own_sizes):
        return True
    shared = [family for family in families if family in name]
    if not shared:
        return bool(families and (sizes or _NAME_OF_A_MODEL.match(QUANTIZATION.sub("", name))))
    generations, own_generations = _generations(shared, name), _generations(shared, " ".join(own))
    return bool(generations and own_generations and generations.isdisjoint(own_generations))


def sizes_in(name: str) -> list[float]:
    """In billions: 27b, 600m, 8x7b."""
    sizes = (int(times or 1) * float(size) / (1000 if unit == "m" else 1) for times, size, unit in _SIZE.findall(name))
    return [size for size in sizes if size > 0.1]


def _generations(families: list[str], name: str) -> set[float]:
    dotted = re.sub(r"(?<=\d)_(?=\d(?![\d.]*b))", ".", name)
    return {float(number) for family in families for number in re.findall(family + _GENERATION, dotted)}


def publisher_of(download: Download) -> str:
    """As host/account, because one name may be different people on two hosts."""
    return tag_publisher(download.tag) if download.tag else hub_publisher(download.repo or "")


def hub_publisher(repo: str) -> str:
    return f"{HUB}/{repo.partition('/')[0]}"


def tag_publisher(tag: str) -> str:
    """Ollama reads a tag as [[host/]account/]name."""
    *before, _ = tag.split("/")
    if len(before) < 2 and "." not in "".join(before):
        before = [OLLAMA, *(before or ["library"])]
    return "/".join([_SAME_HOST.get(before[0].lower(), before[0]), *before[1:2]])


def url_publisher(url: str) -> str:
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.")
    host, path = _SAME_HOST.get(host, host), re.sub("^/(datasets|spaces)(?=/)", "", parts.path)
    return "/".join([host, *path.split("/")[1:2]]) if host in _HOSTS_OF_MANY else host


def outline(name: str) -> str:
    """Equal for names that the eye takes for one, such as unsloth and unsIoth."""
    plain = re.sub("[-_.]", "", name.lower())
    return re.sub("|".join(_LOOKS_LIKE), lambda found: _LOOKS_LIKE[found[0]], plain)
