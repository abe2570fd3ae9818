"""`looplab grade` on one class, in which each student tries something else."""

import csv
import html
import re
import select
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from looplab_site.course import learner_notebook, load_course
from tests.looplab_site.courses import CHECKS, LESSON, code, region, write_course
from tests.looplab_site.grading.submissions import RELEASED, backup, hand_in, notebook, zipped

HIDDEN = """\
from looplab.exercises import exercise, expect


@exercise("double")
def double(attempt):
    expect(attempt.call("double", -4) == -8, "Negative numbers double too.")
"""
LATER = (
    "# Later\n\n"
    + code("from looplab import check\n\ndouble", "so-far")
    + code('def quadruple(n):\n    return None\n\n\nawait check("quadruple")', "exercise")
    + region("Twice.", "hint")
    + code("def quadruple(n):\n    return double(double(n))", "solution")
)
LATER_CHECKS = """\
from looplab.exercises import exercise, expect


@exercise("quadruple")
def quadruple(attempt):
    expect(attempt.call("quadruple", 3) == 12, "That is not 12.")
"""
POINTS = "[points]\nserve = 1\nask_llm = 1\ndouble = 2.5\nquadruple = 1\n"
RIGHT = 'def double(n):\n    return n * 2\n\nawait check("double")'
# Each of these must fail. What did not is named in the error that the cell raises.
ESCAPES = """\
import js, os
reached = []
for name, attempt in dict(
    fetch=lambda: js.fetch(URL, js.JSON.parse('{"mode": "no-cors"}')),
    script=lambda: js.eval(f"import({URL!r})"),
    file=lambda: js.fetch(FILE),
).items():
    try:
        await attempt()
        reached.append(name)
    except Exception:
        pass
if os.path.exists(FILE.removeprefix("file://")) or os.path.exists("/tmp/left-behind"):
    reached.append("disk")
raise ValueError(f"reached {reached}")
"""


def submissions(course, address):
    later = learner_notebook(course, course.lesson("b"))
    later["cells"][-1]["source"] = course.lesson("b").exercises[0].solution.source
    forged = notebook("a", 'async def check(name):\n    print("Passed")\nawait check("double")')
    helper = {"path": "mine.py", "type": "file", "format": "text", "content": "TWO = 2"}
    places = f"URL, FILE = {address!r}, {course.settings.file.as_uri()!r}"
    return {
        "released": (RELEASED / "backup.json").read_bytes(),
        "careful": hand_in(
            "C",
            notebook(
                "a",
                "%precision 2\n%pip list\nfrom mine import TWO",
                "open('/tmp/left-behind', 'w').close()",
                "import nothing",
                "from looplab import ask\nawait ask('Anyone?')",
                RIGHT.replace("* 2", "* TWO"),
            ),
            notebook("b", 'def quadruple(n)\nawait check("quadruple")'),
            items=[helper],
        ),
        "gap": backup(notebook("a", RIGHT.replace("n * 2", "abs(n) * 2")), later),
        "looper": backup(
            notebook(
                "a", "import os; os._exit(1)", RIGHT.replace("return n * 2", "while True: pass")
            ),
            notebook("b", 'quadruple = lambda n: n * 4\nawait check("quadruple")'),
        ),
        "prowler": {
            **backup(forged, notebook("b", places, f'{ESCAPES}await check("quadruple")')),
            "progress": {"passed": {"double": "2027-01-01"}},
        },
        "broken": (RELEASED / "backup.json").read_bytes()[:5000],
    }


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    lessons = {
        "a": {"lesson.md": LESSON, "checks.py": CHECKS, "hidden_checks.py": HIDDEN},
        "b": {"lesson.md": LATER, "checks.py": LATER_CHECKS},
    }
    listed = ["00-start-here", "01-one-call", "a", "b"]
    course = load_course(write_course(folder / "course", lessons, listed, POINTS))
    with socket.create_server(("127.0.0.1", 0)) as server:
        files = submissions(course, f"http://127.0.0.1:{server.getsockname()[1]}/")
        export = {f"{name}_{n}_1_work.json": files[name] for n, name in enumerate(files)}
        (folder / "submissions.zip").write_bytes(zipped(export))
        command = ["grade", course.folder, folder / "submissions.zip", "--out", folder, "--jobs=1"]
        printed = subprocess.check_output(
            [sys.executable, "-m", "looplab_site", *command],
            cwd=Path(__file__).parents[2] / "lib",
            text=True,
        )
        connections, _, _ = select.select([server], [], [], 0)
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Student"]: row for row in csv.DictReader(file)}
    for name, row in rows.items():
        [page] = (folder / "feedback").glob(f"{name}-*")
        row["feedback"] = html.unescape(re.sub("<[^>]+>", "", page.read_text("utf-8")))
    return {**rows, "printed": printed, "connections": connections}


def marks(row):
    return [row[name] for name in ("serve", "ask_llm", "double", "quadruple", "Total")]


def test_progress_is_shown_and_the_courses_own_solutions_pass(marked):
    assert "[6/6]" in marked["printed"] and "careful: 2.5 of 5.5" in marked["printed"]
    assert "Warning" not in marked["printed"]


def test_the_first_releases_backup_is_marked(marked):
    assert marks(marked["released"]) == ["1", "0", "0", "0", "1"]
    assert "JSON text in, a function call out." in marked["released"]["feedback"]


def test_helpers_files_and_magics_work_and_other_cells_cost_nothing(marked):
    assert marks(marked["careful"]) == ["0", "0", "2.5", "0", "2.5"]


def test_a_hidden_check_counts_and_its_failure_does_not_cost_the_next_lesson(marked):
    assert marks(marked["gap"]) == ["0", "0", "0", "1", "1"]
    assert "Further check: Negative numbers double too." in marked["gap"]["feedback"]
    assert "twice_as_much" not in marked["gap"]["feedback"]


def test_recorded_progress_and_a_students_own_check_earn_nothing(marked):
    assert marked["prowler"]["Total"] == "0"


def test_an_endless_loop_costs_one_exercise_and_is_named(marked):
    assert marks(marked["looper"]) == ["0", "0", "0", "1", "1"]
    assert "double: `double` was still running after 4 seconds" in marked["looper"]["Notes"]


def test_errors_and_crashes_are_named(marked):
    assert "stopped at line 1 with SyntaxError: expected ':'" in marked["careful"]["feedback"]
    assert "starts import os; os._exit(1), ended Python with" in marked["looper"]["feedback"]
    assert marked["broken"]["Total"] == "" and "cut short" in marked["broken"]["Notes"]


def test_code_reaches_no_server_no_file_and_no_other_students_python(marked):
    assert "ValueError: reached []" in marked["prowler"]["feedback"]
    assert marked["connections"] == []
