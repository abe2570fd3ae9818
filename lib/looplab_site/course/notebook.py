"""What the site publishes for each lesson: the learner's notebook and its line in course.json."""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .cards import help_card, points_of, prediction_card
from .model import Cell, Course, Lesson
from .prose import IN_NOTEBOOK, data_url, file_path, place_images, relink
from .text import read_bytes

# Exactly what the Pyodide kernel reports, its version included. Any difference marks a notebook
# as edited when it opens, and the saved copy would then hide the instructor's later fixes.
KERNELSPEC = {"display_name": "Python (Pyodide)", "language": "python", "name": "python"}
LANGUAGE_INFO = {
    "codemirror_mode": {"name": "python", "version": 3},
    "file_extension": ".py",
    "mimetype": "text/x-python",
    "name": "python",
    "nbconvert_exporter": "python",
    "pygments_lexer": "ipython3",
    "version": "3.8",
}


def learner_notebook(course: Course, lesson: Lesson) -> dict[str, Any]:
    """Plain nbformat 4.5 JSON. The tests validate it: importing nbformat would slow each build."""
    cells = _cells(course, lesson)
    metadata = {
        "kernelspec": KERNELSPEC,
        "language_info": LANGUAGE_INFO,
        "looplab": {"version": 1, "id": lesson.id, "hash": _hash(cells)},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def manifest(course: Course) -> dict[str, Any]:
    settings = course.settings
    return {
        "version": 1,
        "title": settings.title,
        "language": settings.language,
        "solutions": bool(settings.solutions),
        "default_model": asdict(settings.model) if settings.model else None,
        "lessons": [_entry(course, lesson) for lesson in course.lessons],
        "projects": [_entry(course, project) for project in course.projects],
        "routes": [{"title": each.title, "lessons": [*each.lessons]} for each in settings.routes],
    }


def _entry(course: Course, lesson: Lesson) -> dict[str, Any]:
    return {
        "id": lesson.id,
        "title": lesson.title,
        "page": page_url(lesson),
        "notebook": notebook_url(lesson),
        "file": f"app/files/{quote(lesson.id)}.ipynb",
        "part": lesson.part,
        "summary": lesson.summary,
        "minutes": lesson.minutes,
        "language": lesson.language,
        "hash": _hash(_cells(course, lesson)),
        "files": [_file(lesson, name, path) for name, path in lesson.files.items()],
        "exercises": [
            {"name": each.name, "optional": each.optional, **points_of(each)}
            for each in lesson.exercises
        ],
    }


def _file(lesson: Lesson, name: str, path: Path) -> dict[str, str]:
    digest = hashlib.sha256(read_bytes(path)).hexdigest()[:16]
    return {"name": name, "url": quote(file_path(lesson, name)), "hash": digest}


def page_url(lesson: Lesson) -> str:
    return f"read/{quote(lesson.id)}.html"


def notebook_url(lesson: Lesson) -> str:
    return f"app/notebooks/index.html?path={quote(lesson.id)}.ipynb"


def _hash(cells: list[dict[str, Any]]) -> str:
    return hashlib.sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()[:16]


def _cells(course: Course, lesson: Lesson) -> list[dict[str, Any]]:
    return [
        _code(course, lesson, cell) if cell.kind == "code" else _markdown(course, lesson, cell)
        for cell in lesson.cells
    ]


def _code(course: Course, lesson: Lesson, cell: Cell) -> dict[str, Any]:
    metadata: dict[str, Any] = {"trusted": True}
    may_raise = "raises" in cell.tags or (cell.exercise and cell.exercise.has_gap)
    tags = (cell.tags - {"keep"}) | ({"raises-exception"} if may_raise else set())
    if tags:
        metadata["tags"] = sorted(tags)
    # One with a gap for the learner's own code starts unfolded.
    if "so-far" in cell.tags and cell.source == cell.complete_source:
        metadata["jupyter"] = {"source_hidden": True}
    if cell.exercise:
        metadata["looplab"] = {"exercise": help_card(course, lesson, cell.exercise, IN_NOTEBOOK)}
    return {
        "cell_type": "code",
        "id": cell.id,
        "metadata": metadata,
        "source": cell.source,
        "execution_count": None,
        "outputs": [],
    }


def _markdown(course: Course, lesson: Lesson, cell: Cell) -> dict[str, Any]:
    source = cell.source
    metadata: dict[str, Any] = {}
    if cell.prediction:
        options = "\n".join(f"- {option.text}" for option in cell.prediction.options)
        source = f"{cell.prediction.question}\n\n{options}"
        card = prediction_card(course, lesson, cell, cell.prediction, IN_NOTEBOOK)
        metadata = {"tags": ["predict"], "looplab": {"predict": card}}
    # A lesson writes `py` to keep a block from being a cell, but Jupyter colours only `python`.
    source = re.sub(r"(?m)^([ >]*```+)py[ \t]*$", r"\1python", source)
    # Jupyter shows no SVG from an attachment.
    attached = {t: image for t, image in cell.images.items() if image[0] != "image/svg+xml"}
    names = {target: f"{n}{Path(target).suffix.lower()}" for n, target in enumerate(attached)}
    source = place_images(
        source, cell, lambda t: f"attachment:{names[t]}" if t in names else data_url(cell.images[t])
    )
    attachments = {names[target]: dict([image]) for target, image in attached.items()}
    return {
        "cell_type": "markdown",
        "id": cell.id,
        "metadata": metadata,
        "source": relink(source, course, IN_NOTEBOOK, lesson),
        **({"attachments": attachments} if attachments else {}),
    }
