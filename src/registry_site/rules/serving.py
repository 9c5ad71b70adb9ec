"""What the record declares agrees with its launch, and the launch with its rig."""

from collections.abc import Iterator

from registry_site.derive.facts import Facts
from registry_site.derive.serving import speculative_method
from registry_site.records.problem import Finding
from registry_site.records.text import quoted

_STATED_BY_FLAGS = (
    "context",
    "tensor_parallel",
    "max_concurrency",
    "kv_dtype",
    "speculative",
    "graph_mode",
    "thinking",
)
_SAME = {"none": "eager", "off": "eager", "disabled": "eager", "bfloat16": "bf16", "float16": "f16", "fp16": "f16"}


def check(facts: Facts) -> Iterator[Finding]:
    rig, invocation = facts.recipe.hardware, facts.invocation
    for field in _STATED_BY_FLAGS if invocation else ():
        declared, stated = getattr(facts.recipe.serving, field), invocation and getattr(invocation.stated, field)
        if declared is not None and stated is not None and not _agree(field, declared, stated):
            message = f"serving.{field} is {quoted(declared)}, but the launch gives {quoted(stated)}"
            per_request = " It counts per request." if field == "context" else ""
            yield Finding(
                ("serving", field),
                "contradicts-launch",
                message,
                f"Remove it: the launch already says it.{per_request}",
            )
    wanted = max(invocation.stated.devices if invocation else 1, facts.serving.tensor_parallel or 1)
    if wanted > rig.count:
        message = f"its parallelism takes {wanted} devices, but the rig has {rig.count}"
        yield Finding(
            ("hardware", "count"), "too-few-devices", message, "hardware.count is all devices, over all machines."
        )
    if rig.nodes > rig.count:
        message = f"{rig.nodes} machines cannot share {rig.count} devices"
        yield Finding(
            ("hardware", "nodes"), "too-few-devices", message, "hardware.count is all devices, over all machines."
        )


def _agree(field: str, declared: object, stated: object) -> bool:
    if not (isinstance(declared, str) and isinstance(stated, str)):
        return declared == stated
    if field == "speculative":
        ours, theirs = speculative_method(declared) or "", speculative_method(stated) or ""
        return (
            ours != "none"
            if theirs == "draft"
            else ours == theirs or theirs.endswith(f"_{ours}") or ours in theirs.split(",")
        )
    shorter, longer = sorted((_SAME.get(name, name).replace("-", "_") for name in (declared, stated)), key=len)
    return shorter == longer or (field == "kv_dtype" and longer.startswith(f"{shorter}_"))
