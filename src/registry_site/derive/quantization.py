"""What a quantization's name says about the size of each weight."""

import re
from functools import lru_cache
from typing import NamedTuple


class Precision(NamedTuple):
    """`nominal` is the number in the name; `stored` adds the scales that come with the weights."""

    nominal: float
    stored: float


_GGUF_STORED = {
    "q8_0": 8.5,
    "q6_k": 6.6,
    "q5_k": 5.7,
    "q4_k": 4.85,
    "iq4_xs": 4.25,
    "q3_k": 3.9,
    "iq3": 3.3,
    "q2_k": 3.0,
}
_SCALE_BITS = 0.5


@lru_cache(maxsize=1024)
def precision(quantization: str | None) -> Precision | None:
    name = (quantization or "").lower()
    if (exact := re.search(r"(\d{1,2}(?:\.\d+)?) ?-?bpw", name)) and float(exact[1]) >= 1:
        return Precision(float(exact[1]), float(exact[1]))
    if "mxfp4" in name:
        return Precision(4, 4.25)
    found = re.search(
        r"(?<![a-z])(?:[it]?q|w|int|nf|awq-?|gptq-?|(?:nv|mx)?fp|b?f)(\d\d?)(?!\d)|(\d\d?(?:\.\d+)?)[ -]?bits?", name
    )
    if not found:
        return Precision(4, 4 + _SCALE_BITS) if re.search("awq|gptq", name) else None
    bits = float(found[1] or found[2])
    if not 1 <= bits <= 32:
        return None
    listed = next((stored for kind, stored in _GGUF_STORED.items() if name.startswith(kind, found.start())), None)
    return Precision(bits, listed or (bits if bits >= 8 or bits % 1 else bits + _SCALE_BITS))
