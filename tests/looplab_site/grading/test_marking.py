"""Who runs when, with a stand-in for the browser. test_grading.py has the real one."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from looplab_site.grading import marking
from looplab_site.grading.replay import Limits
from looplab_site.grading.sandbox import PythonEnded
from looplab_site.grading.students import Student
from looplab_site.grading.work import CodeCell, Notebook


class Browser:
    """`crash` ends Python, and `fragile` does so only while another Python is running."""

    def __init__(self):
        self.running = self.most = 0

    async def start_python(self):
        self.running += 1
        self.most = max(self.most, self.running)
        return self

    async def call(self, method, limit, /, source="", **arguments):
        await asyncio.sleep(0)
        if source.startswith("crash") or source.startswith("fragile") and self.running > 1:
            raise PythonEnded("ended Python")
        return {"status": "passed", "message": "Yes."} if method == "check" else {}

    async def close(self):
        self.running -= 1


@pytest.fixture
def mark(monkeypatch, scheme):
    browser = Browser()

    @asynccontextmanager
    async def open_sandbox(bundles, packages, confined, optimised):
        yield browser

    def run(*notebooks):
        monkeypatch.setattr(marking, "open_sandbox", open_sandbox)
        students, shown = [], []
        for *before, answer in notebooks:
            cells = (*map(CodeCell, before), CodeCell(answer, exercise="serve"))
            students.append(Student("", notebooks={"00-start-here": Notebook("", cells)}))
        options = marking.Options(jobs=2, limits=Limits(), confined=True)
        rows, _ = marking.mark_class(scheme, students, None, options, shown.append)
        assert (browser.most, browser.running, len(shown)) == (2, 0, len(rows))
        return [row.verdicts["serve"] for row in rows]

    return run


def test_a_crash_beside_another_student_is_tried_again_alone(mark):
    verdicts = mark(["fragile"], ["crash"], ["fine"])
    assert [verdict.status for verdict in verdicts] == ["passed", "stopped", "passed"]


def test_a_few_cells_that_end_python_are_stepped_over(mark):
    few, many = mark(["crash"] * 3 + ["fine"], ["crash"] * 50 + ["fine"])
    assert few.status == "passed"
    assert many.advice == "Marking gave up after 4 cells had ended Python."
