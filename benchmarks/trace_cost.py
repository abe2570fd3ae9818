"""What the trace costs a cell in a real notebook, and how a saved trace grows.

Run with `python -m benchmarks.trace_cost [--site DIR]`. It exits with 1 if a target is missed.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from looplab_site.course import bundled_lessons_folder, load_course
from looplab_site.site import build_site
from tests.browser.harness import Notebook, Visitor, launch_chromium, serve_site
from tests.looplab.tracing.recorded import EARLIER_CELL, Recorded

EVENTS = 2000
MAX_ADDED_SECONDS = 2.0
MAX_GROWTH_WHEN_DOUBLED = 2.2

# A model that takes no time, so that the difference is not lost in the model's own variation.
SETUP = """
from looplab.client import routing
from looplab.http import Response
from looplab.tracing import active

recording_position = active.position

async def instant(request):
    message = {"role": "assistant", "content": "There are 12 tins."}
    if b"Use stock" in request.body[-200:]:
        function = {"name": "stock", "arguments": '{"about": "tea"}'}
        message = {"role": "assistant", "tool_calls": [{"id": "c", "function": function}]}
    return Response.of(200, {"choices": [{"message": message}]})
"""
# A question takes eight steps: user, two calls, two replies, tool, observe and answer.
QUESTIONS = """
messages = [user("Hello")]
with routing.intercept(instant):
    for n in range({count}):
        trace("answer", await agent(f"Use stock for {{n}}", {history}))
"""
CASES = {
    "`trace()` calls": f'for n in range({EVENTS}):\n    trace("row", n, {{"n": n}})',
    "`trace()` calls, each followed by an `await`": (
        f'for n in range({EVENTS}):\n    trace("row", n, {{"n": n}})\n    await asyncio.sleep(0)'
    ),
    "500 model calls in 250 conversations": QUESTIONS.format(count=EVENTS // 8, history="None"),
    "500 model calls in one conversation": QUESTIONS.format(count=EVENTS // 8, history="messages"),
}
UNTIL_DRAWN = """
select(argument);
const started = performance.now();
await app.commands.execute('notebook:run-cell');
const viewer = () => book.widgets[argument].node.querySelector('looplab-trace');
do await new Promise(requestAnimationFrame); while (viewer()?.trace.status === 'running');
return [(performance.now() - started) / 1000, viewer()?.trace.steps.length ?? 0];
"""


def seconds_for(notebook: Notebook, index: int, recorded: bool) -> float:
    notebook.run(f"active.position = {'recording_position' if recorded else 'lambda: None'}")
    seconds, steps = notebook.evaluate(UNTIL_DRAWN, index)
    if error := notebook.output(index).error:
        sys.exit(error)
    if steps != (EVENTS if recorded else 0):
        sys.exit(f"The cell drew {steps} steps, so its time would mean nothing.")
    return float(seconds)


def report_time(notebook: Notebook, rounds: int) -> bool:
    notebook.open("00-start-here").run(EARLIER_CELL + SETUP)
    print(f"| {EVENTS:,} events from | Not recorded | Recorded and drawn | Added |")
    print("|---|---|---|---|")
    added = []
    for name, source in CASES.items():
        index = notebook.add_cell(source)
        pairs = [[seconds_for(notebook, index, on) for on in (False, True)] for _ in range(rounds)]
        bare, drawn = map(statistics.median, zip(*pairs, strict=True))
        added.append(drawn - bare)
        print(f"| {name} | {bare:.2f} s | {drawn:.2f} s | {added[-1]:.2f} s |")
        notebook.evaluate("book.model.sharedModel.deleteCell(argument)", index)
    return max(added) < MAX_ADDED_SECONDS


def report_size() -> bool:
    print("\n| Model calls in one conversation | All requests | Saved trace |\n|---|---|---|")
    sizes = []
    for questions in (50, 100, 200):
        run = Recorded(
            f'messages = [user("Hello")]\nfor n in range({questions}):\n'
            '    await agent(f"Use stock for {n}", messages)'
        )
        sent = sum(len(request.body) for request in run.requests)
        sizes.append(len(json.dumps(run.trace)))
        print(f"| {len(run.requests)} | {sent / 1000:,.0f} KB | {sizes[-1] / 1000:,.0f} KB |")
    return sizes[-1] / sizes[-2] < MAX_GROWTH_WHEN_DOUBLED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="a built site; otherwise one is built")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.site or Path(scratch, "site")
        if not options.site:
            build_site(load_course(bundled_lessons_folder()), folder)
        with (
            serve_site(folder) as site,
            sync_playwright() as playwright,
            launch_chromium(playwright) as browser,
            Visitor(browser) as visitor,
        ):
            quick = report_time(Notebook(visitor.new_page(), site), options.rounds)
    if not (report_size() and quick):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
