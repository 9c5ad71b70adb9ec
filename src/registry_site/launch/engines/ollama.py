from registry_site.launch.engine import EngineSpec, Options, Stated, keyword
from registry_site.launch.flags import FlagTable, option, switch, variable

FLAGS = FlagTable(
    [
        option("--format", "The form of the reply, such as json."),
        option("--keepalive", "How long the model stays loaded."),
        option("--dimensions", "The length of embeddings."),
        switch("--verbose", "Prints timings after each reply."),
        switch("--think", "Whether, or how hard, the model thinks."),
        switch("--hidethinking", "Hides the model's thinking."),
        switch("--nowordwrap", "Does not wrap lines."),
        switch("--insecure", "Fetches models without checking the registry's certificate.", "unsafe"),
        variable("OLLAMA_HOST", "The address and port to listen on.", "host"),
        variable("OLLAMA_CONTEXT_LENGTH", "The context of each request.", "context"),
        variable(
            "OLLAMA_NUM_PARALLEL", "The most requests at once. Each takes a whole context of memory.", "concurrency"
        ),
        variable("OLLAMA_KV_CACHE_TYPE", "The number format of the KV cache.", "kv-dtype"),
        variable("OLLAMA_FLASH_ATTENTION", "Attention kernels that need less memory."),
        variable("OLLAMA_SCHED_SPREAD", "Spreads the model over all GPUs."),
        variable("OLLAMA_KEEP_ALIVE", "How long a model stays loaded."),
    ]
)


def _stated(options: Options) -> Stated:
    return Stated(
        context=options.count("context"),
        max_concurrency=options.count("concurrency"),
        kv_dtype=keyword(options.role("kv-dtype")),
    )


SPEC = EngineSpec(
    name="ollama",
    label="Ollama",
    flags=FLAGS,
    programs=(("ollama", "serve"), ("ollama", "run")),
    port=11434,
    host="127.0.0.1",
    stated=_stated,
    images="ollama/ollama",
    image_starts_server="ollama/ollama:.*",
    image_host="0.0.0.0",
    positional_model=True,
    switch_takes_value=lambda name, version: True,
)
