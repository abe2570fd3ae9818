"""Every lesson, solved, on a real model in the tab. Each leaves a report of what the model did.

A lesson with a whole report is skipped until it changes, so a run can be stopped and taken up.
"""

import os
import time
from pathlib import Path

import pytest

from looplab_site.cache import fingerprint
from looplab_site.course import bundled_lessons_folder, load_course
from tests.browser.harness import Notebook
from tests.browser.tab_model import MINILM, choose_tab_model, serve_with_models
from tests.tab_model.patience import run_and_agree
from tests.tab_model.report import Report

LESSONS = load_course(bundled_lessons_folder()).published
MODEL = os.environ["LOOPLAB_TAB_MODEL"]
REPORTS = Path(__file__).parents[2] / "build/tab-model" / MODEL


@pytest.fixture(scope="module")
def open_lesson(shared_visitor, site_folder):
    """One page for all the lessons, so that the model is downloaded once."""
    with serve_with_models(site_folder, MODEL, MINILM) as site:
        notebook = Notebook(shared_visitor.new_page(), site)

        def open_lesson(lesson_id):
            first = notebook.page.url == "about:blank"
            notebook.open(lesson_id)
            if first:
                choose_tab_model(notebook.page, MODEL)
            return notebook

        yield open_lesson


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.id)
def test_no_cell_ends_in_a_traceback(request, lesson):
    code = [(n, c) for n, c in enumerate(lesson.cells) if c.kind == "code"]
    version = fingerprint(*(cell.source for _, cell in code))
    report = Report(REPORTS / f"{lesson.id}.md", f"{lesson.id} on {MODEL}, code {version}")
    if report.passed_before():
        pytest.skip(f"Passed before. Delete {report.path} to run it again.")

    notebook = request.getfixturevalue("open_lesson")(lesson.id)
    notebook.fill_in_solutions()
    for index, cell in code:
        if "interactive" not in cell.tags:
            started = time.monotonic()
            output = run_and_agree(notebook, index)
            report.add(cell, output, time.monotonic() - started)
    report.finish()
    assert report.problems == [], report.path
