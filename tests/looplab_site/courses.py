"""Small courses on disk, for tests of reading, checking and publishing them."""

import json
import textwrap


def code(source, *tags):
    options = f" tags={json.dumps(tags)}" if tags else ""
    return f"```python{options}\n{textwrap.dedent(source).strip()}\n```\n\n"


def region(text, *tags):
    body = textwrap.dedent(text).strip()
    return f"<!-- #region tags={json.dumps(tags)} -->\n{body}\n<!-- #endregion -->\n\n"


def write_course(folder, lessons, listed=None, settings=""):
    """`lessons` maps an id to its Markdown, or to a dict of file names and texts."""
    folder.mkdir(parents=True, exist_ok=True)
    for lesson_id, files in lessons.items():
        (folder / lesson_id).mkdir(exist_ok=True)
        for name, text in ({"lesson.md": files} if isinstance(files, str) else files).items():
            (folder / lesson_id / name).write_text(text, encoding="utf-8")
    ids = json.dumps(list(lessons) if listed is None else listed, ensure_ascii=False)
    toml = f'title = "Test"\n{settings}\n[[parts]]\ntitle = "One"\nlessons = {ids}\n'
    (folder / "course.toml").write_text(toml, encoding="utf-8")
    return folder


def line_of(place):
    return place.file.read_text(encoding="utf-8").split("\n")[place.line - 1]


PREDICTION = region(
    """
    What is `2 * 2`?

    - [ ] Five
      > Count again.
    - [x] **Four**
      > Two, twice.
    """,
    "predict",
)

EXERCISE = (
    code('def double(n):\n    return None\n\n\nawait check("double")', "exercise")
    + region("Try `*`.", "hint")
    + code(
        "def double(n):\n    twice_as_much = n * 2\n    return twice_as_much", "solution", "keep"
    )
)

LESSON = (
    "---\nlooplab:\n  summary: Doubling, à la carte.\n  minutes: 7\n---\n\n# Café maths\n\n"
    + code("from looplab import check, needs", "so-far")
    + PREDICTION
    + code("print(2 * 2)")
    + "## Your turn\n\n```bash\necho prose\n```\n\n```py\nprose\n```\n\n"
    + EXERCISE
    + code('needs("double")\ndouble(21)')
)

CHECKS = """\
from looplab.exercises import exercise, expect, expect_started


@exercise("double")
def double(attempt):
    result = attempt.call("double", 5)
    expect_started(result is not None, "It returns nothing yet.")
    expect(result == 10, "That is not `twice` the number.")
"""

CALLER = code(
    """
    import json
    from looplab import LLM_BASE_URL, LLM_MODEL, pyfetch

    async def send(text):
        body = json.dumps({"model": LLM_MODEL, "messages": [{"role": "user", "content": text}]})
        headers = {"Content-Type": "application/json"}
        url = f"{LLM_BASE_URL}/chat/completions"
        response = await pyfetch(url, method="POST", headers=headers, body=body)
        return (await response.json())["choices"][0]["message"]["content"]
    """,
    "keep",
) + code('await send("What is 6 times 7?")')


def notebook(*cells):
    """An .ipynb. A cell is Markdown, or (code, nbgrader's options), or (text, options, kind)."""
    rows = [
        (cell, None, "markdown") if isinstance(cell, str) else (*cell, "code") for cell in cells
    ]
    saved = [
        {"cell_type": kind, "source": source, "metadata": {"nbgrader": options} if options else {}}
        for source, options, kind, *_ in rows
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": saved})


ASSIGNMENT = notebook(
    "# Cubes\n\n=== BEGIN MARK SCHEME ===\nOne mark for style.\n=== END MARK SCHEME ===",
    (
        "def cube(n):\n    ### BEGIN SOLUTION\n    return n * n * n\n    ### END SOLUTION",
        {"solution": True, "grade_id": "cube"},
    ),
    ("sizes = [cube(1), cube(21)]\nsizes", None),
    (
        "assert cube(2) == 8\nassert sizes[0] == 1\n"
        "### BEGIN HIDDEN TESTS\nassert cube(-3) == -27\n### END HIDDEN TESTS",
        {"grade": True, "points": 2},
    ),
    (
        "### BEGIN HIDDEN TESTS\nassert sizes[1] == 9261\n### END HIDDEN TESTS",
        {"grade": True, "points": 0.5},
    ),
    ("print('an open answer')", {"solution": True, "grade": True, "grade_id": "free", "points": 3}),
    ("Volumes grow fast.", {"solution": True, "grade": True, "points": 1}, "markdown"),
)
