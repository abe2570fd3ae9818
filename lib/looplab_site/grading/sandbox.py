"""Headless Chromium, in which each student gets a Python that can reach nothing but itself."""

import asyncio
import json
import os
import shutil
import threading
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path, PurePosixPath
from typing import Any

from playwright.async_api import Browser, BrowserContext, BrowserType, Page, async_playwright
from playwright.async_api import Error as BrowserError

from looplab_site.bundles import Bundles
from looplab_site.errors import BuildError
from looplab_site.files import content, files_in
from looplab_site.serve import COMPRESSED_TYPES, SiteServer
from looplab_site.site.kernel import kernel_for
from looplab_site.site.packages import packages_for

_HOST = "marker.invalid"
_MARKER = Path(__file__).with_name("marker.py")
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_POLICY = "default-src 'none'; script-src 'self' 'unsafe-eval'; connect-src 'self' data:"
_START_SECONDS = 120
_FLAGS = (
    "--no-proxy-server",
    # Each profile's unseen window would draw an address bar, at about a second of work.
    "--disable-features=HttpsUpgrades,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIReloadButton,SpareRendererForSitePerProcess",
)
# Halves the work of starting Python, and slows long computations.
_NO_OPTIMISER = "--js-flags=--liftoff-only"


class PythonEnded(Exception):
    """The student's Python crashed or hung. The message goes on from "The cell"."""


class Python:
    """One student's Python, in a browser profile and a process of its own."""

    def __init__(self, context: BrowserContext, page: Page) -> None:
        self._context, self._page = context, page

    async def call(self, method: str, limit: float, /, **arguments: object) -> dict[str, Any]:
        """Calls a method of marker.py. The student's code can shape the reply."""
        request = json.dumps([method, arguments])
        try:
            async with asyncio.timeout(limit):
                reply, crash = await self._page.evaluate("request => ask(request)", request)
        except TimeoutError:
            raise PythonEnded(f"was still running after {limit:g} seconds") from None
        except BrowserError:
            raise PythonEnded("was running when the browser's tab crashed") from None
        with suppress(ValueError, RecursionError):
            if not crash and isinstance(value := json.loads(reply) or {}, dict):
                return value
        raise PythonEnded(f"ended Python with `{crash or 'an answer that cannot be read'}`")

    async def close(self) -> None:
        with suppress(BrowserError):
            await self._context.close()


class Sandbox:
    def __init__(self, chromium: BrowserType, port: int, confined: bool, optimised: bool) -> None:
        self._chromium, self._port, self._confined = chromium, port, confined
        self._flags = _FLAGS if optimised else (*_FLAGS, _NO_OPTIMISER)
        self._program = _find_chromium(chromium)
        self._browser: Browser | None = None
        self._launching = asyncio.Lock()

    async def start_python(self) -> Python:
        try:
            return await self._start_python()
        except (BrowserError, PythonEnded):
            # Another student's code may have brought the whole browser down at that moment.
            try:
                return await self._start_python()
            except (BrowserError, PythonEnded) as error:
                raise BuildError(f"Python did not start in {self._program}: {error}") from error

    async def _start_python(self) -> Python:
        browser = await self._running_browser()
        context = await browser.new_context(accept_downloads=False, service_workers="block")
        python = Python(context, page := await context.new_page())
        try:
            await page.goto(f"http://{_HOST}/index.html", timeout=_START_SECONDS * 1000)
            await python.call("open_lesson", _START_SECONDS, checks=[], files=[])
        except BaseException:
            await python.close()
            raise
        return python

    async def _running_browser(self) -> Browser:
        async with self._launching:
            if not self._browser or not self._browser.is_connected():
                self._browser = await self._launch()
            return self._browser

    async def _launch(self) -> Browser:
        # The second rule catches addresses in numbers too, this computer's own among them.
        rules = f"MAP {_HOST} 127.0.0.1:{self._port}, MAP * ~NOTFOUND"
        try:
            return await self._chromium.launch(
                executable_path=self._program,
                chromium_sandbox=self._confined,
                args=[*self._flags, f"--host-resolver-rules={rules}"],
            )
        except BrowserError as error:
            if self._confined and "sandboxing failed" in error.message:
                raise BuildError(
                    f"{self._program} could not start its process sandbox. Set LOOPLAB_CHROMIUM "
                    "to an installed Chrome, or pass --no-sandbox to mark without that layer."
                ) from error
            said = error.message.strip().partition("\n")[0]
            raise BuildError(f"{self._program} did not start: {said}") from error


@asynccontextmanager
async def open_sandbox(
    bundles: Bundles, packages: Sequence[str], confined: bool, optimised: bool
) -> AsyncIterator[Sandbox]:
    """`confined` turns on Chromium's process sandbox, which does not start for root."""
    with _serving(_files(bundles, packages)) as port:
        async with async_playwright() as playwright:
            yield Sandbox(playwright.chromium, port, confined, optimised)


def _find_chromium(chromium: BrowserType) -> str:
    if setting := os.environ.get("LOOPLAB_CHROMIUM"):
        if found := shutil.which(setting):
            return found
        raise BuildError(f"LOOPLAB_CHROMIUM is {setting}, which is not a program.")
    if found := next(filter(None, map(shutil.which, (*_PROGRAMS, chromium.executable_path))), None):
        return found
    raise BuildError(
        "Marking needs Chromium, and none was found. Run `playwright install chromium`, or set "
        "LOOPLAB_CHROMIUM to the path of Chrome or Edge."
    )


def _files(bundles: Bundles, packages: Sequence[str]) -> dict[str, bytes]:
    """All that the browser can fetch. None of it is a lesson, a check or a student's work."""
    kernel = kernel_for(bundles, {}, packages_for(bundles, packages))
    own = {**files_in(bundles.web / "grading"), "marker.py": _MARKER}
    return {
        **{name: content(source) for name, source in {**kernel.files, **own}.items()},
        "index.html": b'<!doctype html><script type="module" src="page.js"></script>',
        "python.js": f"export * from '{kernel.settings['pyodideUrl']}';".encode(),
    }


@contextmanager
def _serving(files: Mapping[str, bytes]) -> Iterator[int]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = self.path.removeprefix("/")
            body = files.get(name, b"")
            kind = COMPRESSED_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
            # Only the page may start a worker, so that one student cannot take every core.
            workers = "'self'" if name == "index.html" else "'none'"
            self.send_response(200 if name in files else 404)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Security-Policy", f"{_POLICY}; worker-src {workers}")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with SiteServer("127.0.0.1", 0, Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
