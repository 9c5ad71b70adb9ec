"""Ollama. It runs on the platforms of docs.ollama.com/gpu, and falls back to the CPU."""

import re
from collections.abc import Callable, Iterator, Sequence
from types import MappingProxyType
from typing import Any

from registry_site.launch import editing
from registry_site.launch.allocation import Allocation
from registry_site.launch.docker import LOOPBACK
from registry_site.launch.engine import Ask, EngineSpec, Images, Library, Pulled, Quirks, Releases, Reported, Tuner
from registry_site.launch.flag_values import Version, keyword
from registry_site.launch.flags import Config, FlagTable, read_flags
from registry_site.launch.invocation import Invocation, Stated
from registry_site.launch.start import Program
from registry_site.launch.support import Support, gguf_support
from registry_site.launch.tuning import EVERY_API, Knob
from registry_site.launch.watch import Cause, Watch
from registry_site.records.launch import Launch
from registry_site.records.model import Model
from registry_site.records.recipe import Serving, Weights

_PORT = 11434
_DIGITS_LISTED = 12


def _short_name(tag: str) -> str:
    return re.sub(r"^(registry\.ollama\.ai/)?(library/)?|:latest$", "", tag.lower())


def _variables(serving: Serving) -> dict[str, str]:
    context = {"OLLAMA_CONTEXT_LENGTH": str(serving.context)} if serving.context else {}
    if serving.kv_dtype not in ("q8_0", "q4_0"):
        return context
    return context | {"OLLAMA_FLASH_ATTENTION": "1", "OLLAMA_KV_CACHE_TYPE": serving.kv_dtype}


def _address(invocation: Invocation) -> str:
    return f"{LOOPBACK}:{invocation.port}"


def _models(ask: Ask, path: str) -> tuple[Pulled, ...]:
    return tuple(
        Pulled(
            tag=model["name"],
            digest=model["digest"],
            quantization=model["details"]["quantization_level"].replace("unknown", "") or None,
            context=model.get("context_length") or None,
        )
        for model in ask(path)["models"] or ()
    )


def _installer(command: str) -> Program:
    return Program(
        program="Ollama",
        url="https://ollama.com/download",
        command=command,
        note="A tag can need its latest version, to which the same line updates it.",
        check="After the first reply, `ollama ps` shows how much of the model is on the GPU.",
    )


class _Images(Images):
    names = "ollama/ollama"
    word = "ollama"
    starts_server = "ollama/ollama:.*"
    host = "0.0.0.0"

    def repeats_entrypoint(self, invocation: Invocation) -> int:
        """The image's entrypoint is `ollama` alone, so `serve` stays."""
        return invocation.program.start + 1 if invocation.program else 0


class _Releases(Releases):
    install = MappingProxyType(
        {
            "": _installer("curl -fsSL https://ollama.com/install.sh | sh"),
            "windows": _installer("irm https://ollama.com/install.ps1 | iex"),
        }
    )
    page = "https://github.com/ollama/ollama/releases/tag/v{}"


class _Tuner(Tuner):
    ease = 2
    apis = EVERY_API
    knobs = MappingProxyType(
        {
            "context": Knob({"OLLAMA_CONTEXT_LENGTH": ""}),
            "small_cache": Knob(
                {"OLLAMA_FLASH_ATTENTION": "1", "OLLAMA_KV_CACHE_TYPE": "q8_0"},
                "{}The cache is kept at 8 bits, which halves its memory.",
            ),
            "integrated": Knob({"OLLAMA_IGPU_ENABLE": "1"}, "{}Ollama is told to use the integrated GPU."),
        }
    )


class _Quirks(Quirks):
    takes_free_text = True
    speculates_unasked = True

    def is_client(self, tokens: Sequence[str]) -> bool:
        return "run" in tokens[:2]

    def switch_takes_value(self, name: str, version: Version | None) -> bool:
        return True

    def as_server(self, invocation: Invocation, serving: Serving) -> Launch | None:
        if not self.is_client(invocation.tokens):
            return None
        env = _variables(serving) | invocation.launch.env
        if container := invocation.launch.container:
            started: dict[str, object] = {
                "container": container.model_copy(update={"entrypoint": "ollama"}),
                "command": ("serve",),
            }
        else:
            started = {"command": ("ollama", "serve")}
        return invocation.launch.model_copy(update={**started, "args": (), "env": env})


