import pytest

from looplab_site.course import load_course
from looplab_site.errors import BuildError
from looplab_site.site import build_site
from looplab_site.site.leaks import refuse_keys
from looplab_site.site.lessons import notebook_files
from tests.looplab_site.courses import write_course

# Joined here, so that this file holds nothing that a scanner would take for a key.
RANDOM = "".join(["Zq8x", "T3vB", "n7Lk", "2WmP", "d9Rc", "4HyJ"])
KEY = f"sk-{RANDOM}"


def course_with(folder, lesson="", checks="", settings=""):
    files = {"lesson.md": f"# Mine\n\n{lesson}\n", "checks.py": checks}
    return load_course(write_course(folder, {"mine": files}, settings=settings))


@pytest.mark.parametrize(
    ("parts", "place"),
    [
        ({"lesson": f"Use this key:\n{KEY}"}, "lesson.md:4"),
        ({"lesson": f'```python\napi_key = "{RANDOM}"\n```'}, "lesson.md:4"),
        ({"checks": f"# {KEY}"}, "checks.py:1"),
        ({"settings": f'description = "Use {KEY}"'}, "course.toml:2"),
    ],
)
def test_a_key_is_refused_by_file_and_line_without_being_repeated(tmp_path, parts, place):
    with pytest.raises(BuildError, match=f"{place}: .* looks like an API key") as refusal:
        build_site(course_with(tmp_path, **parts), tmp_path / "dist")
    assert RANDOM not in str(refusal.value)
    assert not (tmp_path / "dist").exists()


def test_a_key_that_a_cell_prints_is_refused(tmp_path):
    page = f"<pre>{{&#39;api_key&#39;: &#39;{RANDOM}&#39;}}</pre>".encode()
    with pytest.raises(BuildError, match="read/mine.html .in what a cell prints"):
        refuse_keys({"read/mine.html": page}, course_with(tmp_path))


def test_an_example_is_not_a_key(tmp_path):
    course = course_with(tmp_path, "Set `sk-your-key-goes-here-in-full` as a task-list-entry.")
    notebooks = notebook_files(course)
    assert b"sk-your-key" in notebooks["files/mine.ipynb"]
    refuse_keys(notebooks, course)
