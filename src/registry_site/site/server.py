"""The preview's web server. It answers on loopback, from the preview's own list of files, never from a path on disk."""

import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any
from urllib.parse import unquote

from registry_site.records.problem import Refusal
from registry_site.resources import bundled
from registry_site.site.preview import Preview

_TYPES = {".js": "text/javascript", ".csv": "text/csv", ".json": "application/json"}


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
def serving(preview: Preview, port: int) -> Iterator[str]:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, preview))
    except OSError as error:
        raise Refusal(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.") from None
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
