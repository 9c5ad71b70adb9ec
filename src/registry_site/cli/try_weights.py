"""The weights that `try` fetches: whether they are there, what they take, and a download that resumes."""

import hashlib
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from registry_site.catalog.answers import Option
from registry_site.cli.running import Process
from registry_site.cli.terminal import progress_bar, say, warn
from registry_site.launch.engine import EngineSpec
from registry_site.launch.invocation import Invocation
from registry_site.launch.watch import Cause
from registry_site.maintain.hosts import NoAnswer
from registry_site.maintain.hub import CACHE, Closed, Hub, Repo, opened_hub
from registry_site.records.launch import with_shard
from registry_site.records.problem import Refusal
from registry_site.site.wording import joined, number

_MB, _GB = 10**6, 10**9


class Failure(Refusal):
    """One option did not work. `cause` is None where it is not known."""

    def __init__(self, cause: Cause | None, sentence: str) -> None:
        super().__init__(sentence)
        self.cause = cause

    def may_spare(self, failed: Option, other: Option) -> bool:
        """Whether another option need not fail in the same way."""
        if self.cause in ("memory", "disk"):
            return 0 < (other.download_gb or 0) < (failed.download_gb or 0)
        if self.cause == "flag":
            return other.engine != failed.engine
        return self.cause != "architecture" or (other.model, other.engine) != (failed.model, failed.engine)


class _File(NamedTuple):
    name: str
    size: int
    sha256: str
    path: Path
    lock: Path
    """The one that the Hub's own client takes for it."""

    @property
    def is_whole(self) -> bool:
        return self.path.exists() and self.path.stat().st_size == self.size

    @property
    def partial(self) -> Path:
        return self.path.with_name(f"{self.sha256}.partial")

    @property
    def held(self) -> int:
        return self.partial.stat().st_size if self.partial.exists() else 0


class Download:
    """The Hub's own client starts a broken file afresh. So the main weights are fetched here, to the place where the
    steps look for them. The steps then fetch the rest, or all where the Hub does not list the files."""

    def __init__(self, option: Option, invocation: Invocation, revision: str | None, steps: Sequence[Process]) -> None:
        self._option, engine, name = option, invocation.declared, option.weights.repo
        own = (step.argv for step in steps if name in step.argv and step.argv[-2:-1] == ["--local-dir"])
        local = next((Path(argv[-1]) for argv in own), None)
        cache = _cache_of(engine)
        self._folder = local or cache
        self._repo = repo = _listing(name, revision) if name and not engine.library else None
        names = _files_of(option, repo, engine.reads_one_file) if repo else []
        has_own_cache = invocation.launch.container or invocation.config.has_role("cache-folder")
        self._lacking: list[_File] | None = None
        """None where the steps fetch it all."""
        if repo and names and not repo.gated and (local or not has_own_cache):
            self._lacking = _lacking(repo, names, cache / f"models--{name}".replace("/", "--"), local)

    @property
    def is_needed(self) -> bool:
        return self._lacking != []

    def lines(self) -> list[str]:
        """Raises a Failure if it is known not to fit the disk."""
        weights, folder, lacking = self._option.weights, self._folder, self._lacking
        what = weights.tag or joined(" from ", weights.file, weights.repo)
        if not self.is_needed:
            return [what, "It is already on this machine."]
        free_gb = shutil.disk_usage(next(filter(Path.exists, (folder, *folder.parents)))).free / _GB
        if lacking:
            left_gb = sum(file.size - file.held for file in lacking) / _GB
            size = f"{number(left_gb)} GB{' more' * any(file.held for file in lacking)}"
            if left_gb > free_gb:
                raise Failure("disk", f"{what} needs {size} in {folder}, where only {number(free_gb)} GB are free.")
        else:
            size = f"Up to {number(self._option.download_gb)} GB" if self._option.download_gb else "An unknown amount"
        return [what, f"{size} to download into {folder}, where {number(free_gb)} GB are free."]

    def fetch(self) -> None:
        if not (self._repo and self._lacking):
            return
        with opened_hub(os.environ) as hub:
            for file in self._lacking:
                try:
                    with FileLock(file.lock, timeout=0):
                        if not file.is_whole:
                            _fetch(hub, self._repo, file)
                except Timeout:
                    raise Refusal(f"Another program is downloading {file.name}. Try again once it is done.") from None


