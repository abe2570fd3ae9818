"""What "Download this lesson" saves can be a lesson again."""

import json

from looplab_site.authoring import check_course
from looplab_site.course import bundled_lessons_folder, learner_notebook, load_course
from tests.looplab_site.courses import CHECKS, LESSON, write_course


def download(course, lesson):
    notebook = learner_notebook(course, lesson)
    notebook["metadata"]["looplab"]["original"] = {cell.id: "12-abc" for cell in lesson.cells}
    return {"lesson.ipynb": json.dumps(notebook)}


def test_every_bundled_lesson_builds_the_same_from_its_download(tmp_path):
    bundled = load_course(bundled_lessons_folder())
    again = load_course(
        write_course(tmp_path, {x.id: download(bundled, x) for x in bundled.lessons})
    )
    for before, after in zip(bundled.lessons, again.lessons, strict=True):
        assert after.folder.parent == tmp_path
        assert after.checks == before.checks
        assert [c.tags for c in after.written_cells] == [c.tags for c in before.written_cells]
        pairs = zip(*(learner_notebook(bundled, x)["cells"] for x in (before, after)), strict=True)
        for old, new in pairs:
            if old["cell_type"] == "code":
                assert new["source"] == old["source"]
            else:
                assert new["source"].split("\n")[0] == old["source"].split("\n")[0]


def test_ones_own_lesson_passes_check_under_another_id(tmp_path):
    course = load_course(write_course(tmp_path / "old", {"a": LESSON}))
    files = {**download(course, course.lessons[0]), "checks.py": CHECKS}
    assert check_course(write_course(tmp_path / "new", {"b": files})) == []
    [before], [after] = course.lessons, load_course(tmp_path / "new").lessons
    assert [c.prediction for c in after.cells] == [c.prediction for c in before.cells]
    assert [c.source for c in after.written_cells] == [
        c.source.replace("```py", "```python") for c in before.written_cells
    ]
