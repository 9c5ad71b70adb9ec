"""Fuzzes `import local-ai-registry`. With atheris installed: python tests/fuzz/imports.py -max_total_time=180"""

import json
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

with atheris.instrument_imports(include=["registry_site"]):
    from scratch import Scratch
    from their_registry import check_import, places_in, their_records

WORDS = ["docker", "script", "native", "unknown", "sglang", "ollama", "other", "--api-key", "-c", "bash", "${", "$A"]
WORDS += [
    "~/",
    "/home/a/",
    "asset/a",
    "`",
    "\n",
    " ",
    "\ud800",
    "\u202e",
    "\x85",
    "#",
    ": ",
    "hf_" + "a" * 30,
    "9" * 400,
]
NUMBERS = [0, -1, 2, 2048, 1e-9, 0.5, 7e15, 10**400, float("nan"), float("inf")]


def changed(data, old, records):
    text = old if isinstance(old, str) else ""
    cut = data.ConsumeIntInRange(0, len(text))
    match data.ConsumeIntInRange(0, 6):
        case 0:
            return data.PickValueInList([None, True, False, "", [], {}, [old], {"max": old}])
        case 1:
            return data.PickValueInList(NUMBERS)
        case 2:
            return data.PickValueInList(WORDS)
        case 3:
            return text[:cut] + data.PickValueInList(WORDS) + text[cut:]
        case 4:
            return text[:cut] + data.ConsumeUnicode(12)
        case 5:
            container, key = data.PickValueInList(places_in(records))
            return json.loads(json.dumps(container[key]))
    return data.ConsumeFloat()


def one_input(raw):
    data, records = atheris.FuzzedDataProvider(raw), their_records()
    for _ in range(12):
        if data.remaining_bytes():
            container, key = data.PickValueInList(places_in(records))
            container[key] = changed(data, container[key], records)
    with tempfile.TemporaryDirectory() as folder:
        check_import(Scratch(Path(folder)), records)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
