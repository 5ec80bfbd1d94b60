"""A plain static host on loopback, as a school's would be."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/course/mdp/"
POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data:"
)


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(self.server.prefix)
        return super().translate_path("/" + path.removeprefix(self.server.prefix) if inside else "/no/such/file")

    def do_GET(self):
        del self.headers["If-Modified-Since"]  # It counts whole seconds, and a test can build twice in one.
        if not self.server.intercept(self):
            super().do_GET()

    def end_headers(self):
        if self.server.policy:
            self.send_header("Content-Security-Policy", self.server.policy)
        if not self.server.cached:
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder, prefix=PREFIX, policy=None, intercept=lambda request: False, cached=True):
    """Yield the site's address. `intercept(request)` may delay a request, or answer it and return True."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        server.prefix, server.policy, server.intercept, server.cached = prefix, policy, intercept, cached
        server.handle_error = lambda *_: None  # a browser that has gone away
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{prefix}"
        finally:
            server.shutdown()
