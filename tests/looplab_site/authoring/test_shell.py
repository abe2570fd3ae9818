"""Cells behave as they do in IPython."""

import pytest
from IPython import get_ipython

from looplab_site.authoring import run_lesson
from looplab_site.course import load_course
from tests.looplab_site.courses import code, write_course


@pytest.fixture
def run(tmp_path):
    with run_lesson(load_course(write_course(tmp_path, {"a": "# A"})), "a") as run:
        yield run


def test_magics_share_the_lessons_names(run):
    timed = run.execute("%%time\nx = 6 * 7\nx")
    assert (timed.value, "Wall time" in timed.text) == (42, True)
    assert run.execute("%%capture kept\nprint(x)").outputs == []
    assert run.execute("%pip install nothing\nkept.stdout").value == "42\n"
    assert get_ipython() is None


@pytest.mark.parametrize("magic", ["%%time", "%%capture"])
def test_an_error_inside_a_magic_is_the_cells_error(run, magic):
    assert isinstance(run.execute(f"{magic}\n1 / 0").error, ZeroDivisionError)


def test_display_shows_and_updates(run):
    source = """
        from IPython.display import Markdown
        shown = display(Markdown("*one*"), display_id=True)
        shown.update(Markdown("*two*"))
        1;  # Not shown.
    """
    assert [output["text/markdown"] for output in run.execute(source).outputs] == ["*two*"]


def test_each_lesson_imports_its_own_module(tmp_path):
    lesson = "# A\n\n" + code("import helpers\nhelpers.NAME")
    files = {n: {"lesson.md": lesson, "helpers.py": f"NAME = {n!r}"} for n in "ab"}
    course = load_course(write_course(tmp_path, files))
    assert [run_lesson(course, n).cells[0].value for n in "ab"] == ["a", "b"]
