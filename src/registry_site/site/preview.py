"""The site as the records stand now. Pages are rendered when they are asked for, so an edit shows at once."""

from collections.abc import Iterator
from pathlib import Path
from threading import Event, Lock

from watchfiles import watch

from registry_site.catalog.build import Memo, Outcome, build_catalog
from registry_site.load.discovery import FOLDERS, SETTINGS_FILES, UPSTREAM_FILE
from registry_site.parallel import available_cores
from registry_site.site.rendering import Site
from registry_site.site.route import finished
from registry_site.site.routes import site_files

_WATCHED = (*FOLDERS, *SETTINGS_FILES, UPSTREAM_FILE)


class Preview:
    def __init__(self, root: Path) -> None:
        self.root, self.version = root, 0
        self._memo, self._lock = Memo(), Lock()
        # Workers are forked, which is safe only before the server's threads start.
        self._reload(available_cores())

    def _reload(self, workers: int = 1) -> None:
        outcome = build_catalog(self.root, workers, memo=self._memo)
        with self._lock:
            self.outcome, self._files = outcome, site_files(outcome.catalog)
            self.version += 1

    def follow_edits(self, stop: Event | None = None) -> Iterator[Outcome]:
        """Yields the outcome once the watch has begun, and again after each edit."""
        changes = watch(
            self.root,
            watch_filter=lambda _, path: Path(path).relative_to(self.root).parts[:1] in [(name,) for name in _WATCHED],
            debounce=200,
            step=30,
            rust_timeout=300,
            yield_on_timeout=True,
            stop_event=stop,
            ignore_permission_denied=True,
        )
        for count, changed in enumerate(changes):
            # The first round catches what was edited before the watch began.
            if changed or not count:
                self._reload()
                yield self.outcome

    def file(self, name: str) -> bytes | None:
        with self._lock:
            return finished(self._files[name]) if name in self._files else None

    def problems_page(self, address: str) -> bytes | None:
        if not self.outcome.errors:
            return None
        return Site(self.outcome.catalog, None).page(
            "problems.html", address, root="/", problems=self.outcome.errors[:200]
        )
