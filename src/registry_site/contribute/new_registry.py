"""Making a registry of one's own."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from registry_site.git import answer_of, web_page
from registry_site.records.files import write_whole
from registry_site.records.problem import Refusal
from registry_site.resources import bundled

_IN_A_FRESH_FOLDER = {".git", ".DS_Store"}
_COPIED = {"templates/init": "", "hardware": "hardware/", "models": "models/", "schemas": "schemas/"}


def make_registry(folder: Path, requirement: str | None) -> None:
    """Writes the whole registry or nothing. `requirement` tells its workflows where to install this program from."""
    existed = os.path.lexists(folder)
    if existed and not folder.is_dir():
        raise Refusal(f"{folder} is not a folder.")
    if existed and (used := sorted({path.name for path in folder.iterdir()} - _IN_A_FRESH_FOLDER)):
        raise Refusal(f"{folder} is in use: it holds {used[0]}. Name a new or an empty folder.")
    files = dict(_starting_files())
    if requirement:
        files["requirements.txt"] += f"{requirement}\n"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name, text in files.items():
            write_whole(folder, name, text)
    except BaseException:
        for top in {folder / name.partition("/")[0] for name in files}:
            shutil.rmtree(top) if top.is_dir() else top.unlink(missing_ok=True)
        raise


def _starting_files() -> Iterator[tuple[str, str]]:
    """A hidden name is kept as dot-name, so that no packaging tool drops it or obeys it."""
    for source, target in _COPIED.items():
        folder = bundled(source)
        for path in sorted(folder.rglob("[!.]*")):
            if path.is_file():
                name = target + path.relative_to(folder).as_posix()
                yield "." + name.removeprefix("dot-") if name.startswith("dot-") else name, path.read_text("utf-8")


def own_requirement() -> str | None:
    """Names this exact release, if it comes from a repository that a workflow can reach too."""
    origin = json.loads(metadata.distribution("registry-site").read_text("direct_url.json") or "{}")
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
    if origin.get("dir_info", {}).get("editable"):
        url, commit = _pushed(bundled("."))
    # A host without a dot is a name in this machine's own settings.
    page = web_page(url) or ""
    is_reachable = commit and re.match(r"https://[\w-]+\.", page) and "subdirectory" not in origin
    return f"registry-site @ git+{page}@{commit}" if is_reachable else None


def _pushed(clone: Path) -> tuple[str, str | None]:
    """Its origin, and its commit if that is there."""

    def git(*arguments: str) -> str:
        return answer_of(clone, "git", *arguments)

    is_there = (clone / ".git").exists() and git("branch", "--remotes", "--contains", "HEAD", "--list", "origin/*")
    return git("remote", "get-url", "origin"), git("rev-parse", "HEAD") if is_there else None
