"""A scratch registry, built and served on loopback under a sub-path."""

import json
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Published:
    def __init__(self, scratch):
        self.scratch, self.url = scratch, None
        self.answers = {}
        """By path: (status, headers, body), sent in place of the file."""

    def edit(self, name, change):
        document = self.scratch.api(name)
        change(document)
        (self.scratch.site / "api/v1" / name).write_text(json.dumps(document))


@contextmanager
def published(scratch):
    site = Published(scratch.build())

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=scratch.folder)

        def do_GET(self):
            if self.path not in site.answers:
                return super().do_GET()
            status, headers, body = site.answers[self.path]
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}/site/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
