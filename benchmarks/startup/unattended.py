"""A visit that drives itself, as Chromium prerenders nothing while Playwright is attached."""

import functools
import json
import os
import queue
import subprocess
import tempfile
import time
from http import HTTPStatus
from pathlib import Path

from benchmarks.startup.network import Link, MeteredHandler
from benchmarks.startup.visits import MODEL_ANSWER, READING_SECONDS, Sample
from looplab_site.serve import SiteServer
from tests.browser.harness import running
from tests.browser.harness.chromium import ARGUMENTS, TIMEOUT_MS

PROBES = Path(__file__).with_name("probe.js").read_text("utf-8")
SCRIPT = f"""<script type="module">{PROBES}
readThenRun({READING_SECONDS}, {json.dumps(MODEL_ANSWER)});</script>"""
FLAGS = [
    *("--headless", "--window-size=1280,900", "--no-first-run", "--remote-debugging-port=0"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    # Headless, it would report no mouse.
    "--blink-settings=primaryPointerType=4,availablePointerTypes=4",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]


class ProbingHandler(MeteredHandler):
    """Adds the probe to each page, and takes its report."""

    def __init__(self, *arguments, reports: queue.Queue, **options) -> None:
        self.reports = reports
        super().__init__(*arguments, **options)

    def _file(self, path: Path, url_path: str) -> bytes:
        if path.suffix != ".html":
            return super()._file(path, url_path)
        headers = {"Content-Type": "text/html", "Cache-Control": self.cache_control(url_path)}
        return self._head(HTTPStatus.OK, headers, path.read_bytes() + SCRIPT.encode())

    def do_POST(self) -> None:
        self.reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self._head(HTTPStatus.OK, {})


def read_then_follow_link(chromium: str, folder: Path, page: str, link: Link) -> Sample:
    reports: queue.Queue[dict[str, float]] = queue.Queue()
    handler = functools.partial(ProbingHandler, reports=reports, link=link, directory=str(folder))
    with (
        running(SiteServer("127.0.0.1", 0, handler)) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(
            [chromium, *FLAGS, *ARGUMENTS, f"--user-data-dir={profile}", server.url + page],
            stderr=subprocess.DEVNULL,
        ) as browser,
    ):
        try:
            marks = reports.get(timeout=TIMEOUT_MS / 1000)
        finally:
            ended = time.time()
            browser.terminate()
    if not marks.pop("activationStart"):
        raise RuntimeError("Chromium did not prerender the notebook.")
    stages = {name: ms / 1000 for name, ms in marks.items()}
    seconds = stages.pop("done")
    return Sample(seconds, link.bytes_between(ended - seconds, ended), stages)
