import jupytext
import pytest

from looplab_site.course import CourseError, learner_notebook, load_course
from tests.looplab_site.courses import LESSON, line_of, write_course

CELL = "```{code-cell} ipython3\n1\n```\n"


def cells_of(folder, text):
    return load_course(write_course(folder, {"a": text})).lessons[0].cells


def test_a_lesson_builds_the_same_once_jupytext_has_made_it_myst(tmp_path):
    lesson = LESSON.replace("```bash", "```text")
    myst = jupytext.writes(jupytext.reads(lesson.split("---\n")[2].lstrip(), "md"), "myst")
    assert "```{code-cell}" in myst
    courses = [
        load_course(write_course(tmp_path / n, {"a": t})) for n, t in [("1", lesson), ("2", myst)]
    ]
    first, second = (learner_notebook(course, course.lessons[0]) for course in courses)
    assert first == second


def test_a_python_fence_is_prose_and_directives_become_markdown(tmp_path):
    prose = (
        "(top)=\n# A\n\n```python\n% kept\n```\n\n:::{note}\nMind *this*.\n:::\n\n"
        "```{math}\n:label: one\na^2\n```\n\n```{figure} m.png\n:alt: A map\n\nIts caption\n```\n\n"
    )
    text, cell = cells_of(tmp_path, {"lesson.md": prose + CELL, "m.png": "x"})
    assert text.source == (
        "# A\n\n```python\n% kept\n```\n\n> **Note**\n> \n> Mind *this*.\n\n$$\na^2\n$$\n\n"
        "![A map](<m.png>)\n\nIts caption"
    )
    assert (list(text.images), cell.kind) == (["m.png"], "code")


@pytest.mark.parametrize(
    ("text", "at", "words"),
    [
        ("```{code-cell}\n:tags: [keep]\n\nx = 1\ny = (\n```\n", "y = (", "not valid Python"),
        ("```{code-cell}\n:tags: [keep\n\nx\n```\n", "code-cell", "not valid MyST"),
        ("```{code-cell}\n:load: a.py\n```\n", "code-cell", "`:load:` is not read"),
        ("```{code-cell}\nx\n\n" + CELL, "code-cell", "never closed"),
        ('```python tags=["keep"]\nx\n```\n' + CELL, "tags=", "so it is MyST"),
        ("```{include} b.md\n```\n" + CELL, "include", "is not read"),
        ("```{solution} one\n42\n```\n" + CELL, "solution", "shown to all"),
        (f"````{{note}}\n{CELL}````\n\n" + CELL, "{note}", "inside another block"),
    ],
)
def test_a_fault_names_its_line(tmp_path, text, at, words):
    with pytest.raises(CourseError) as caught:
        cells_of(tmp_path, f"---\nkernelspec:\n  name: python3\n---\n\n# A\n\n{text}")
    assert words in caught.value.message
    assert at in line_of(caught.value.place)
