"""A lesson's outputs for its reading page: run once with the solutions, which stay out of sight."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from looplab import exercises, tracing
from looplab.hosts import Bundle, notes
from looplab_site.authoring.runner import LessonRun
from looplab_site.authoring.workers import each_lesson
from looplab_site.cache import fingerprint
from looplab_site.course import Course, CourseError, Lesson, Place, Problem, published_checks
from looplab_site.course.graded import gives_away, secret_lines
from looplab_site.files import LIB, read_json

ERROR = "error"
_WITHHELD = "This output would give away a solution, so it appears only in the live notebook."
_AFTER_GRADED = "This output follows a graded exercise, so it appears only in the live notebook."
# The code that decides what a lesson's outputs are.
_CODE = ("looplab", "practice_model", "looplab_site/authoring", "looplab_site/course")
_KEEP_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Saved:
    # By cell id.
    outputs: dict[str, list[Bundle]]
    # Why the outputs end early, if they do.
    problem: Problem | None = None


def saved_outputs(
    course: Course, cache: Path, on_lesson: Callable[[Lesson], None] | None
) -> dict[str, Saved]:
    """By lesson id. Only lessons whose code has changed are run."""
    cache.mkdir(parents=True, exist_ok=True)
    _forget_unused(cache)
    code = [Path(__file__), *(LIB / folder for folder in _CODE)]
    python = fingerprint(sys.version, *course.settings.packages, *code)
    files = {each.id: cache / f"{_cache_key(each, python)}.json" for each in course.published}
    saved = {}
    for lesson_id, file in files.items():
        with suppress(OSError, ValueError):
            os.utime(file)
            saved[lesson_id] = Saved(read_json(file))
    for lesson, result in each_lesson(_run, [x for x in course.published if x.id not in saved]):
        saved[lesson.id] = result = Saved({}, result) if isinstance(result, Problem) else result
        if not result.problem:
            draft = files[lesson.id].with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(result.outputs), encoding="utf-8")
            draft.replace(files[lesson.id])
        if on_lesson:
            on_lesson(lesson)
    return saved


def _run(lesson: Lesson) -> Saved:
    hidden = [exercise.solution.source for exercise in lesson.exercises if exercise.solution]
    hidden += [cell.complete_source for cell in lesson.cells if cell.complete_source != cell.source]
    secrets = _secrets(lesson)
    outputs: dict[str, list[Bundle]] = {}
    after_graded = False
    try:
        with tracing.hiding(hidden), LessonRun(lesson) as run:
            for cell in run.run_all_cells():
                result = run.run(cell.solved)
                if result.error and "raises" not in cell.tags:
                    message = f"This cell raised {result.error_text}"
                    return Saved(outputs, Problem(result.place_in_cell, message))
                shown = [
                    o for o in result.outputs if any(o.values()) and exercises.MIME_TYPE not in o
                ]
                if result.error:
                    shown.append({ERROR: True, "text/plain": result.error_text})
                after_graded |= cell.exercise in lesson.withheld
                if after_graded and shown:
                    shown = [{notes.MIME: {}, "text/plain": _AFTER_GRADED}]
                if not cell.exercise:
                    outputs[cell.id] = [_without_solutions(output, secrets) for output in shown]
    except CourseError as error:
        return Saved(outputs, Problem(error.place or Place(lesson.file), error.message))
    return Saved(outputs)


def _secrets(lesson: Lesson) -> list[set[str]]:
    """The lines of each solution, and of the earlier ones that the lesson builds on unseen."""
    sources = [exercise.solution.source for exercise in lesson.exercises if exercise.solution]
    sources += [part for cell in lesson.cells for part in cell.with_solutions.split("\n\n\n")]
    return [lines for source in sources if (lines := secret_lines(source, lesson.cells))]


def _without_solutions(output: Bundle, secrets: list[set[str]]) -> Bundle:
    """A cell may print source code, as one that exports the agent does."""
    as_json: Bundle = json.loads(json.dumps(output, default=repr))
    text = "\n".join(_strings(as_json))
    if any(gives_away(text, lines) for lines in secrets):
        return {notes.MIME: {}, "text/plain": _WITHHELD}
    return as_json


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _cache_key(lesson: Lesson, python: str) -> str:
    cells = (cell for cell in lesson.written_cells if cell.kind == "code")
    code = [(c.id, c.source, c.complete_source, sorted(c.tags)) for c in cells]
    # Prose counts only through what it reveals of a solution.
    secrets = list(map(sorted, _secrets(lesson)))
    graded = [exercise.name for exercise in lesson.withheld]
    inputs = [code, secrets, graded, published_checks(lesson), list(lesson.files)]
    return fingerprint(python, json.dumps(inputs), *lesson.files.values())


def _forget_unused(folder: Path) -> None:
    for path in folder.glob("*.json"):
        with suppress(FileNotFoundError):  # Another build got there first.
            if time.time() - path.stat().st_mtime > _KEEP_SECONDS:
                path.unlink()
