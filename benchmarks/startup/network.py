"""A server that acts as GitHub Pages does, over a link of a chosen speed, and counts its bytes."""

import functools
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from looplab_site.files import files_in
from looplab_site.serve import COMPRESSED_TYPES, SiteHandler, SiteServer
from tests.browser.harness import running

CHUNK = 16_384


class Link:
    """One link that all connections share, the workers' included."""

    def __init__(self) -> None:
        self.bits_per_second: float | None = None
        self.sent: list[tuple[float, str, int]] = []
        """When each piece went, of which file, and its size."""
        self._free_at = 0.0
        self._lock = threading.Lock()

    def carry(self, path: str, size: int) -> None:
        if self.bits_per_second:
            with self._lock:
                start = max(self._free_at, time.monotonic())
                arrives = self._free_at = start + size * 8 / self.bits_per_second
            # Waking a little early keeps the link busy although `sleep` overshoots.
            time.sleep(max(0, arrives - time.monotonic() - 0.005))
        self.sent.append((time.time(), path, size))

    def bytes_between(self, start: float, end: float) -> int:
        return sum(size for when, _, size in self.sent if start <= when <= end)

    def quiet_for(self) -> float:
        return time.time() - self.sent[-1][0]


class MeteredHandler(SiteHandler):
    def __init__(self, *arguments, link: Link, directory: str) -> None:
        self.link = link
        super().__init__(*arguments, directory=directory)

    def cache_control(self, url_path: str) -> str:
        return "max-age=600"

    def send_body(self, body: bytes) -> None:
        step = CHUNK if self.link.bits_per_second else max(len(body), 1)
        for start in range(0, len(body), step):
            piece = body[start : start + step]
            self.link.carry(self.path, len(piece))
            self.wfile.write(piece)


@contextmanager
def serving(folder: Path, link: Link) -> Iterator[str]:
    handler = functools.partial(MeteredHandler, link=link, directory=str(folder))
    with running(SiteServer("127.0.0.1", 0, handler)) as server:
        _compress_ahead(folder, server.url)
        yield server.url


def _compress_ahead(folder: Path, root: str) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for name, path in files_in(folder).items():
        if name[0] != "." and path.suffix in COMPRESSED_TYPES and path.stat().st_size > 20_000:
            headers = {"Accept-Encoding": "gzip"}
            opener.open(urllib.request.Request(root + name, headers=headers, method="HEAD")).close()
