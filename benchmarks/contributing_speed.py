"""How long the commands take that ask a server or read another registry. Each server is on loopback and never waits,
so this is our own share of the time. It needs the development dependencies and an idle machine."""

import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import yaml

from build_speed import COMMAND, OUR_REGISTRY, copy_of, print_at_both_sizes, sample_of, timed
from registry_site.contribute.submit.issue_form import LABELS

sys.path.insert(0, str(OUR_REGISTRY / "tests"))
from gguf_headers import header
from git_repository import GIT_SETTINGS, Repository
from loopback_hub import Hub, Large, loopback_hub
from paced_server import PacedServer
from their_registry import their_records, write_theirs

TIMINGS = "eval time = 10000.00 ms / 200 tokens (50.00 ms per token, 20.00 tokens per second)"
CONFIG = {"model_type": "llama", "num_hidden_layers": 32, "num_attention_heads": 32, "hidden_size": 4096}


def publish_downloads(hub: Hub, root: Path) -> None:
    repos = defaultdict(dict)
    for path in (root / "models").iterdir():
        for download in yaml.safe_load(path.read_text()).get("downloads", ()):
            if "repo" in download:
                name = download.get("file", "model.safetensors")
                repos[download["repo"]][name] = Large(download.get("size_gb", 1), header())
    repos["maker/New-8B"] = {"config.json": json.dumps(CONFIG).encode(), "model.safetensors": Large(16)}
    for repo, files in repos.items():
        hub.publish(repo, "a" * 40, files)


def write_other_registry(folder: Path, recipes: int) -> Path:
    records = their_records()
    recipe, sweep = records["recipe/tiny-1.5--boxed"], records["speed-sweep/tiny-1.5--boxed-acceptance"]
    for number in range(recipes):
        launch = recipe["launch"] | {"arguments": [*recipe["launch"]["arguments"], "--seed", str(number)]}
        records[f"recipe/theirs-{number}"] = recipe | {"launch": launch, "speed_sweep_ids": [f"sweep-{number}"]}
        records[f"speed-sweep/sweep-{number}"] = sweep | {"recipe_id": f"theirs-{number}"}
    return write_theirs(folder, records)


def commands(base: Path, folder: Path, hub: Hub, url: str) -> Iterator[tuple[str, float]]:
    """The cache is full. Each is about one recipe, or its model and device."""
    root, programs = copy_of(base, folder / "registry"), folder / "programs"
    recipe, model, device = sample_of(root)
    publish_downloads(hub, root)
    Repository(root).commit()
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    (folder / "command").write_text(COMMAND)
    answers = zip(LABELS, (device, COMMAND, TIMINGS, model), strict=True)
    issue = {"body": "\n\n".join(f"### {label}\n\n{answer}" for label, answer in answers), "user": {"login": "someone"}}
    (folder / "event").write_text(json.dumps({"issue": issue | {"html_url": "https://example.org/issues/1"}}))
    theirs = write_other_registry(folder / "theirs", len(list((root / "recipes").iterdir())))
    variables = hub.environment | GIT_SETTINGS | {"PATH": str(programs), "XDG_CONFIG_HOME": str(folder / "settings")}

    def once(*arguments: str | Path) -> float:
        return timed(folder / "cache", *arguments, "--root", root, **variables)[0]

    once("validate")
    measuring = "--url", url, "--author", "someone"
    about = "--model", model, "--hardware", device
    yield "submit, up to its question", once("submit", folder / "command", *measuring, *about, "--dry-run")
    yield "bench", once("bench", recipe, *measuring)
    yield "add issue", once("add", "issue", folder / "event")
    yield "add model", once("add", "model", "maker/New-8B")
    yield "refresh, of the Hub", once("refresh", "--only", "hub")
    yield "import, of as many recipes again", once("import", "local-ai-registry", theirs)
    yield "init", timed(folder / "cache", "init", folder / "new", **variables)[0]


def main() -> None:
    with loopback_hub() as hub, PacedServer() as server:
        print_at_both_sizes(partial(commands, hub=hub, url=server.url))


if __name__ == "__main__":
    main()
