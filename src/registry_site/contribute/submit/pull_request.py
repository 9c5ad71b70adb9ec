"""Where a contribution goes, and a clone of its own, so that nobody's checkout is touched and nothing else is sent."""

import json
import re
import secrets
import shlex
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from registry_site.catalog.addresses import Repository
from registry_site.git import answer_of, output_of, web_page, without_password
from registry_site.records.discovery import is_registry
from registry_site.records.problem import Refusal
from registry_site.records.registry import Registry

_SECONDS_BETWEEN_PUSHES = (1, 2, 4, 8, 15)


class Destination(NamedTuple):
    repository: Repository
    fork: str | None = None
    """The contributor's own copy, where a checkout shows one."""

    @property
    def label(self) -> str:
        return without_password(self.repository.url)


def named(address: str) -> Destination:
    """Any address that git can clone, or any of the repository's pages."""
    if re.match("https?://", address):
        return Destination(Repository.at(address))
    if re.match("(www.)?github.com/", address):
        return named(f"https://{address}")
    return Destination(Repository(str(Path(address).resolve()) if Path(address).exists() else address))


def of_checkout(registry: Registry) -> Destination | None:
    """The remote `upstream`, the registry's `repository`, what `origin` is a fork of, `origin`, or else itself."""
    root, stated = registry.root, registry.settings.repository
    upstream, origin = (answer_of(root, "git", "remote", "get-url", name) for name in ("upstream", "origin"))
    if stated and not upstream:
        repository = Repository.at(stated)
    elif url := upstream or _parent(root, origin) or origin or answer_of(root, "git", "rev-parse", "--show-toplevel"):
        repository = Repository(str(root / url) if url.startswith(".") else url)
    else:
        return None
    folder = repository.folder or answer_of(root, "git", "rev-parse", "--show-prefix").rstrip("/")
    is_fork = web_page(origin) not in (None, web_page(repository.url))
    return Destination(repository._replace(folder=folder), origin if is_fork else None)


def _parent(root: Path, origin: str) -> str | None:
    if not (page := web_page(origin)):
        return None
    with suppress(ValueError, LookupError, TypeError):
        parent = json.loads(answer_of(root, "gh", "repo", "view", page, "--json", "parent"))["parent"]
        return f"{page.rsplit('/', 2)[0]}/{parent['owner']['login']}/{parent['name']}"
    return None


class Proposal(NamedTuple):
    branch: str
    title: str
    body: str
    files: list[str]

    @classmethod
    def of(cls, id: str, title: str, body: str, files: list[str]) -> Self:
        return cls(f"{id.replace('.', '-')}-{secrets.token_hex(2)}", title, body, files)


@dataclass
class Clone:
    destination: Destination
    root: Path
    """The registry's folder in it."""
    is_committed: bool = False
    pushed_to: str | None = None

    @classmethod
    def make(cls, destination: Destination, folder: Path) -> Self:
        url, branch, inside, _ = destination.repository
        options = ["--branch", branch] if branch else []
        if shutil.which("gh") and url.startswith("https://"):
            options += ["--config", "credential.helper=!gh auth git-credential"]
        # With all its history, as a fork that is behind refuses a push from a shallow clone.
        output_of(folder, "git", "clone", "--quiet", "--single-branch", *options, "--", url, ".")
        if not ((root := (folder / inside).resolve()).is_relative_to(folder.resolve()) and is_registry(root)):
            advice = "If it lies in a folder, give --to that folder's page, as in …/tree/main/registry."
            raise Refusal(f"{destination.label} holds no registry at {inside or 'its top'}. {advice}")
        return cls(destination, root)

    def sign_as(self, author: str, checkout: Path) -> str:
        """Returns whom the commit will name. Left alone, git would make an address from this machine's name."""
        for key, otherwise in (("user.name", author), ("user.email", "anonymous@invalid")):
            self._git("config", key, answer_of(checkout, "git", "config", key) or otherwise)
        return self._git("var", "GIT_AUTHOR_IDENT").rsplit(" ", 2)[0]

    def send(self, proposal: Proposal) -> str | None:
        """Returns the pull request's address, or None where there is no gh to open it."""
        base = self._git("branch", "--show-current")
        for step in self._commit_steps(proposal):
            output_of(self.root, *step)
        self.is_committed = True
        self.pushed_to = self._push(proposal.branch, base)
        if not shutil.which("gh"):
            return None
        page = web_page(self.destination.repository.url)
        where = [*(["--repo", page] if page else []), "--base", base, "--head", self._head(proposal)]
        return output_of(self.root, "gh", "pr", "create", *where, "--title", proposal.title, "--body", proposal.body)

    def what_is_left(self, proposal: Proposal) -> list[str]:
        """How to send it by hand, from wherever `send` stopped."""
        page = web_page(self.destination.repository.url)
        if self.pushed_to:
            compare = f"\n  {page}/compare/{self._head(proposal)}?expand=1" if page else ""
            where = without_password(self.pushed_to)
            return [f"The branch {proposal.branch} is now in {where}. Open a pull request from it to finish.{compare}"]
        own = without_password(self.destination.fork or ("YOUR-FORK" if page else self.destination.repository.url))
        steps = [["cd", str(self.root)], *([] if self.is_committed else self._commit_steps(proposal))]
        lines = [f"  {shlex.join(step)}" for step in (*steps, ["git", "push", own, proposal.branch])]
        forking = f"fork {page}, put your fork's address for YOUR-FORK, and " if own == "YOUR-FORK" else ""
        return [f"To send it by hand, {forking}run:", *lines, "Then open a pull request from that branch."]

    def _commit_steps(self, proposal: Proposal) -> list[list[str]]:
        return [
            ["git", "checkout", "--quiet", "-B", proposal.branch],
            ["git", "add", *proposal.files],
            ["git", "commit", "--quiet", "--message", proposal.title],
        ]

    def _push(self, branch: str, base: str) -> str:
        """To the repository itself, or else to a fork, which gh makes if there is none."""
        url = self.destination.fork or self.destination.repository.url
        try:
            self._git("push", "--", url, branch)
        except Refusal:
            if not shutil.which("gh"):
                raise
            output_of(self.root, "gh", "repo", "fork", "--remote", "--remote-name", "fork")
            self._push_to_fork(url := self._git("remote", "get-url", "fork"), branch, base)
        return url

    def _push_to_fork(self, url: str, branch: str, base: str) -> None:
        """A new fork is not ready at once. An old one that lacks a workflow's change is refused until it is synced."""
        for seconds in _SECONDS_BETWEEN_PUSHES:
            with suppress(Refusal):
                self._git("push", "--", url, branch)
                return
            time.sleep(seconds)
            answer_of(self.root, "gh", "repo", "sync", web_page(url) or url, "--branch", base)
        self._git("push", "--", url, branch)

    def _head(self, proposal: Proposal) -> str:
        page = self.pushed_to != self.destination.repository.url and web_page(self.pushed_to or "")
        return f"{page.split('/')[3]}:{proposal.branch}" if page else proposal.branch

    def _git(self, *arguments: str) -> str:
        return output_of(self.root, "git", *arguments)
