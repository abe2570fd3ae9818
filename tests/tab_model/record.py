"""Records, on the models in the tab, the files that two lessons read in place of a download."""

import json
import os
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from looplab_site.authoring import run_lesson
from looplab_site.course import bundled_lessons_folder, load_course
from looplab_site.site import build_site
from tests.browser.harness import Notebook, Visitor, launch_chromium
from tests.browser.tab_model import GRANITE, MINILM, OFFERS, TAB_URL, serve_with_models
from tests.tab_model.patience import run_and_agree

LESSONS = bundled_lessons_folder()
DIGITS = 3
CELL = """
from looplab import pyfetch

headers = {{"Content-Type": "application/json"}}
response = await pyfetch({url!r}, method="POST", headers=headers, body={body!r})
response.raise_for_status()
print(await response.text())
"""


def response_to(notebook, path, request):
    cell = CELL.format(url=TAB_URL + path, body=json.dumps(request))
    output = run_and_agree(notebook, notebook.add_cell(cell))
    assert not output.error, output.error
    # Each token comes with its bytes too, which would double the file's size.
    return json.loads(
        output.printed, object_hook=lambda fields: {k: fields[k] for k in fields if k != "bytes"}
    )


def record_vectors(notebook):
    """One vector for each of the retrieval lesson's passages and questions."""
    # Its later cells fail on a text that has no vector yet, which does not matter here.
    run = run_lesson(load_course(LESSONS), "20-retrieval")
    rows = []
    for text in run.execute("[*PASSAGES.values(), *QUESTIONS]").value:
        [data] = response_to(notebook, "/embeddings", {"model": MINILM, "input": text})["data"]
        vector = [round(number, DIGITS) for number in data["embedding"]]
        rows.append(f"{json.dumps(text)}: {json.dumps(vector, separators=(',', ':'))}")
    save("20-retrieval/vectors.json", f'{{"{MINILM}": {{\n' + ",\n".join(rows) + "\n}}")


def record_replies(notebook):
    """Sends each request in the recording again, and replaces the response beside it."""
    name = "25-inside-the-model/recording.json"
    recording = json.loads((LESSONS / name).read_bytes())
    for run in recording["runs"].values():
        run["response"] = response_to(notebook, run["path"], {"model": GRANITE, **run["request"]})
    recording |= {key: OFFERS[GRANITE][key] for key in ("title", "repo", "revision", "license")}
    recording |= {"model": GRANITE, "date": date.today().isoformat()}
    save(name, json.dumps(recording, indent=1))


def save(name, text):
    (LESSONS / name).write_text(text + "\n", encoding="utf-8")
    print("Recorded", name, flush=True)


def record(site_folder):
    expect.set_options(timeout=60_000)
    with (
        serve_with_models(site_folder, GRANITE, MINILM) as site,
        sync_playwright() as playwright,
        launch_chromium(playwright) as browser,
        Visitor(browser) as visitor,
    ):
        notebook = Notebook(visitor.new_page(), site).open("00-start-here")
        record_vectors(notebook)
        record_replies(notebook)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        folder = Path(os.environ.get("LOOPLAB_TEST_SITE") or Path(scratch, "site"))
        if not folder.is_dir():
            build_site(load_course(LESSONS), folder)
        record(folder)
