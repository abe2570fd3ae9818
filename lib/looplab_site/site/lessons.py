"""What the notebook app needs of a course: its notebooks and its checks."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime

from looplab_site.course import Course, learner_notebook, published_checks
from looplab_site.course.graded import require_solutions_withheld
from looplab_site.course.prose import file_path
from looplab_site.course.text import read_bytes


def notebook_files(course: Course) -> dict[str, bytes]:
    """The notebooks, and the index from which JupyterLite lists them, relative to app/."""
    require_solutions_withheld(course.published)
    files, listed = {}, {}
    for lesson in course.published:
        name = f"{lesson.id}.ipynb"
        data = json.dumps(learner_notebook(course, lesson), indent=1).encode()
        files[f"files/{name}"] = data
        listed[name] = (len(data), lesson.file.stat().st_mtime)
    return {**files, "api/contents/all.json": contents_index(listed)}


def lesson_files(course: Course) -> dict[str, bytes]:
    """The data files that cells open, and the files that prose links to."""
    return {
        file_path(lesson, name): read_bytes(path)
        for lesson in course.published
        for name, path in {**lesson.files, **lesson.downloads}.items()
    }


def contents_index(notebooks: Mapping[str, tuple[int, float]]) -> bytes:
    """A folder as Jupyter's contents API lists it, from each notebook's size and date."""
    entries = [
        _entry(name, "notebook", modified, size=size)
        for name, (size, modified) in notebooks.items()
    ]
    return json.dumps(_entry("", "directory", 0, content=entries, format="json")).encode()


def _entry(name: str, kind: str, modified: float, **more: object) -> dict[str, object]:
    stamp = datetime.fromtimestamp(modified, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {
        "name": name,
        "path": name,
        "type": kind,
        "created": stamp,
        "last_modified": stamp,
        "writable": True,
        **dict.fromkeys(("content", "format", "mimetype", "size")),
        **more,
    }


def checks_sources(course: Course) -> dict[str, bytes]:
    """The package `looplab_checks`, with one module for each lesson that has checks."""
    files: dict[str, bytes] = {}
    modules: dict[str, str] = {}
    for lesson in course.published:
        if source := published_checks(lesson):
            module = "lesson_" + re.sub(r"\W", "_", lesson.id)
            # `my-lesson` and `my_lesson` are two ids, and would be one module.
            while module in modules.values():
                module += "_"
            modules[lesson.id] = module
            files[f"looplab_checks/{module}.py"] = source.encode()
    return {"looplab_checks/__init__.py": f"MODULES = {modules!r}\n".encode(), **files}
