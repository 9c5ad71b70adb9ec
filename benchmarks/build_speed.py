"""How long building, previewing and starting take. Run it on an idle machine."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import httpx

from made_up import write_registry

PROGRAM = [sys.executable, "-m", "registry_site"]
# As for a user, Python may keep its compiled modules.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def timed(*arguments: str | Path) -> tuple[float, int]:
    """Seconds, and the MiB of the largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [*PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def cold_build(root: Path, runs: int) -> str:
    results = [timed("build", "--root", root, "--out", f"{root}-site-{run}") for run in range(runs)]
    return f"{median(seconds for seconds, _ in results):.1f} s, {max(mib for _, mib in results)} MiB"


def edit_to_page(root: Path) -> float:
    """From saving a record to a page that shows the change."""
    record, delays = root / "recipes/recipe-0.yaml", []
    original = record.read_text()
    command = [*PROGRAM, "serve", "--port", "0", "--root", str(root)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as server,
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
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cold_build(write_registry(folder / "warm-up", 10), 1)
        print(f"--help: {median(timed('--help')[0] for _ in range(11)) * 1000:.0f} ms")
        for crowded in (False, True):
            for recipes, runs in ((1000, 3), (10_000, 1)):
                root = write_registry(folder / f"{recipes}-{crowded}", recipes, crowded=crowded)
                print(f"build, {recipes:,} recipes{', one rig and model' if crowded else ''}: {cold_build(root, runs)}")
        print(f"serve, 1,000 recipes, edit to page: {edit_to_page(folder / '1000-False'):.2f} s")


if __name__ == "__main__":
    main()
