"""The engines that are understood. To add one, write its file and list it here."""

from registry_site.launch.engines import llamacpp, mlx, ollama, sglang, vllm

ENGINES = {spec.name: spec for spec in (vllm.SPEC, sglang.SPEC, llamacpp.SPEC, mlx.SPEC, ollama.SPEC)}


def engine_label(name: str) -> str:
    return ENGINES[name].label if name in ENGINES else name
