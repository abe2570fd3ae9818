"""Builds the three sites, measures them in turn, and prints their times, sizes and memory."""

import argparse
import os
import platform
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

from benchmarks.startup import report
from benchmarks.startup.baselines import BARE_PAGE, STOCK_PAGE, build_baselines
from benchmarks.startup.network import Link, serving
from benchmarks.startup.unattended import read_then_follow_link
from benchmarks.startup.visits import FIRST_PRINT, MODEL_ANSWER, Sample, Visit, visit
from looplab_site.course import bundled_lessons_folder, load_course
from looplab_site.site import build_site
from tests.browser.harness import Site, launch_chromium
from tests.browser.harness.chromium import SMALL_DEVICE, chromium_path

LINKS = {"loopback": None, "20 Mbit/s": 20e6}
FIRST = "01-one-call"
REPEATS, LESSONS_IN_A_ROW = 200, 10


@dataclass
class Bench:
    playwright: Playwright
    link: Link
    baselines: str
    site: Site

    def visit(self) -> AbstractContextManager[Visit]:
        return visit(self.playwright, self.link)

    def open_stock(self, person: Visit) -> Sample:
        return person.open(self.baselines + STOCK_PAGE, "notebook", FIRST_PRINT)

    def open_lesson(self, person: Visit) -> Sample:
        url = self.site.url(self.site.lesson(FIRST)["notebook"])
        return person.open(url, "notebook", MODEL_ANSWER)

    def one_round(self, from_home: bool) -> Iterator[tuple[str, Sample]]:
        reading_page = self.site.url(self.site.lesson(FIRST)["page"])
        with self.visit() as person:
            yield "bare", person.open(self.baselines + BARE_PAGE, "bare")
        with self.visit() as person:
            yield "stock", self.open_stock(person)
        with self.visit() as person:
            yield "cold", self.open_lesson(person)
            yield "next", person.go_on(MODEL_ANSWER)
        with self.visit() as person:
            yield "reading", person.open(reading_page, "readable")
        with self.visit() as person:
            person.open(self.site.root if from_home else reading_page, "readable")
            person.read()
            yield "after reading", self.open_lesson(person)
        chromium, page = chromium_path(self.playwright), self.site.lesson(FIRST)["page"]
        yield "prerendered", read_then_follow_link(chromium, self.site.folder, page, self.link)

    def memory(self) -> dict[str, int]:
        with self.visit() as person:
            self.open_stock(person)
            measured = {"Stock JupyterLite": person.memory()}
        with self.visit() as person:
            person.page.add_init_script(SMALL_DEVICE)
            self.open_lesson(person)
            measured["One lesson, with no spare Python"] = person.memory()
        with self.visit() as person:
            self.open_lesson(person)
            measured[report.ONE_LESSON] = person.memory()
            person.probe("repeat", REPEATS)
            measured[f"After running that cell {REPEATS} times"] = person.memory()
        with self.visit() as person:
            self.open_lesson(person)
            for _ in range(LESSONS_IN_A_ROW - 1):
                # Some lessons open on a failure, or on the learner as the model.
                person.go_on({**MODEL_ANSWER, "mayFail": True})
            measured[f"After {LESSONS_IN_A_ROW} lessons in a row"] = person.memory()
        return measured

    def heaviest_reading_page(self) -> int:
        """With an empty cache and Save-Data, scrolled to the end so that every run is drawn."""
        sizes = []
        with launch_chromium(self.playwright) as browser:
            pages = [lesson["page"] for lesson in self.site.course["lessons"]]
            for name in sorted(pages, key=lambda n: (self.site.folder / n).stat().st_size)[-3:]:
                with browser.new_context() as context:
                    context.add_init_script(
                        "Object.defineProperty(navigator, 'connection', {value: {saveData: true}})"
                    )
                    page, started = context.new_page(), time.time()
                    page.goto(self.site.url(name))
                    page.locator("looplab-trace").last.scroll_into_view_if_needed()
                    page.wait_for_load_state("networkidle")
                    page.wait_for_timeout(300)
                    sizes.append(self.link.bytes_between(started, time.time()))
        return max(sizes)


def measure(bench: Bench, runs: int) -> list[str]:
    results: dict[tuple[str, str], list[Sample]] = defaultdict(list)
    # Every round visits every site, so that a change in the machine's load falls on all alike.
    for run in range(1, runs + 1):
        for name, bench.link.bits_per_second in LINKS.items():
            for scenario, sample in bench.one_round(from_home=run % 2 == 0):
                results[scenario, name].append(sample)
                print(f"{run}/{runs} {name}, {scenario}: {sample.seconds:.2f} s", file=sys.stderr)
    bench.link.bits_per_second = None
    with launch_chromium(bench.playwright) as browser:
        machine = f"{os.cpu_count()} cores ({platform.machine()}), Chromium {browser.version}"
    return [
        f"Medians of {runs} runs on {machine}.",
        report.times(results, list(LINKS)),
        report.downloads(results, "loopback", bench.heaviest_reading_page()),
        report.stages(results, "loopback"),
        report.memory(bench.memory()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--site", type=Path, help="a built site to measure, not a new build")
    options = parser.parse_args()
    link = Link()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.site or Path(scratch)).resolve()
        if not options.site:
            build_site(load_course(bundled_lessons_folder()), folder)
        with (
            serving(build_baselines(), link) as baselines,
            serving(folder, link) as root,
            sync_playwright() as playwright,
        ):
            bench = Bench(playwright, link, baselines, Site(folder, root))
            print("\n\n".join(measure(bench, options.runs)))


if __name__ == "__main__":
    main()
