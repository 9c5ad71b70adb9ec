"""llama.cpp's server. Its platforms follow docs/docker.md in its repository."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType

from registry_site.launch import editing
from registry_site.launch.allocation import Abilities, Allocation
from registry_site.launch.engine import Ask, EngineSpec, Images, Quirks, Releases, Removed, Reported, Trap, Tuner
from registry_site.launch.engines import _llamacpp_memory as memory
from registry_site.launch.flag_values import Version, json_object, keyword, positive_integer, thinking_in
from registry_site.launch.flags import Argument, Config, FlagTable, read_flags
from registry_site.launch.invocation import Invocation, Stated
from registry_site.launch.settings import LoadedFile
from registry_site.launch.start import Program
from registry_site.launch.support import GPU_VENDORS, Support, gguf_support
from registry_site.launch.tuning import EVERY_API, Choice, Knob
from registry_site.launch.watch import Cause, Tell, Watch
from registry_site.records.launch import Launch
from registry_site.records.model import Download, Model
from registry_site.records.recipe import Serving, Weights
from registry_site.records.text import quoted

_RENAMED = re.compile(
    r"(?!.*\.(sh|bat|cmd|ps1|py|log|service)$)([\w.-]+[-_])?llama[-_.]?(cpp[-_])?server([-_.][\w.-]+)?"
)
_WEIGHTS = re.compile(r"^(?=-).*?(?<!\S)(-hf|--hf-repo|(-m|--model)[ =](\S+\.(gguf|bin)|\S*[$\x01]\S+))(?![^\s=])")
_DOCS = "https://github.com/ggml-org/llama.cpp"
_DROPPED_BY_B9222 = "--tfs --grp-attn-n --grp-attn-w --log-format --p-split --penalize-nl --dump-kv-cache --log-enable"
_REMOVED = {
    "--draft-max": Removed("b9222", "--spec-draft-n-max"),
    "--draft-min": Removed("b9222", "--spec-draft-n-min"),
    **dict.fromkeys([*_DROPPED_BY_B9222.split(), "--ctx-size-draft", "--verbose-prompt", "--logdir"], Removed("b9222")),
    **dict.fromkeys(["--spec-ngram-size-n", "--spec-ngram-size-m", "--spec-ngram-min-hits"], Removed("b9222")),
    **dict.fromkeys(["--spec-replace", "--system-prompt-file"], Removed("b9222", None)),
    **dict.fromkeys(["--no-mmap", "--mmap", "--mlock"], Removed("b10884")),
    **dict.fromkeys(
        ["--direct-io", "--no-direct-io", "--defrag-thold", "--checkpoint-every-n-tokens"], Removed("1.0.0")
    ),
    **dict.fromkeys(
        ["--clear-idle", "--no-clear-idle", "--no-display-prompt", "--tts-use-guide-tokens"], Removed("1.0.0")
    ),
    **dict.fromkeys(["--hf-repo-v", "--hf-file-v", "--model-vocoder"], Removed("1.0.0", None)),
}
_AFTER_EVERY_BUILD = 10**6
_FIRST_NUMBERED_BUILD = 1000
_AS_LLAMA_SERVER = (
    "printf '#!/bin/sh\\nexec ~/.local/bin/llama serve \"$@\"\\n' | install --backup=numbered /dev/stdin"
    ' ~/.local/bin/llama-server && export PATH="$HOME/.local/bin:$PATH"'
)
_QUANTIZED_CACHES = {"q8_0", "q5_1", "q5_0", "q4_1", "q4_0", "iq4_nl"}
_SWITCH = dict.fromkeys(["on", "1", "true", "enabled"], True) | dict.fromkeys(["off", "0", "false", "disabled"], False)
_DEVICE_NAMES = {"CUDA": ("nvidia",), "ROCm": ("amd",), "SYCL": ("intel",), "MTL": ("apple",), "Vulkan": GPU_VENDORS}
_ROCM_TARGETS = "gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1101 gfx1102 gfx1150 gfx1151 gfx1200 gfx1201"
_ROCM_IMAGE = Support(("amd",), gfx_targets=tuple(_ROCM_TARGETS.split()))
_FLASH_ATTENTION_TAKES_A_VALUE = (6325,)
_FLASH_ATTENTION_VALUES = ("on", "off", "auto", "1", "0", "-1", "true", "false", "enabled", "disabled")


def _installer(command: str, note: str, *, on_gpu: bool = True) -> Program:
    check = (
        "`llama-server --list-devices` must name your GPU. If it does not, update the GPU's driver, and install again."
    )
    url = f"{_DOCS}/blob/master/docs/install.md"
    return Program(program="llama.cpp", url=url, command=command, note=note, check=check if on_gpu else None)


def _on_linux(skipped: str, build: str, *, on_gpu: bool = True) -> Program:
    note = (
        f"The makers' script installs {build} as `llama`, and the rest of the line names its server `llama-server`."
        " A new terminal needs `~/.local/bin` on its PATH too."
    )
    command = f"curl -LsSf https://llama.app/install.sh | {skipped}sh && {_AS_LLAMA_SERVER}"
    return _installer(command, note, on_gpu=on_gpu)


_INSTALL = {
    "linux": _on_linux("", "the build that suits your GPU"),
    "linux vulkan": _on_linux("SKIP_CUDA=1 SKIP_ROCM=1 ", "the Vulkan build"),
    "linux cpu": _on_linux("SKIP_CUDA=1 SKIP_ROCM=1 SKIP_VULKAN=1 ", "the build for your processor", on_gpu=False),
    "macos": _installer("brew install llama.cpp", "This needs Homebrew, from https://brew.sh."),
    "windows": _installer(
        "winget install llama.cpp",
        "This is the Vulkan build, which runs on any GPU. On NVIDIA cards, the CUDA build among the makers' releases"
        " is faster. Open a new window afterwards.",
    ),
}
_KNOBS: dict[Choice, Knob] = {
    # Older builds reject the flag for this, and ignore the variable.
    "private": Knob(
        {"LLAMA_ARG_CORS_ORIGINS": ""},
        "Other web pages may not use the server. If an app gets error 403, put its origin in the place of `{}`.",
    ),
    "name": Knob({"--alias": ""}),
    "context": Knob({"--ctx-size": ""}),
    "small_cache": Knob(
        {"--cache-type-k": "q8_0", "--cache-type-v": "q8_0"}, "{}The cache is kept at 8 bits, which halves its memory."
    ),
    "offload": Knob({"--fit": "on"}, "{}What does not fit on the card stays in system memory, experts first."),
    "draft_head": Knob(
        {"--spec-type": "draft-mtp", "--spec-draft-n-max": "2"},
        "{}The model's own draft head guesses two tokens ahead. Replies are as good, and come faster.",
    ),
    "cards": Knob({}, "It uses only your {}, which must come first in `llama-server --list-devices`."),
    "one_card": Knob(
        {"--split-mode": "none", "--main-gpu": "0"}, "{}Otherwise give `--main-gpu` its place there, from 0."
    ),
    "some_cards": Knob({"--tensor-split": ",0"}, "Otherwise reorder `{},0`, which gives each card's share."),
    "no_gpu": Knob({"--device": "none"}, "{}It runs on the processor alone, which does better here than the GPU."),
    "prompt_cache_mib": Knob(
        {"--cache-ram": ""}, "Earlier prompts may take {} MiB of system memory, by what the model leaves free."
    ),
    "checkpoints": Knob({"--ctx-checkpoints": ""}),
    "temperature": Knob({"--temp": ""}),
    "top_p": Knob({"--top-p": ""}),
    "top_k": Knob({"--top-k": ""}),
    "min_p": Knob({"--min-p": ""}),
    "presence_penalty": Knob({"--presence-penalty": ""}),
    "repeat_penalty": Knob({"--repeat-penalty": ""}),
}


def _kv_dtype(config: Config) -> str | None:
    keys, values = config.value("--cache-type-k"), config.value("--cache-type-v")
    if not (keys or values):
        return None
    keys, values = keyword(keys or "f16"), keyword(values or "f16")
    return keys if keys == values else keys and values and f"{keys}/{values}"


def _flash_attention_traps(given: Argument, version: Version | None) -> Iterator[Trap]:
    build = version if version and len(version) == 1 else None
    if given.value is None and not (build and build < _FLASH_ATTENTION_TAKES_A_VALUE):
        hint = "Add `on` after it. Only builds before b6325 take it bare: give engine.version if this is one."
        yield Trap(
            given, "missing-value", f"{given.typed} needs on, off or auto", hint, "error" if build else "warning"
        )
    elif given.value and given.value not in _FLASH_ATTENTION_VALUES and "${" not in given.value:
        message = f"{given.typed} needs on, off or auto, not {quoted(given.value)}"
        yield Trap(given, "rejected-flag", message, "Write one of those, in lower case.")


class LlamaCppImages(Images):
    names = r"ghcr\.io/(ggml-org|ggerganov)/llama\.cpp"
    word = r"llama[._-]?(cpp|server)"
    starts_server = r"ghcr\.io/(ggml-org|ggerganov)/llama\.cpp:server.*"
    host: str | None = "0.0.0.0"

    def trap(self, invocation: Invocation, tag: str) -> str | None:
        if tag.startswith("full") and not any(token in ("--server", "-s") for token in invocation.tokens[:1]):
            return "this image starts a script, which needs --server as its first argument"
        return None

    def support(self, image: str) -> Support | None:
        return _ROCM_IMAGE if re.match(f"{self.names} .*rocm", image) else None


class LlamaCppReleases(Releases):
    ports = "llama.cpp listens on 9931 since 1.0.0, and on 8080 before."
    removed: Mapping[str, Removed] = _REMOVED
    install: Mapping[str, Program] = _INSTALL
    page = f"{_DOCS}/releases/tag/{{}}"
    architectures = "llamacpp"

    def architecture_of(self, model: Model) -> str | None:
        return model.gguf_architecture

    def version(self, text: str | None) -> Version | None:
        """Numbered builds came before 1.0.0."""
        parts = super().version(text)
        return (_AFTER_EVERY_BUILD, *parts) if parts and len(parts) > 1 and parts[0] else parts

    def up_to_date(self, given: Argument) -> tuple[str, ...]:
        if given.name == "--flash-attn" and not given.values:
            return given.typed, "on"
        if given.name == "--chat-template-kwargs" and list(template := json_object(given.value)) == ["enable_thinking"]:
            return {True: ("--reasoning", "on"), False: ("--reasoning", "off"), None: given.tokens}[
                thinking_in(template)
            ]
        return super().up_to_date(given)


class LlamaCppTuner(Tuner):
    leftovers = (
        r"--(spec-draft-)?(threads|cpu-(mask|range|strict)|prio|poll)(-batch)? .*|--(numa|seed|n-predict|load-mode) .*"
        r"|--(no-cache-prompt|ignore-eos|no-warmup|metrics|slots|perf|verbose)"
        r"|--(cache-ram|ctx-checkpoints|temp) 0(\.0+)?|--device [A-Za-z]+0"
    )
    knobs: Mapping[Choice, Knob] = _KNOBS
    ease = 3
    apis = EVERY_API


class LlamaCppQuirks(Quirks):
    def plain_name(self, name: str, tokens: Sequence[str]) -> str | None:
        """Until June 2024 it was `server`, and people add a build's number or backend to its name."""
        is_alike = _RENAMED.fullmatch(name) or (name == "server" and tokens[0] != name)
        return "llama-server" if is_alike and _WEIGHTS.search(" ".join(tokens[1:])) else None


