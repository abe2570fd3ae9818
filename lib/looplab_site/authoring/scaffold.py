"""`looplab new`: starts a course, adds a lesson, or copies a bundled one. It never overwrites."""

import itertools
import re
import string
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import tomlkit
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from looplab_site.course import CourseError, bundled_lessons_folder
from looplab_site.course.formats import read_cells
from looplab_site.course.loader import LessonIndex
from looplab_site.course.notebook import KERNELSPEC
from looplab_site.course.problems import did_you_mean
from looplab_site.course.settings import read_settings
from looplab_site.course.text import normalized, read_text
from looplab_site.files import read_sources, write_files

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
    index = LessonIndex(course_folder)
    listed, title = index.settings.lesson_ids, _one_line(title)
    if not title:
        raise CourseError(None, "Give the lesson a title.")
    if after and (after := index.resolve_id(after)) not in listed:
        hint = did_you_mean(after, listed)
        raise CourseError(None, f"course.toml does not list `{after}`.{hint}")
    lesson_id = _new_id(index, _slug(title), after)
    folder = index.folder / lesson_id
    # The id makes the exercise's name unique in the course.
    values = {"title": title, "exercise": "reply_" + lesson_id.replace("-", "_")}
    with _writing(folder):
        folder.mkdir()
        for name in ("lesson.md", "checks.py", "answers.md"):
            text = _TEMPLATES.get_template(f"{name}.jinja").render(values)
            (folder / name).write_text(text, encoding="utf-8")
        file = _as_notebook(folder / "lesson.md") if notebook else folder / "lesson.md"
        _add_to_list(index.settings.file, lesson_id, after)
    return file


def copy_lesson(course_folder: Path, lesson_id: str) -> Path:
    """Copies a bundled lesson into the course, where it takes the bundled one's place."""
    index = LessonIndex(course_folder)
    lesson_id = index.resolve_id(lesson_id)
    if lesson_id not in index.bundled:
        hint = did_you_mean(lesson_id, index.bundled)
        raise CourseError(None, f"There is no bundled lesson `{lesson_id}`.{hint}")
    folder = index.folder / lesson_id
    if folder.exists():
        raise CourseError(None, f"{folder} is there already. Edit it, or move it away first.")
    with _writing(folder):
        # Not the permissions: an installed package's files may be read-only.
        write_files(read_sources(index.bundled[lesson_id]), folder)
        if lesson_id not in index.settings.lesson_ids:
            before = [other for other in index.settings.lesson_ids if other < lesson_id]
            _add_to_list(index.settings.file, lesson_id, max(before, default=None), first=True)
    return folder / "lesson.md"


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CourseError(None, f"Could not write to {folder}: {error.strerror}.") from error


def _one_line(text: str) -> str:
    return " ".join(normalized(text).split())


def _slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title.lower())
    words = re.findall(r"[a-z0-9]+", re.sub(r"[\u0300-\u036f'’]", "", letters))
    return "-".join(words)[:_MAX_SLUG].strip("-") or "lesson"


def _new_id(index: LessonIndex, slug: str, after: str | None) -> str:
    """An id that sorts just after its neighbour's, so that it inherits the same agent so far."""
    listed = index.settings.lesson_ids
    previous = after or (listed[-1] if listed else "")
    number = int(match[0]) if (match := re.match(r"\d+", previous)) else 0
    prefixes = (f"{n:02}" for n in itertools.count(number + 1))
    if after or any(lesson in index.bundled for lesson in listed):
        letters = (f"{number:02}{letter}" for letter in string.ascii_lowercase[1:])
        prefixes = (prefix for prefix in itertools.chain(letters, prefixes))
    taken = {
        name.partition("-")[0] for name in [*listed, *(p.name for p in index.folder.iterdir())]
    }
    ids = (f"{prefix}-{slug}" for prefix in prefixes if prefix not in taken)
    return next(lesson_id for lesson_id in ids if lesson_id not in index.bundled)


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
    # Imported late, as it would slow every command.
    import nbformat

    v4: Any = nbformat.v4
    kernel = {**KERNELSPEC, "name": "python3", "display_name": "Python 3"}
    notebook = v4.new_notebook(metadata={"kernelspec": kernel})
    for cell in read_cells(markdown)[1]:
        comment = "# tags: {}\n" if cell.kind == "code" else "<!-- tags: {} -->\n"
        source = (comment.format(", ".join(sorted(cell.tags))) if cell.tags else "") + cell.source
        new_cell = v4.new_code_cell if cell.kind == "code" else v4.new_markdown_cell
        notebook.cells.append(new_cell(source))
    file = markdown.with_suffix(".ipynb")
    file.write_text(v4.writes(notebook) + "\n", encoding="utf-8")
    markdown.unlink()
    return file
