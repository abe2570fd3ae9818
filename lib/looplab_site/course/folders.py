"""Where courses and lessons are on disk."""

import re
from pathlib import Path

from looplab_site.files import LIB

from .problems import CourseError, Place, did_you_mean
from .text import normalized

LESSON_FILES = ("lesson.md", "lesson.ipynb")
# An id becomes a file name, a URL and part of a module's name.
LESSON_ID = re.compile(r"\w(?:[\w -]*\w)?")


def bundled_lessons_folder() -> Path:
    """The course that comes with Looplab: inside the installed package, or in the checkout."""
    installed = LIB / "looplab_site" / "lessons"
    return installed if installed.is_dir() else LIB.parent / "lessons"


def settings_in(folder: Path) -> Path | None:
    """The folder's own course.toml, or the one in its lessons/."""
    paths = (folder / "course.toml", folder / "lessons" / "course.toml")
    return next(filter(Path.is_file, paths), None)


def settings_file(folder: Path) -> Path:
    """The course.toml in `folder`, which may also be that file itself."""
    if path := settings_in(folder):
        return path.resolve()
    if folder.is_file() and folder.suffix == ".toml":
        return folder.resolve()
    raise CourseError(
        None, f"There is no course.toml in {folder}. `looplab new course FOLDER` starts a course."
    )


def lesson_folders(course_folder: Path) -> dict[str, Path]:
    """Every lesson folder in a course folder by id, whether or not course.toml lists it."""
    files = sorted(path for name in LESSON_FILES for path in course_folder.glob(f"*/{name}"))
    folders = {normalized(path.parent.name): path.parent for path in files}
    return {name: folder for name, folder in folders.items() if LESSON_ID.fullmatch(name)}


def lesson_file(folder: Path) -> Path:
    files = [folder / name for name in LESSON_FILES if (folder / name).is_file()]
    if len(files) > 1:
        message = "This folder has both lesson.md and lesson.ipynb. Keep one of them."
        raise CourseError(Place(files[0]), message)
    return files[0]


def why_missing(lesson_id: str, course_folder: Path, known: list[str]) -> str:
    if not LESSON_ID.fullmatch(lesson_id):
        return (
            f"`{lesson_id}` cannot be a lesson's id. An id is the name of the lesson's folder, "
            "made of letters, digits, spaces, `-` and `_`."
        )
    if (course_folder / lesson_id).is_dir():
        return f"The folder `{lesson_id}` needs a file named lesson.md or lesson.ipynb."
    return (
        f"There is no lesson `{lesson_id}`, in this folder or among the bundled lessons."
        + did_you_mean(lesson_id, known)
    )