class _Library(Library):
    pull = ("ollama", "pull")
    folder = "/root/.ollama"
    listing = "/api/tags"
    port_advice = "Quit Ollama's app from its icon, or on Linux run `sudo systemctl stop ollama`."

    def is_local_tag(self, tag: str) -> bool:
        return not re.search(r"^(?!(hf|huggingface)\.co/)([^/]*[.:][^/]*/|[^/]*/[^/]*/)|[:-]cloud$", tag, re.IGNORECASE)

    def described(self, pulled: Pulled, post: Callable[[str, object], Any]) -> Pulled:
        shown = post("/api/show", {"model": pulled.tag})
        header, parameters = shown.get("model_info") or {}, re.sub(" +", " ", shown.get("parameters") or "")
        base, size, tuning = (header.get(f"general.{key}") for key in ("basename", "size_label", "finetune"))
        name = "-".join(filter(None, (base, size, tuning))) if base and size else None
        stated = re.search(r"(?m)^num_ctx ([1-9]\d{0,8})$", parameters)
        context = pulled.context or (int(stated[1]) if stated else None)
        return pulled.model_copy(update={"name": name, "parameters": parameters, "context": context})

    def client_variables(self, invocation: Invocation) -> dict[str, str]:
        return {"OLLAMA_HOST": _address(invocation)}

    def digest_in(self, listing: object, tag: str) -> str | None:
        models = listing.get("models") if isinstance(listing, dict) else None
        for model in models if isinstance(models, list) else ():
            if isinstance(model, dict) and _short_name(str(model.get("name"))) == _short_name(tag):
                return str(model.get("digest")).removeprefix("sha256:")
        return None

    def advice(self, invocation: Invocation, tag: str, digest: str | None) -> Iterator[str]:
        container, listing = invocation.launch.container, "`ollama list`"
        if invocation.port == str(_PORT):
            instead = "" if container else ", and the pull would go to the app, without the variables below"
            yield f"First: {self.port_advice} Otherwise it holds port {_PORT}{instead}."
        if container:
            listing += ", run in the container,"
        elif invocation.port != str(_PORT):
            listing += f", with `OLLAMA_HOST` set to `{_address(invocation)}`,"
        if digest:
            shown = digest.removeprefix("sha256:")[:_DIGITS_LISTED]
            yield (
                f"After the pull, {listing} must show the ID `{shown}` for `{tag}`."
                " Another ID means that the tag has moved to other weights."
            )
        else:
            yield f"The tag `{tag}` can move, and no ID is recorded for it, so you may get newer weights."


class _Watch(Watch):
    failures = MappingProxyType[Cause, str](
        {
            "architecture": "unknown model architecture|unsupported model architecture",
            "memory": "requires more system memory|unable to allocate",
        }
    )
    folder = "~/.ollama/models"

    def gpu_share(self, ask: Ask, model: str) -> float | None:
        loaded = (each for each in ask("/api/ps")["models"] if each["name"] in (model, f"{model}:latest"))
        return next((float(each["size_vram"] / each["size"]) for each in loaded), None)


class Ollama(EngineSpec):
    name = "ollama"
    label = "Ollama"
    programs = (("ollama", "serve"), ("ollama", "run"))
    download_format = "ollama"
    flags = FlagTable(read_flags("ollama"))
    positional_model = True
    port = _PORT
    host = "127.0.0.1"
    how_to_set_host = "Set OLLAMA_HOST to"
    support = None
    mixes_cards = True
    offloads = True
    images = _Images()
    releases = _Releases()
    tuner = _Tuner()
    quirks = _Quirks()
    watch = _Watch()
    library = _Library()

    def stated(self, config: Config) -> Stated:
        return Stated(
            context=config.count("context"),
            max_concurrency=config.count("concurrency"),
            kv_dtype=keyword(config.role("kv-dtype")),
            thinking=config.value("--think") != "false" if config.has("--think") else None,
        )

    def allocation(self, invocation: Invocation, model: Model) -> Allocation:
        context, slots = invocation.stated.context, invocation.stated.max_concurrency or 1
        context = context and min(context, model.max_context or context)
        return Allocation(context=context, cache_tokens=context and context * slots, slots=slots, spills=True)

    def with_context(self, invocation: Invocation, tokens: str) -> Invocation:
        one_slot = editing.with_variable(invocation, "OLLAMA_NUM_PARALLEL", None)
        return editing.with_variable(one_slot, "OLLAMA_CONTEXT_LENGTH", tokens)

    def support_for(self, quantization: str) -> Support | None:
        return gguf_support(quantization)

    def names_hub_repo(self, named: str, config: Config) -> bool:
        return bool(re.match(r"(hf|huggingface)\.co/", named))

    def plain_launch(self, weights: Sequence[Weights], serving: Serving) -> Launch | None:
        return Launch(command=self.programs[0], env=_variables(serving)) if weights[0].tag else None

    def reported(self, ask: Ask) -> Reported:
        """A build that was given no version calls itself 0.0.0."""
        version = ask("/api/version")["version"]
        pulled, loaded = _models(ask, self.library.listing), _models(ask, "/api/ps")
        return Reported(version=None if version == "0.0.0" else version, pulled=pulled, loaded=loaded)

    def on_loopback(self, invocation: Invocation) -> Invocation:
        return editing.with_variable(invocation, "OLLAMA_HOST", _address(invocation))


ENGINE = Ollama()
