"""The preview: a site that is rendered on request, follows edits, and is served on this machine."""

import mimetypes
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread
from typing import Any
from urllib.parse import unquote

from watchfiles import Change, watch

from registry_site.catalog.addresses import recipe_page
from registry_site.catalog.build import Outcome, build_catalog
from registry_site.parallel import available_cores
from registry_site.records.discovery import FOLDERS, UPSTREAM_FILE
from registry_site.records.problem import Problem, Refusal
from registry_site.resources import bundled
from registry_site.site.build import site_files
from registry_site.site.rendering import Site, template_named

USUAL_PORT = 8000
_CONTENT_STARTS = b'<main id="main">'
_TYPES = {".js": "text/javascript", ".csv": "text/csv", ".json": "application/json"}


class Preview:
    def __init__(self, root: Path) -> None:
        self.root, self.version = root, 0
        self._lock = Lock()
        # Workers are forked, which is safe only before the server's threads start.
        self._reload(available_cores())

    def _reload(self, workers: int = 1) -> None:
        outcome = build_catalog(self.root, workers)
        with self._lock:
            self.outcome, self._files = outcome, site_files(outcome.catalog, base_url="/")
            self.version += 1

    def follow_edits(self) -> Iterator[Outcome]:
        """Yields the outcome once the watch has begun, and again after each edit."""
        for _ in edits(self.root, lambda: self.outcome.catalog.own_files.paths):
            self._reload()
            yield self.outcome

    def file(self, name: str) -> bytes | None:
        with self._lock:
            if name not in self._files:
                return None
            content, warnings = self._files[name](), self.outcome.warnings
        return _with_warnings(content, name, warnings) if warnings and name.endswith(".html") else content

    def problems_page(self, address: str) -> bytes | None:
        outcome = self.outcome
        if not outcome.errors:
            return None
        return Site(outcome.catalog, None).page(
            "problems.html", address, root="/", assets="/", errors=outcome.errors, warnings=outcome.warnings
        )


def _with_warnings(page: bytes, name: str, warnings: list[Problem]) -> bytes:
    """Those of the page's own record stand open at its top, and the others are folded."""
    here = [warning for warning in warnings if name.startswith(_page_of(warning.file))]
    elsewhere = [warning for warning in warnings if not name.startswith(_page_of(warning.file))]
    notice = template_named("parts/warnings.html").render(here=here, elsewhere=elsewhere)
    return page.replace(_CONTENT_STARTS, _CONTENT_STARTS + notice.encode(), 1)


def _page_of(file: str) -> str:
    folder, _, rest = file.partition("/")
    return recipe_page(rest.partition("/")[0]) if folder == "measurements" else f"{file.rpartition('.')[0]}/"


def edits(root: Path, other_files: Callable[[], Collection[Path]]) -> Iterator[None]:
    """Yields whenever a watch begins, to catch what was edited before it, and after each edit of a record or of one
    of the `other_files`."""
    while True:
        # A watch fails on a file name that is not UTF-8, and cannot begin while the folder is away.
        with suppress(RuntimeError, OSError):
            yield from _edits_until_replaced(root, other_files)
        time.sleep(0.3)


def _edits_until_replaced(root: Path, other_files: Callable[[], Collection[Path]]) -> Iterator[None]:
    def matters(change: Change, path: str) -> bool:
        if any(file.is_relative_to(path) for file in other_files()):
            return True
        # A record may be a link to a YAML file elsewhere in the registry.
        top = Path(path).relative_to(root).parts[:1]
        return not top or top[0] in (*FOLDERS, UPSTREAM_FILE) or path.endswith((".yaml", ".yml"))

    inode = root.stat().st_ino
    rounds = watch(
        root,
        watch_filter=matters,
        debounce=200,
        step=30,
        rust_timeout=300,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for count, changes in enumerate(rounds):
        if (Change.deleted, str(root)) in changes or root.stat().st_ino != inode:
            return
        if changes or not count:
            yield


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, preview: Preview, *args: Any) -> None:
        self.preview = preview
        with suppress(ConnectionError):
            super().__init__(*args)

    def do_GET(self) -> None:
        path, question, query = self.path.partition("?")
        name, version = unquote(path).removeprefix("/"), self.preview.version
        name += "index.html" if not name or name.endswith("/") else ""
        # A page elsewhere can point its own host name at 127.0.0.1, and would then be let read the answers.
        if self.headers.get("Host", "localhost").partition(":")[0] not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, "The preview answers only as 127.0.0.1 or localhost")
        elif name == "_preview/version":
            self._send(HTTPStatus.OK, "version.txt", str(version).encode())
        elif name == "_preview/reload.js":
            self._send(HTTPStatus.OK, name, (bundled("templates") / "reload.js").read_bytes())
        elif name.endswith(".html") and (problems := self.preview.problems_page(name)):
            self._send(HTTPStatus.OK, name, problems, version)
        elif (content := self.preview.file(name)) is not None:
            self._send(HTTPStatus.OK, name, content, version)
        elif self.preview.file(f"{name}/index.html") is not None:
            self._send(HTTPStatus.FOUND, name, b"", location=f"/{name}/{question}{query}")
        else:
            self._send(HTTPStatus.NOT_FOUND, "404.html", self.preview.file("404.html") or b"", version)

    do_HEAD = do_GET

    def _send(
        self, status: HTTPStatus, name: str, content: bytes, version: int = 0, location: str | None = None
    ) -> None:
        if name.endswith(".html"):
            script = f'<script type="module" src="/_preview/reload.js?{version}"></script></body>'
            content = content.replace(b"</body>", script.encode())
        media_type = _TYPES.get(name[name.rfind(".") :]) or mimetypes.guess_type(name)[0] or "text/plain"
        self.send_response(status)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serving(preview: Preview, port: int | None) -> Iterator[str]:
    """The usual port is also vLLM's, so where none is asked for, any other will do."""
    for tried in (USUAL_PORT, 0) if port is None else (port,):
        try:
            server = ThreadingHTTPServer(("127.0.0.1", tried), partial(_Handler, preview))
            break
        except OSError as error:
            reason = error.strerror
    else:
        raise Refusal(f"Cannot listen on port {tried}: {reason}. Choose another with --port.")
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
