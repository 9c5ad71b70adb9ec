"""Hardware and models agree with themselves."""

from collections.abc import Iterator

from registry_site.records.hardware import Hardware
from registry_site.records.model import Model
from registry_site.records.problem import Finding


def check_hardware(hardware: Hardware) -> Iterator[Finding]:
    if (hardware.usable_memory_gb or 0) > hardware.memory_gb:
        yield Finding(
            ("usable_memory_gb",), "out-of-range", "more memory is usable than the device has", "Give both per device."
        )


def check_model(model: Model) -> Iterator[Finding]:
    if model.params_b and (model.active_params_b or 0) > model.params_b:
        yield Finding(
            ("active_params_b",), "out-of-range", "more parameters are active than exist", "Give both in billions."
        )
