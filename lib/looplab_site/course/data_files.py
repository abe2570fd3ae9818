"""Finds the files beside a lesson that it uses. Only those are published."""

import ast
import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from .model import Lesson
from .problems import CourseError, Place
from .prose import file_name, local_links
from .python import module_cell, parse
from .text import MAX_BYTES, normalized

MAX_FILES = 200
_PRIVATE = {"lesson.md", "lesson.ipynb", "checks.py", "hidden_checks.py", "answers.md"}


def data_files(lesson: Lesson, listed: Iterable[str], place: Place) -> dict[str, Path]:
    """What its code names or imports, and what is `listed` in the front matter, at `place`."""
    available = _files_beside(lesson)
    found: dict[str, Path] = {}
    for pattern in listed:
        if not (matches := _matching(pattern, available)):
            raise CourseError(place, f"No file in the lesson's folder matches `{pattern}`.")
        found |= matches
    waiting = [cell for cell in lesson.written_cells if cell.kind == "code"] if available else []
    while waiting:
        for pattern in _names_in(parse(waiting.pop())):
            for name, path in _matching(pattern, available).items():
                if name not in found and path.suffix == ".py":
                    waiting.append(module_cell(path))
                found[name] = path
    return _within_limits(found, lesson)


def linked_files(lesson: Lesson) -> dict[str, Path]:
    """What its prose links to, by the link's target."""
    available = _files_beside(lesson)
    prose = (cell for cell in lesson.written_cells if cell.kind == "markdown")
    targets = (file_name(target) for cell in prose for _, target in local_links(cell))
    return _within_limits({name: available[name] for name in targets if name in available}, lesson)


def _files_beside(lesson: Lesson) -> dict[str, Path]:
    found = {}
    for folder, folders, names in os.walk(lesson.folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            name = normalized(path.relative_to(lesson.folder).as_posix())
            if name not in _PRIVATE and path.is_file():
                found[name] = path
    return found


def _matching(pattern: str, available: dict[str, Path]) -> dict[str, Path]:
    """By name, as the contents of a folder, or by a glob."""
    wanted = PurePosixPath("/", normalized(pattern))
    if pattern.startswith("/") or not wanted.name:
        return {}
    return {
        name: path
        for name, path in available.items()
        for candidate in [PurePosixPath("/", name)]
        if candidate.is_relative_to(wanted) or candidate.match(str(wanted))
    }


def _names_in(tree: ast.Module) -> Iterator[str]:
    """Each string that could be a path, and the files that each import could mean."""
    # The key in `row["data"]` is not the folder `data`.
    passed_over = {id(n.slice) for n in ast.walk(tree) if isinstance(n, ast.Subscript)}
    passed_over |= {id(key) for n in ast.walk(tree) if isinstance(n, ast.Dict) for key in n.keys}
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (file for alias in names for file in _module_files(alias.name))
            case ast.ImportFrom(module=str(module), level=0):
                yield from _module_files(module)
            case ast.JoinedStr(values=values):
                passed_over |= set(map(id, values))
                parts = [getattr(part, "value", None) for part in values]
                pattern = "".join(glob.escape(p) if isinstance(p, str) else "*" for p in parts)
                if _is_specific(pattern):
                    yield pattern
            case ast.Constant(value=str(text)) if id(node) not in passed_over and len(text) < 200:
                if _is_specific(text):
                    yield text


def _is_specific(pattern: str) -> bool:
    """`"*"` is more often a sign than a wish for every file, and `"*.py"` a search of others."""
    return "*" not in pattern or (
        bool(pattern.strip("*./"))
        and not pattern.endswith(("*.py", "*.md", "*.ipynb"))
        and ("/" in pattern or "." in pattern)
    )


def _module_files(module: str) -> tuple[str, str]:
    top = module.partition(".")[0]
    return f"{top}.py", f"{top}/*.py"


def _within_limits(files: dict[str, Path], lesson: Lesson) -> dict[str, Path]:
    size = sum(path.stat().st_size for path in files.values())
    if len(files) > MAX_FILES or size > MAX_BYTES:
        largest = max(files, key=lambda name: files[name].stat().st_size)
        raise CourseError(
            Place(lesson.file),
            f"This lesson uses {len(files)} files of {size / 10**6:.1f} MB in all, the largest "
            f"being `{largest}`. The limit is {MAX_FILES} files and {MAX_BYTES // 10**6} MB.",
        )
    return dict(sorted(files.items()))
