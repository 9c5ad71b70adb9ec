"""How long the commands take. Run it on an idle machine. With --all it also takes those that need many minutes."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from subprocess import DEVNULL

import httpx
import yaml

from made_up import write_registry

OUR_REGISTRY = Path(__file__).resolve().parents[1]
PROGRAM = [sys.executable, "-m", "registry_site"]
COMMAND = "llama-server -m weights.gguf -c 8192"
# As for a user, Python may keep its compiled modules.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def timed(cache: Path, *arguments: str | Path, exit_code: int = 0, **variables: str) -> tuple[float, int]:
    """Seconds, and the MiB of the largest process."""
    variables = {"XDG_CACHE_HOME": str(cache), "HF_HUB_OFFLINE": "1"} | variables
    started = time.perf_counter()
    process = subprocess.Popen(
        [*PROGRAM, *arguments], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, env=ENVIRONMENT | variables
    )
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exit_code:
        sys.exit(f"{arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def cold_build(root: Path, runs: int) -> str:
    results = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as scratch:
            results.append(timed(Path(scratch, "cache"), "build", "--root", root, "--out", Path(scratch, "site")))
    return f"{median(seconds for seconds, _ in results):.1f} s, {max(mib for _, mib in results)} MiB"


def copy_of(root: Path, copy: Path) -> Path:
    for name in ("hardware", "models", "recipes", "measurements"):
        shutil.copytree(root / name, copy / name)
    if (root / "registry.yaml").exists():
        shutil.copy(root / "registry.yaml", copy)
    return copy


def sample_of(root: Path) -> tuple[str, str, str]:
    """The first recipe for llama.cpp, with its model and device."""
    records = ((path.stem, yaml.safe_load(path.read_text())) for path in sorted((root / "recipes").iterdir()))
    recipe, record = next(pair for pair in records if pair[1]["engine"]["name"] == "llama.cpp")
    return recipe, record["model"], record["hardware"]["id"]


def print_at_both_sizes(times: Callable[[Path, Path], Iterator[tuple[str, float]]]) -> None:
    """`times` is given a registry, and a folder to work in."""
    with tempfile.TemporaryDirectory() as scratch:
        ten_times = write_registry(Path(scratch, "ten times"), 1400, models=770, devices=3030)
        for title, root in {"Our records": OUR_REGISTRY, "Ten times as many": ten_times}.items():
            print(title)
            for name, seconds in times(root, Path(scratch, title)):
                print(f"  {name}: {seconds:.2f} s", flush=True)


def commands(base: Path, folder: Path) -> Iterator[tuple[str, float]]:
    """Each is about one recipe, or its model and device. The cache is full unless a name says otherwise."""
    root, cache, programs = copy_of(base, folder / "registry"), folder / "cache", folder / "programs"
    recipe, model, device = sample_of(root)
    slow_ones = base == OUR_REGISTRY or "--all" in sys.argv
    programs.mkdir()
    (programs / "llama-server").write_text("#!/bin/sh\n")
    (programs / "llama-server").chmod(0o755)
    (folder / "command").write_text(COMMAND)
    (folder / "log").write_text("eval count: 200 token(s)\neval duration: 10s\neval rate: 20.00 tokens/s\n")

    def once(*arguments: str | Path, exit_code: int = 0) -> float:
        return timed(cache, *arguments, "--root", root, exit_code=exit_code, PATH=str(programs))[0]

    def often(*arguments: str | Path, exit_code: int = 0) -> float:
        return median(once(*arguments, exit_code=exit_code) for _ in range(5))

    yield "find, with an empty cache", once("find", "--hardware", device)
    yield "find", often("find", "--hardware", device)
    yield "show", often("show", recipe)
    yield "validate", often("validate")
    yield "try, up to its question", often("try", "--hardware", device, exit_code=1)
    edits = {
        "recipe": (f"recipes/{recipe}.yaml", {"quantization": "Q5_0"}),
        "device": (f"hardware/{device}.yaml", {"bandwidth_gb_s": 777}),
        "model": (f"models/{model}.yaml", {"max_context": 65_536}),
    }
    for kind, (name, fields) in edits.items():
        (root / name).write_text(yaml.safe_dump(yaml.safe_load((base / name).read_text()) | fields))
        if slow_ones or kind == "recipe":
            yield f"diff, after a {kind} is edited", once("diff", base)
        shutil.copy(base / name, root / name)
    if slow_ones:
        yield "build, with an empty cache", timed(folder / "other", "build", "--root", root)[0]
        for kind, (name, fields) in edits.items():
            (root / name).write_text(yaml.safe_dump(yaml.safe_load((base / name).read_text()) | fields))
            yield f"build, after a {kind} is edited", timed(folder / "other", "build", "--root", root)[0]
    yield "add recipe", once("add", "recipe", folder / "command", "--model", model, "--hardware", device)
    yield "add measurement", once("add", "measurement", folder / "log", "--recipe", recipe, "--author", "someone")


def edit_to_page(root: Path) -> float:
    """From saving a record to a page that shows the change."""
    record, delays = root / "recipes/recipe-0.yaml", []
    original = record.read_text()
    command = [*PROGRAM, "serve", "--port", "0", "--root", str(root)]
    environment = ENVIRONMENT | {"XDG_CACHE_HOME": f"{root}-cache"}
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server,
        httpx.Client() as client,
    ):
        page = server.stdout.readline().split()[1] + "recipes/recipe-0/"
        server.stdout.readline()
        for edit in range(5):
            started = time.perf_counter()
            record.write_text(f"{original}title: Edit {edit}\n")
            while f"Edit {edit}" not in client.get(page).text:
                time.sleep(0.02)
            delays.append(time.perf_counter() - started)
        server.terminate()
    return median(delays)


def main() -> None:
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores")
    print_at_both_sizes(commands)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        thousand = write_registry(folder / "thousand", 1000)
        print(f"build, 1,000 recipes: {cold_build(thousand, 3)}")
        print(f"serve, 1,000 recipes, edit to page: {edit_to_page(thousand):.2f} s")
        for name, root in {
            "10,000 recipes": write_registry(folder / "large", 10_000),
            "10,000 recipes on one rig and model": write_registry(folder / "crowded", 10_000, crowded=True),
            "1,000 recipes, 800 models": write_registry(folder / "models", 1000, models=800),
        }.items():
            print(f"build, {name}: {cold_build(root, 1)}")


if __name__ == "__main__":
    main()