def _cache_of(engine: EngineSpec) -> Path:
    """A variable of the engine's own comes before the Hub's, which share one row of its table."""
    own = [flag.variables for flag in engine.flags.by_variable.values() if flag.role == "cache-folder"]
    given = (os.environ.get(variables[0]) for variables in own if len(variables) == 1)
    return Path(next(filter(None, given), engine.watch.folder or CACHE)).expanduser().absolute()


def _listing(name: str, revision: str | None) -> Repo | None:
    """None where the steps may yet succeed: with weights that they fetched before, or with a token."""
    try:
        with opened_hub(os.environ) as hub:
            repo = hub.revision(name, revision or "main")
    except NoAnswer as fault:
        warn(f"The Hub gave no answer, so only weights that are already here can start: {fault}.")
        return None
    except Closed:
        if os.environ.get("HF_TOKEN"):
            return None
        raise Failure("download", f"The weights are gone: the Hub does not show the repository {name}.") from None
    if repo is None:
        raise Failure("download", f"The weights are gone: {name} has no revision {revision} on the Hub.")
    return repo


def _files_of(option: Option, repo: Repo, is_one_file: bool) -> list[str]:
    """The main weights, with all their shards."""
    if not is_one_file:
        return [name for name in repo.files if re.fullmatch(r"model(-[\d-]+of-\d+)?\.safetensors", name)]
    named = option.weights.file
    by_quantization = rf"(?i)(?!.*mmproj)(.*[-./])?{re.escape(option.quantization or '')}(-\d+-of-\d+)?\.gguf"
    found = [name for name in repo.files if (name == named if named else re.fullmatch(by_quantization, name))]
    if named and not found:
        raise Failure("download", f"The file is gone: {repo.id} no longer holds {named}.")
    wholes = {with_shard(name, "*") for name in found}
    return [name for name in repo.files if len(wholes) == 1 and with_shard(name, "*") in wholes]


def _lacking(repo: Repo, names: Sequence[str], cached: Path, local: Path | None) -> list[_File] | None:
    """None unless the Hub gives each file's size and digest. `hf` copies to a `local` folder what is in the cache."""
    files = []
    for name in names:
        size, sha256, _ = repo.files[name]
        if not (size and sha256 and re.fullmatch("[0-9a-f]{64}", sha256)):
            return None
        path = local / name if local else cached / "blobs" / sha256
        file = _File(name, size, sha256, path, cached.parent / ".locks" / cached.name / f"{sha256}.lock")
        if not (file.is_whole or file._replace(path=cached / "snapshots" / str(repo.commit) / name).is_whole):
            files.append(file)
    return files


def _fetch(hub: Hub, repo: Repo, file: _File) -> None:
    """It goes on after a broken connection, for as long as each attempt brings something."""
    say(f"{'Resuming' if file.held else 'Downloading'} {file.name}.", to_stderr=True)
    file.path.parent.mkdir(parents=True, exist_ok=True)
    with file.partial.open("a+b") as stream, progress_bar() as progress:
        stream.seek(0)
        digest = hashlib.file_digest(stream, "sha256")
        while (start := stream.tell()) < file.size:
            reason = "the Hub sends no more of it"
            try:
                for chunk in hub.stream(repo, file.name, start, file.size - start):
                    stream.write(chunk)
                    digest.update(chunk)
                    progress("MB", stream.tell() // _MB, file.size // _MB)
            except NoAnswer as fault:
                reason = str(fault)
            if stream.tell() == start:
                where = f"at {start / file.size:.0%}"
                raise Refusal(f"The download broke off {where}: {reason}. The same command goes on from there.")
    if digest.hexdigest() != file.sha256:
        file.partial.unlink()
        raise Refusal(f"{file.name} arrived damaged, and was deleted. The same command fetches it again.")
    file.partial.replace(file.path)