class LlamaCppWatch(Watch):
    failures = MappingProxyType[Cause, str](
        {
            "architecture": "unknown (model architecture|pre-tokenizer type|projector type)",
            "flag": "error: invalid argument|error while handling argument",
            "damaged": "corrupted or incomplete|invalid magic",
            "memory": r"bad_alloc|(failed|unable) to allocate (?![\d.]+ MiB of pinned)|OutOfDeviceMemory",
            "download": "failed to download|download failed|failed to load model ''",
        }
    )


class _Watch(LlamaCppWatch):
    """What the forks do not share."""

    other_program = ("llama", "serve")

    def version(self, tell: Tell, program: Sequence[str]) -> str | None:
        """A build from a shallow clone counts too few commits to be compared."""
        pattern = r"(?m)^version: (?:([1-9]\d*\.\d+\.\d+)|(?:\S+ \(build )?(\d{1,9}))"
        said = re.search(pattern, tell([*program, "--version"]))
        return (said[1] or (f"b{said[2]}" if int(said[2]) >= _FIRST_NUMBERED_BUILD else None)) if said else None

    def free_gib(self, tell: Tell, program: Sequence[str]) -> dict[str, float] | None:
        """It also lists helpers of the processor, such as BLAS, which have no memory. A numbered GPU shows none
        where it is too full to be asked."""
        _, listed, devices = tell([*program, "--list-devices"]).partition("Available devices:")
        gpus = re.findall(r"(?m)^ +(\S+): (.*) \([1-9]\d* MiB, (\d+) MiB free\)", devices)
        is_told = listed and not re.search(r"(?m)^ +\S+\d: .* \(0 MiB,", devices)
        return {f"{name} ({id})": int(free) / 1024 for id, name, free in gpus} if is_told else None


