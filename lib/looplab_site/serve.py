"""A static file server for one person or a classroom."""

import errno
import functools
import gzip
import ipaddress
import mimetypes
import os
import re
import socket
import socketserver
import sys
import threading
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from looplab_site.errors import BuildError

DEFAULT_PORT = 8000

# Spelled out, because on Windows Python takes its types from the registry, which is often wrong.
COMPRESSED_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".ipynb": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
}
# The build names these after their content or their version.
NEVER_CHANGES = re.compile(r"/app/runtime/|/app/(build|extensions)/.*\.[0-9a-f]{7,}\.js$")


# lru_cache alone would let every thread that misses compress the same file.
_compressing: dict[Path, threading.Lock] = {}


@functools.lru_cache(maxsize=512)
def _gzipped(path: Path, _version: str) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)


class SiteHandler(SimpleHTTPRequestHandler):
    """Serves files with the right types, compression and caching. It lists no folder."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self.send_body(self._answer())

    def do_HEAD(self) -> None:
        self._answer()

    def send_body(self, body: bytes) -> None:
        self.wfile.write(body)

    def cache_control(self, url_path: str) -> str:
        return "max-age=31536000, immutable" if NEVER_CHANGES.search(url_path) else "no-cache"

    def log_message(self, format: str, *args: Any) -> None:
        """A class makes thousands of requests, and none is worth a line."""

    def _answer(self) -> bytes:
        url = urlsplit(self.path)
        path = Path(self.translate_path(self.path))
        if os.path.isdir(path):
            if not url.path.endswith("/"):
                address = url._replace(scheme="", netloc="", path=f"{url.path}/").geturl()
                return self._head(HTTPStatus.MOVED_PERMANENTLY, {"Location": address})
            path /= "index.html"
        # A site's folder may also be a git checkout.
        hidden = any(part.startswith(".") for part in path.relative_to(self.directory).parts)
        if hidden or not os.path.isfile(path):
            headers = {"Content-Type": COMPRESSED_TYPES[".txt"]}
            return self._head(HTTPStatus.NOT_FOUND, headers, b"There is no such page here.\n")
        return self._file(path, url.path)

    def _file(self, path: Path, url_path: str) -> bytes:
        stat = path.stat()
        version = f'W/"{stat.st_mtime_ns:x}-{stat.st_size:x}"'
        headers = {
            "ETag": version,
            "Cache-Control": self.cache_control(url_path),
            "Vary": "Accept-Encoding",
        }
        if self.headers.get("If-None-Match") == version:
            return self._head(HTTPStatus.NOT_MODIFIED, headers)
        kind = COMPRESSED_TYPES.get(path.suffix) or mimetypes.guess_type(path)[0]
        headers["Content-Type"] = kind or "application/octet-stream"
        if path.suffix in COMPRESSED_TYPES and "gzip" in self.headers.get("Accept-Encoding", ""):
            headers["Content-Encoding"] = "gzip"
            with _compressing.setdefault(path, threading.Lock()):
                body = _gzipped(path, version)
            return self._head(HTTPStatus.OK, headers, body)
        return self._head(HTTPStatus.OK, headers, path.read_bytes())

    def _head(self, status: HTTPStatus, headers: dict[str, str], body: bytes = b"") -> bytes:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        if status != HTTPStatus.NOT_MODIFIED:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body


class SiteServer(ThreadingHTTPServer):
    # A whole class opens the site in the same second.
    request_queue_size = 256
    # On Windows this option would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, host: str, port: int, handler: Any) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), handler)

    def server_bind(self) -> None:
        # HTTPServer would look up its own name, which is slow on a network with no DNS.
        socketserver.TCPServer.server_bind(self)
        self.server_port = self.server_address[1]

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Browsers hang up whenever someone leaves a page.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    @property
    def host(self) -> str:
        return str(self.socket.getsockname()[0])

    @property
    def url(self) -> str:
        """The address to open. Listening everywhere, it holds this computer's name."""
        address = ipaddress.ip_address(self.host)
        host = f"[{address}]" if address.version == 6 else str(address)
        if address.is_unspecified:
            host = socket.gethostname()
        return f"http://{host}:{self.server_port}/"


def make_server(folder: Path, host: str, port: int) -> SiteServer:
    handler = functools.partial(SiteHandler, directory=str(folder.resolve()))
    try:
        return SiteServer(host, port, handler)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BuildError(
                f"Port {port} is in use. Stop what is using it, or choose another with --port. "
                "Browsers keep a learner's work for each port, so keep to one for a class."
            ) from error
        raise BuildError(
            f"Could not listen on {host}, port {port}: {error.strerror}. --host takes an address "
            "of this computer, or 0.0.0.0 for all of them, and --port a number above 1023."
        ) from error
