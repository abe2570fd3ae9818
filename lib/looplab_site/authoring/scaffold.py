"""`looplab new`: starts a course, adds a lesson, or copies a bundled one. It never overwrites."""

import itertools
import json
import re
import shutil
import string
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import tomlkit
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from looplab_site.course import CourseError, bundled_lessons_folder
from looplab_site.course.folders import settings_file
from looplab_site.course.formats import read_cells
from looplab_site.course.loader import Shelf
from looplab_site.course.notebook import KERNELSPEC
from looplab_site.course.problems import did_you_mean
from looplab_site.course.settings import read_settings
from looplab_site.course.text import read_text, tidy

_MAX_SLUG = 40

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)
_TEMPLATES.filters["quoted"] = lambda text: tomlkit.string(text).as_string()


def new_course(
    folder: Path, start: Literal["bundled", "core", "empty"] = "bundled", title: str | None = None
) -> Path:
    """Writes a course.toml that lists all the bundled lessons, their first part, or none."""
    file = folder / "course.toml"
    if file.exists():
        raise CourseError(None, f"{folder} holds a course already. Choose another folder.")
    bundled = read_settings(bundled_lessons_folder() / "course.toml")
    text = _TEMPLATES.get_template("course.toml.jinja").render(
        title=_one_line(title or "") or ("My course" if start == "empty" else bundled.title),
        bundled=bundled,
        start=start,
        parts={"bundled": bundled.parts, "core": bundled.parts[:1], "empty": ()}[start],
    )
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("dist/\n__pycache__/\n", encoding="utf-8")
    return file


def new_lesson(
    course_folder: Path, title: str, after: str | None = None, notebook: bool = False
) -> Path:
    """Writes a lesson with a working exercise, and lists it after `after` or else last."""
    shelf = Shelf(read_settings(settings_file(course_folder)))
    listed, title = shelf.settings.lesson_ids, _one_line(title)
    if not title:
        raise CourseError(None, "Give the lesson a title.")
    if after and (after := shelf.meant(after)) not in listed:
        raise CourseError(
            None, f"course.toml does not list `{after}`.{did_you_mean(after, listed)}"
        )
    lesson_id = _new_id(shelf, _slug(title), after)
    folder = shelf.folder / lesson_id
    # The id makes the exercise's name unique in the course.
    values = {"title": title, "exercise": "reply_" + lesson_id.replace("-", "_")}
    with _writing(folder):
        folder.mkdir()
        for name in ("lesson.md", "checks.py", "answers.md"):
            text = _TEMPLATES.get_template(f"{name}.jinja").render(values)
            (folder / name).write_text(text, encoding="utf-8")
        file = _as_notebook(folder / "lesson.md") if notebook else folder / "lesson.md"
        _add_to_list(shelf.settings.file, lesson_id, after)
    return file


def copy_lesson(course_folder: Path, lesson_id: str) -> Path:
    """Copies a bundled lesson into the course, where it takes the bundled one's place."""
    shelf = Shelf(read_settings(settings_file(course_folder)))
    lesson_id = shelf.meant(lesson_id)
    if lesson_id not in shelf.bundled:
        hint = did_you_mean(lesson_id, shelf.bundled)
        raise CourseError(None, f"There is no bundled lesson `{lesson_id}`.{hint}")
    folder = shelf.folder / lesson_id
    if folder.exists():
        raise CourseError(None, f"{folder} is there already. Edit it, or move it away first.")
    with _writing(folder):
        # Not the permissions: an installed package's files may be read-only.
        source = shelf.bundled[lesson_id]
        for file in (p for p in source.rglob("*") if p.is_file() and "__pycache__" not in p.parts):
            copy = folder / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        if lesson_id not in shelf.settings.lesson_ids:
            before = [other for other in shelf.settings.lesson_ids if other < lesson_id]
            _add_to_list(shelf.settings.file, lesson_id, max(before, default=None), first=True)
    return folder / "lesson.md"


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CourseError(None, f"Could not write to {folder}: {error.strerror}.") from error


def _one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def _slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title.lower())
    words = re.findall(r"[a-z0-9]+", re.sub(r"[\u0300-\u036f'’]", "", letters))
    return "-".join(words)[:_MAX_SLUG].strip("-") or "lesson"


def _new_id(shelf: Shelf, slug: str, after: str | None) -> str:
    """An id that sorts just after its neighbour's, so that it inherits the same agent so far."""
    listed = shelf.settings.lesson_ids
    previous = after or (listed[-1] if listed else "")
    number = int(match[0]) if (match := re.match(r"\d+", previous)) else 0
    prefixes = (f"{n:02}" for n in itertools.count(number + 1))
    if after or any(lesson in shelf.bundled for lesson in listed):
        letters = (f"{number:02}{letter}" for letter in string.ascii_lowercase[1:])
        prefixes = (prefix for prefix in itertools.chain(letters, prefixes))
    taken = {
        name.partition("-")[0] for name in [*listed, *(p.name for p in shelf.folder.iterdir())]
    }
    ids = (f"{prefix}-{slug}" for prefix in prefixes if prefix not in taken)
    return next(lesson_id for lesson_id in ids if lesson_id not in shelf.bundled)


def _add_to_list(file: Path, lesson_id: str, after: str | None, first: bool = False) -> None:
    """Lists the lesson after `after`. With none, it goes last, or `first`."""
    document: Any = tomlkit.parse(read_text(file))
    if not document["parts"]:
        document["parts"] = [{"title": "Lessons", "lessons": []}]
    lessons = document["parts"][0 if first else -1]["lessons"]
    position = 0 if first else len(lessons)
    for part in document["parts"]:
        ids = [str(name).strip().rstrip("/") for name in part["lessons"]]
        if after in ids:
            lessons, position = part["lessons"], ids.index(after) + 1
    if not lessons:
        lessons.multiline(True)
    lessons.insert(position, lesson_id)
    file.write_text(tomlkit.dumps(document), encoding="utf-8")


def _as_notebook(markdown: Path) -> Path:
    """Tags become first-line comments, which every editor shows and keeps."""
    _, cells = read_cells(markdown)
    written = []
    for number, cell in enumerate(cells):
        comment = "# tags: {}\n" if cell.kind == "code" else "<!-- tags: {} -->\n"
        source = (comment.format(", ".join(sorted(cell.tags))) if cell.tags else "") + cell.source
        unrun: dict[str, Any] = (
            {"execution_count": None, "outputs": []} if cell.kind == "code" else {}
        )
        fields = {"cell_type": cell.kind, "id": f"cell-{number}", "metadata": {}}
        written.append({**fields, "source": source.splitlines(keepends=True), **unrun})
    kernel = {**KERNELSPEC, "name": "python3", "display_name": "Python 3"}
    notebook: dict[str, Any] = {"cells": written, "metadata": {"kernelspec": kernel}}
    notebook |= {"nbformat": 4, "nbformat_minor": 5}
    file = markdown.with_suffix(".ipynb")
    file.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    markdown.unlink()
    return file