class LlamaCpp(EngineSpec):
    name = "llama.cpp"
    label = "llama.cpp"
    spellings: tuple[str, ...] = ("llamaserver",)
    programs: tuple[tuple[str, ...], ...] = (("llama-server",), ("llama", "serve"), ("llama", "server"))
    download_format = "gguf"
    flags = FlagTable(read_flags("llamacpp"), underscores=True)
    port = 8080
    host = "127.0.0.1"
    support: Support | None = None
    mixes_cards = True
    offloads = True
    fits_by_default = True
    reads_one_file = True
    local_flags = MappingProxyType(
        {"--hf-repo": "-m", "--model-url": "-m", "--docker-repo": "-m", "--hf-repo-draft": "-md", "--mmproj-url": "-mm"}
    )
    images: Images = LlamaCppImages()
    releases: Releases = LlamaCppReleases()
    tuner: Tuner = LlamaCppTuner()
    quirks: Quirks = LlamaCppQuirks()
    watch: Watch = _Watch()

    def stated(self, config: Config) -> Stated:
        method = (keyword(config.value("--spec-type")) or "").replace("draft-", "")
        template = json_object(config.value("--chat-template-kwargs"))
        return Stated(
            context=self._context(config),
            max_concurrency=config.count("concurrency"),
            is_tensor_parallel=config.value("--split-mode") in ("row", "tensor", "graph", "attn"),
            kv_dtype=_kv_dtype(config),
            speculative=method or ("draft" if config.has_role("draft") or config.has("--spec-type") else None),
            draft=config.role("draft"),
            thinking=False
            if config.value("--reasoning-budget") == "0"
            else _SWITCH.get(config.value("--reasoning") or "", thinking_in(template)),
        )

    def traps(self, config: Config, version: Version | None) -> Iterator[Trap]:
        if (context := config.role("context")) and not (re.fullmatch("-?[0-9]+", context) or "${" in context):
            message = f"llama.cpp reads only the digits of the context {quoted(context)}, and says nothing"
            yield Trap(config.by_role.get("context"), "bad-context", message, "Write it in digits: 32768.")
        if flash_attention := config.by_name.get("--flash-attn"):
            yield from _flash_attention_traps(flash_attention, version)
        for argument in config.arguments:
            glued = re.fullmatch(r"(-[a-z]+)[0-9]+", argument.typed)
            if (argument.flag and "=" in argument.tokens[0]) or (glued and self.flags.lookup(glued[1])[1]):
                message = f"llama.cpp rejects a value joined to {quoted(glued[1] if glued else argument.typed)}"
                yield Trap(argument, "rejected-flag", message, "Give the flag and its value as two items.")

    def shares_context(self, config: Config, slots: int | None) -> bool:
        """Slots that the server chooses itself share one pool. Of -kvu and -no-kvu, the last wins."""
        if not slots:
            return True
        switches = [given.name for given in config.arguments if given.name in ("--kv-unified", "--no-kv-unified")]
        return switches[-1] == "--kv-unified" if switches else config.has("--kv-unified")

    def allocation(self, invocation: Invocation, model: Model) -> Allocation:
        config = invocation.config
        shared = self.shares_context(config, config.count("concurrency"))
        cache = memory.with_cache(config, model, invocation.stated.context, shared)
        named = config.value("--device")
        devices = 1 if config.value("--split-mode") == "none" else named.count(",") + 1 if named else None
        fits_by_default = self.fits_by_default and invocation.whole
        return memory.with_offload(cache._replace(devices=devices), config, model, fits_by_default)

    def loads_projector(self, config: Config, model: Model) -> bool:
        vision = self.abilities(config).vision
        return bool(model.capabilities.vision if vision is None else vision) and not config.has("--no-mmproj-offload")

    def abilities(self, config: Config) -> Abilities:
        """-hf fetches the repository's projector too, if it has one."""
        by_default = config.has("--hf-repo") and not config.has("--no-mmproj")
        return Abilities(
            tools=False if config.has("--no-jinja") else None,
            vision=config.has_role("projector") or (None if by_default else False),
        )

    def suggested_launch(self, download: Download, vision: bool) -> Launch | None:
        """Where the file's name is not known, the server finds it in the repository by its quantization."""
        if not (download.file or re.fullmatch(r"[\w-]+", download.quantization or "")):
            return None
        named = (
            (f"{download.repo}", "-hff", download.file)
            if download.file
            else (f"{download.repo}:{download.quantization}",)
        )
        args = ("-hf", *named, *(() if vision else ("--no-mmproj",)), "--jinja", "--parallel", "1")
        return Launch(command=self.programs[0], args=args)

    def restrictions(self, invocation: Invocation) -> Iterator[tuple[str, Support]]:
        placing = (given for given in invocation.config.arguments if given.name in ("--device", "--override-tensor"))
        named = {name for given in placing for name in _DEVICE_NAMES if re.search(rf"{name}\d", given.value or "")}
        return ((f"its {name} device", Support(_DEVICE_NAMES[name])) for name in sorted(named))

    def with_context(self, invocation: Invocation, tokens: str) -> Invocation:
        plain = editing.without(invocation, "--kv-unified-per-slot", "--swa-full", "--fit-ctx")
        return editing.with_flag(super().with_context(plain, tokens), "--parallel", "1")

    def support_for(self, quantization: str) -> Support | None:
        return gguf_support(quantization)

    def names_hub_repo(self, named: str, config: Config) -> bool:
        return not config.has("--docker-repo")

    def fetches(self, load: LoadedFile) -> bool:
        return bool(load.setting.flag and load.setting.flag.names[0] in self.local_flags)

    def fetches_projector(self, config: Config) -> bool:
        return config.has("--hf-repo") and not (config.has("--no-mmproj") or config.has_role("projector"))

    def plain_launch(self, weights: Sequence[Weights], serving: Serving) -> Launch | None:
        main = weights[0]
        if not (main.repo and main.file):
            return None
        args = ["-hf", main.repo, "-hff", main.file]
        if all(each.role != "projector" for each in weights):
            args += ["--no-mmproj"]
        if serving.context:
            args += ["-c", str(serving.context)]
        keys, _, values = (serving.kv_dtype or "").partition("/")
        if {keys, values or keys} <= _QUANTIZED_CACHES:
            args += ["-ctk", keys, "-ctv", values or keys]
        return Launch(command=self.programs[0], args=(*args, "--jinja"))

    def has_web_page(self, config: Config) -> bool:
        return not (config.has("--no-webui") or config.has("--no-ui") or config.value("--webui") == "none")

    def devices(self, output_with: Callable[[str], str]) -> list[tuple[str, int]]:
        """A build with two backends lists a card twice, and Vulkan puts its driver after the name."""
        listed = re.findall(
            r"(?m)^ +([A-Za-z]+)\d+: (.+?)(?: \([^()]*\))? \((\d+) MiB, ", output_with("--list-devices")
        )
        return [(name, int(mib)) for backend, name, mib in listed if backend == listed[0][0]]

    def reported(self, ask: Ask) -> Reported:
        """A build's number counts commits, so one that was made from a shallow clone is known by its commit alone."""
        props = ask("/props")
        build = re.fullmatch(r"b(\d+)-(?:([0-9a-f]{7,40})|unknown)", props.get("build_info", ""))
        return Reported(
            version=f"b{build[1]}" if build and int(build[1]) >= _FIRST_NUMBERED_BUILD else None,
            commit=build[2] if build else None,
            context=props.get("default_generation_settings", {}).get("n_ctx") or None,
            file=props.get("model_path"),
        )

    def leaves_devices_out(self, config: Config) -> bool:
        shares = re.split("[,/]", config.value("--tensor-split") or "")
        on_one = config.value("--split-mode") == "none" or "0" in shares
        return on_one or config.has("--device") or config.value("--n-gpu-layers") == "0"

    def model_name(self, invocation: Invocation) -> str | None:
        """It serves one model, whatever name a request gives."""
        name = super().model_name(invocation) or ""
        return name.rpartition("/")[2] if name.endswith(".gguf") else name or None

    def on_loopback(self, invocation: Invocation) -> Invocation:
        """The port is spelt out, because not every build has the same default."""
        listening = super().on_loopback(invocation)
        return listening if listening.stated_port else editing.with_flag(listening, "--port", str(self.port))

    def _context(self, config: Config) -> int | None:
        context, slots = config.count("context"), config.count("concurrency")
        if per_slot := positive_integer(config.value("--kv-unified-per-slot")):
            return min(per_slot, context or per_slot)
        if not slots and config.role("concurrency") not in (None, "-1") and not config.has("--kv-unified"):
            return None
        if self.shares_context(config, slots):
            return context
        return (context // (slots or 1) or None) if context else None


ENGINE = LlamaCpp()
