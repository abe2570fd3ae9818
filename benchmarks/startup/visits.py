"""One person's visit: a new browser with an empty profile, and what each page costs them."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Page, Playwright

from benchmarks.startup.network import Link
from tests.browser.harness.chromium import ARGUMENTS, TIMEOUT_MS, chromium_path

READING_SECONDS = 20
RESTING_SECONDS = 30
FIRST_PRINT = {"data": "42", "element": ".jp-OutputArea-output"}
# A saved trace holds the provider's response, whose message has this role.
MODEL_ANSWER = {"data": "assistant", "element": "looplab-trace"}
WITH_DEADLINE = """([probe, argument, limit]) => Promise.race([
  window.probes[probe](argument),
  new Promise((_, reject) => setTimeout(() => reject(new Error('Timed out.')), limit)),
])"""


@dataclass(frozen=True)
class Sample:
    seconds: float
    bytes: int
    stages: dict[str, float]
    """Seconds until the notebook was `shown` and until `python` answered."""


@dataclass
class Visit:
    page: Page
    link: Link
    profile: str

    def open(self, url: str, probe: str, argument: object = None) -> Sample:
        started = time.time()
        self.page.goto(url, wait_until="commit")
        return self._sample(started, self.probe(probe, argument))

    def go_on(self, argument: object) -> Sample:
        """Presses Next once the browser has come to rest, as it has after reading a lesson."""
        self.page.wait_for_timeout(1000)
        _wait_until_idle(self.page)
        return self._sample(time.time(), self.probe("next", argument))

    def _sample(self, started: float, marks: dict[str, float]) -> Sample:
        stages = {name: ms / 1000 for name, ms in marks.items()}
        return Sample(stages.pop("done"), self.link.bytes_between(started, time.time()), stages)

    def probe(self, name: str, argument: object = None) -> dict[str, float]:
        return self.page.evaluate(WITH_DEADLINE, [name, argument, 3 * TIMEOUT_MS])

    def read(self) -> None:
        """Stays for 20 s, or only until the page has nothing left to do."""
        started = time.monotonic()
        self.page.wait_for_timeout(1500)
        while time.monotonic() - started < READING_SECONDS:
            if self.link.quiet_for() > 1 and not self.page.workers:
                break
            self.page.wait_for_timeout(100)

    def memory(self) -> int:
        """Bytes that the tab's process, workers included, shares with no other, after a GC."""
        # V8 widens its space for new objects while busy, and narrows it at rest.
        self.page.wait_for_timeout(RESTING_SECONDS * 1000)
        session = self.page.context.new_cdp_session(self.page)
        for _ in range(2):
            for target in (self.page, *self.page.workers):
                target.evaluate("gc()")
            session.send("Memory.simulatePressureNotification", {"level": "critical"})
            self.page.wait_for_timeout(1000)
        return max(
            process.memory_full_info().uss
            for process in psutil.Process().children(recursive=True)
            if "--type=renderer" in (command := " ".join(process.cmdline()))
            and self.profile in command
        )


def _wait_until_idle(page: Page) -> None:
    """The browser's own start-up is no part of the measurement."""
    before = 0.0
    for _ in range(20):
        page.wait_for_timeout(250)
        used = 0.0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                used += sum(process.cpu_times()[:2])
        if used - before < 0.03:
            return
        before = used


@contextmanager
def visit(playwright: Playwright, link: Link) -> Iterator[Visit]:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        playwright.chromium.launch_persistent_context(
            profile,
            executable_path=chromium_path(playwright),
            args=[*ARGUMENTS, "--js-flags=--expose-gc"],
            viewport={"width": 1280, "height": 900},
        ) as context,
    ):
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(path=Path(__file__).with_name("probe.js"))
        page = context.pages[0]
        page.on("dialog", lambda dialog: dialog.accept())
        _wait_until_idle(page)
        yield Visit(page, link, profile)
