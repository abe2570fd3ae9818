"""The site on a plain static server, and the practice model on a port of its own."""

import functools
import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from urllib.parse import urljoin

from looplab_site.serve import SiteServer
from practice_model.api.server import make_server

SUB_PATH = "/school/course/"


@contextmanager
def running(server):
    """Serves in a thread for the length of the block."""
    thread = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True)
    thread.start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
        thread.join()


@dataclass
class Site:
    folder: Path
    root: str
    """The site's address, ending in a slash."""
    missing: list[str] = field(default_factory=list)
    """Every path that was answered with 404."""

    def url(self, relative=""):
        return urljoin(self.root, relative)

    @property
    def course(self):
        return json.loads((self.folder / "course.json").read_bytes())

    def lesson(self, lesson_id):
        published = self.course["lessons"] + self.course["projects"]
        return next(lesson for lesson in published if lesson["id"] == lesson_id)


class PlainHandler(SimpleHTTPRequestHandler):
    """Python's own static server, with no special headers, answering only under a sub-path."""

    def __init__(self, *arguments, site, sub_path, overlay):
        self.site, self.sub_path, self.overlay = site, sub_path, overlay
        super().__init__(*arguments, directory=str(site.folder))

    def translate_path(self, path):
        if not path.startswith(self.sub_path):
            return str(self.site.folder / "outside the sub-path")
        found = Path(super().translate_path(path.replace(self.sub_path, "/", 1)))
        if self.overlay and (other := self.overlay / found.relative_to(self.site.folder)).is_file():
            return str(other)
        return str(found) + "/" * path.partition("?")[0].endswith("/")

    def send_error(self, code, *details):
        if code == 404:
            self.site.missing.append(self.path)
        super().send_error(code, *details)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve_site(folder, sub_path=SUB_PATH, overlay=None, handler=PlainHandler):
    """Serves a built site. A file in the folder `overlay` takes the place of the site's own."""
    site = Site(Path(folder).resolve(), "")
    answer = functools.partial(handler, site=site, sub_path=sub_path, overlay=overlay)
    with running(SiteServer("127.0.0.1", 0, answer)) as server:
        site.root = urljoin(server.url, sub_path)
        yield site


class WithoutStackSwitching(PlainHandler):
    """Takes JSPI away in every script, so in Python's worker too, as in Safari 26."""

    def do_GET(self):
        file = Path(self.translate_path(self.path))
        if file.suffix != ".js" or not file.is_file():
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/javascript")
        self.send_header("Cache-Control", "max-age=3600")
        self.end_headers()
        self.wfile.write(b"delete WebAssembly.Suspending; delete WebAssembly.promising;\n")
        self.wfile.write(file.read_bytes())


@contextmanager
def serve_without_worker_or_jspi(folder):
    """Under a name on plain http, where a browser allows no service worker."""
    with serve_site(folder, handler=WithoutStackSwitching) as site:
        yield replace(site, root=site.root.replace("127.0.0.1", "school.test"))


@dataclass
class Received:
    method: str
    path: str
    body: bytes
    status: int
    reply: str

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class MockEndpoint:
    """The practice model over real HTTP, on another origin than the site, so CORS applies."""

    base_url: str = ""
    requests: list[Received] = field(default_factory=list)


@contextmanager
def serve_mock_endpoint():
    endpoint = MockEndpoint()

    def record(method, path, body, reply):
        text = b"".join(reply.chunks).decode()
        endpoint.requests.append(Received(method, path, body, reply.status, text))

    with running(make_server("127.0.0.1", 0, record)) as server:
        endpoint.base_url = f"http://127.0.0.1:{server.server_port}/v1"
        yield endpoint
