"""A lesson's outputs for its reading page: run once with the solutions, which stay out of sight."""

import hashlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from looplab import tracing
from looplab.hosts import Bundle, notes
from looplab_site.authoring.results import CHECK_MIME
from looplab_site.authoring.runner import CELL_SECONDS, LessonRun
from looplab_site.authoring.workers import each_lesson
from looplab_site.cache import fingerprint
from looplab_site.course import CourseError, Lesson, Place, Problem, published_checks
from looplab_site.course.graded import gives_away, secret_lines

ERROR = "error"
_WITHHELD = "This output would give away a solution, so it appears only in the live notebook."
_AFTER_GRADED = "This output follows a graded exercise, so it appears only in the live notebook."
_KEEP_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Saved:
    # By cell id.
    outputs: dict[str, list[Bundle]]
    # Why the outputs end early, if they do.
    problem: Problem | None = None


def saved_outputs(
    lessons: Sequence[Lesson], cache_dir: Path | None, on_lesson: Callable[[Lesson], None] | None
) -> dict[str, Saved]:
    """By lesson id. Only lessons whose code has changed are run."""
    cache = _Cache(cache_dir)
    saved = {lesson.id: found for lesson in lessons if (found := cache.read(lesson))}
    waiting = [lesson for lesson in lessons if lesson.id not in saved]
    for lesson, result in each_lesson(_run, waiting, patience=CELL_SECONDS):
        saved[lesson.id] = Saved({}, result) if isinstance(result, Problem) else result
        cache.write(lesson, saved[lesson.id])
        if on_lesson:
            on_lesson(lesson)
    return saved


def _run(lesson: Lesson, reached: Callable[[Place], None]) -> Saved:
    hidden = [exercise.solution.source for exercise in lesson.exercises if exercise.solution]
    hidden += [cell.complete_source for cell in lesson.cells if cell.complete_source != cell.source]
    secrets = _secrets(lesson)
    outputs: dict[str, list[Bundle]] = {}
    after_graded = False
    try:
        with tracing.hiding(hidden), LessonRun(lesson, reached=reached) as run:
            for cell in run.run_all_cells():
                result = run.run(run.solved(cell))
                if result.error and "raises" not in cell.tags:
                    message = f"This cell raised {result.error_text}"
                    return Saved(outputs, Problem(result.place_in_cell, message))
                shown = [o for o in result.outputs if CHECK_MIME not in o and any(o.values())]
                if result.error:
                    shown.append({ERROR: True, "text/plain": result.error_text})
                after_graded |= cell.exercise in lesson.withheld
                if after_graded and shown:
                    shown = [{notes.MIME: {}, "text/plain": _AFTER_GRADED}]
                if not cell.exercise:
                    outputs[cell.id] = [_screened(output, secrets) for output in shown]
    except CourseError as error:
        return Saved(outputs, Problem(error.place or Place(lesson.file), error.message))
    return Saved(outputs)


def _secrets(lesson: Lesson) -> list[set[str]]:
    """The lines of each solution, and of the earlier ones that the lesson builds on unseen."""
    sources = [exercise.solution.source for exercise in lesson.exercises if exercise.solution]
    sources += [part for cell in lesson.cells for part in cell.with_solutions.split("\n\n\n")]
    return [lines for source in sources if (lines := secret_lines(source, lesson.cells))]


def _screened(output: Bundle, secrets: list[set[str]]) -> Bundle:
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


class _Cache:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            library = Path(__file__).resolve().parents[2]
            code = ("looplab", "practice_model", "looplab_site/authoring")
            # It names the folder of the course's packages, which changes when they do.
            packages = os.getenv("PYTHONPATH", "")
            self._code = fingerprint(
                sys.version, packages, Path(__file__), *(library / c for c in code)
            )
            _forget_unused(folder)

    def read(self, lesson: Lesson) -> Saved | None:
        if not self._folder:
            return None
        path = self._folder / self._name(lesson)
        try:
            os.utime(path)
            return Saved(json.loads(path.read_bytes()))
        except (OSError, ValueError):
            return None

    def write(self, lesson: Lesson, saved: Saved) -> None:
        if self._folder and not saved.problem:
            path = self._folder / self._name(lesson)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(saved.outputs), encoding="utf-8")
            draft.replace(path)

    def _name(self, lesson: Lesson) -> str:
        cells = (cell for cell in lesson.written_cells if cell.kind == "code")
        code = [(c.id, c.source, c.complete_source, sorted(c.tags)) for c in cells]
        # Prose counts only through what it reveals of a solution.
        secrets = list(map(sorted, _secrets(lesson)))
        graded = [exercise.name for exercise in lesson.withheld]
        inputs = [self._code, code, secrets, graded, published_checks(lesson), list(lesson.files)]
        digest = hashlib.sha256(json.dumps(inputs).encode())
        for path in lesson.files.values():
            digest.update(hashlib.sha256(path.read_bytes()).digest())
        return f"{digest.hexdigest()[:24]}.json"


def _forget_unused(folder: Path) -> None:
    for path in folder.glob("*.json"):
        try:
            if time.time() - path.stat().st_mtime > _KEEP_SECONDS:
                path.unlink()
        except FileNotFoundError:
            continue  # Another build got there first.
