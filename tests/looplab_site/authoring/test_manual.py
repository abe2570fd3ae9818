"""The examples in docs/instructors/authoring.md work as they are written."""

from pathlib import Path

from markdown_it import MarkdownIt

from looplab_site.authoring import check_course, new_course, new_lesson
from tests.looplab_site.courses import write_course

MANUAL = Path(__file__).parents[3] / "docs" / "instructors" / "authoring.md"


def example(containing):
    tokens = MarkdownIt().parse(MANUAL.read_text(encoding="utf-8"))
    (block,) = (t.content for t in tokens if t.type == "fence" and containing in t.content)
    return block


def test_the_example_lesson_passes_its_checks(tmp_path):
    files = {
        "lesson.md": example("# Doubling"),
        "checks.py": example('@exercise("double")'),
        "answers.md": example("# right: double"),
    }
    assert check_course(write_course(tmp_path, {"01-doubling": files})) == []


def test_the_example_test_passes_on_a_new_lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(new_course(tmp_path, "core").parent)
    assert new_lesson(tmp_path, "Tone of voice").parent.name in example("looplab new course")
    exec(example("run_lesson("), {})
