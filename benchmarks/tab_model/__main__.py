"""Times lesson 5's requests in the tab and in llama-server, or scores one-tool requests.

usage: python -m benchmarks.tab_model {speed,calls} SITE [options]
Install tests/real_model/requirements.txt first. `speed` also needs llama-server or micromamba.
"""

import argparse
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.tab_model.in_tab import Turn, turns_of
from benchmarks.tab_model.native import native_seconds
from benchmarks.tab_model.tool_calls import CASES, called_rightly
from tests.browser.harness import Visitor, launch_chromium
from tests.browser.harness.servers import PlainHandler
from tests.browser.model_dialog import ModelDialog, open_with_definitions
from tests.browser.tab_model import GRANITE, choose_tab_model, serve_with_models

RUNS = (
    'await agent("Where is order 1042?")',
    'await agent("Which of our servers are down?", SERVER_TOOLS, SERVER_FUNCTIONS)',
    'await agent("Is the tea in order 1042 still in stock?")',
)
# As the page counts them, in tab-model/device.ts.
THREADS = """() => { const cores = navigator.hardwareConcurrency;
  return crossOriginIsolated ? Math.min(Math.max(Math.min(cores, 2), cores >> 1), 4) : 1 }"""


class Isolating(PlainHandler):
    """Sends the two headers without which a page has no threads."""

    def end_headers(self) -> None:
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "calls"])
    parser.add_argument("site", type=Path, help="a built site of the bundled course")
    parser.add_argument("--model", default=GRANITE)
    parser.add_argument("--threads", action="store_true", help="serve an isolated page")
    parser.add_argument("--tool-choice", choices=["auto", "required"], default="auto")
    options = parser.parse_args()
    handler = Isolating if options.threads else PlainHandler
    with (
        sync_playwright() as playwright,
        serve_with_models(options.site, options.model, handler=handler) as site,
        launch_chromium(playwright) as browser,
        Visitor(browser) as visitor,
    ):
        page = visitor.new_page()
        notebook = open_with_definitions(page, site, "05-the-loop")
        threads = page.evaluate(THREADS)
        dialog = ModelDialog(page).open()
        dialog.choose("In this tab")
        print("The dialog says:", dialog.dialog.get_by_text("tokens a second").inner_text())
        dialog.press("Cancel")
        started = time.perf_counter()
        choose_tab_model(page, options.model)
        print(f"Download from loopback and loading: {time.perf_counter() - started:.1f} s")
        if options.measure == "calls":
            for label, grammar in (("with", True), ("without", False)):
                right = called_rightly(notebook, grammar, options.tool_choice)
                print(f"Called rightly {label} the grammar: {right} of {len(CASES)}", flush=True)
            return
        turns_of(notebook, 'await chat([dict(role="user", content="Warm up")], max_tokens=2)')
        turns = [turn for run in RUNS for turn in turns_of(notebook, run)]
    report(turns, native_seconds(options.model, turns, threads), threads)


def report(turns: list[Turn], native: list[float], threads: int) -> None:
    print(f"\nThreads: {threads}\n")
    print("| Prompt tokens | Of those, read | Written | Tab, s | Native, s | Ratio |")
    print("|---|---|---|---|---|---|")
    for turn, seconds in zip(turns, native, strict=True):
        counts = f"{turn.tokens} | {turn.tokens - turn.cached} | {turn.written}"
        print(f"| {counts} | {turn.seconds:.1f} | {seconds:.1f} | {turn.seconds / seconds:.2f} |")
    whole, runtime = sum(t.seconds for t in turns), sum(t.runtime_seconds for t in turns)
    print(f"\nAll requests take {whole / sum(native):.2f} of native's time (target: 1.5).")
    print(f"Everything around ONNX Runtime adds {whole / runtime - 1:.1%} to it (target: 5%).")


if __name__ == "__main__":
    main()
