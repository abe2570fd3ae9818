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
from looplab_site.course import CourseError, Lesson, Place, Problem

ERROR = "error"
_WITHHELD = "This output would give away a solution, so it appears only in the live notebook."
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
    solutions = [exercise.solution.source for exercise in lesson.exercises if exercise.solution]
    secrets = [_only_in(solution, lesson) for solution in solutions]
    outputs: dict[str, list[Bundle]] = {}
    try:
        with tracing.hiding(solutions), LessonRun(lesson, reached=reached) as run:
            for cell in run.run_all_cells():
                result = run.run(run.solved(cell))
                if result.error and "raises" not in cell.tags:
                    message = f"This cell raised {result.error_text}"
                    return Saved(outputs, Problem(result.place_in_cell, message))
                shown = [output for output in result.outputs if CHECK_MIME not in output]
                if result.error:
                    shown.append({ERROR: True, "text/plain": result.error_text})
                if not cell.exercise:
                    outputs[cell.id] = [_screened(output, secrets) for output in shown]
    except CourseError as error:
        return Saved(outputs, Problem(error.place or Place(lesson.file), error.message))
    return Saved(outputs)


def _only_in(solution: str, lesson: Lesson) -> set[str]:
    """The solution's lines that a reader cannot see anywhere in the lesson."""
    visible = "\n".join(cell.source for cell in lesson.cells)
    lines = (line.partition("  #")[0].strip() for line in solution.split("\n"))
    return {line for line in lines if len(line) > 8 and line not in visible}


def _screened(output: Bundle, secrets: list[set[str]]) -> Bundle:
    """A cell may print source code, as one that exports the agent does."""
    as_json: Bundle = json.loads(json.dumps(output, default=repr))
    text = "\n".join(_strings(as_json))
    if any(2 * sum(line in text for line in lines) > len(lines) for lines in secrets):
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
            self._code = fingerprint(sys.version, Path(__file__), *(library / c for c in code))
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
        code = [(c.id, c.source, sorted(c.tags)) for c in lesson.cells if c.kind == "code"]
        solutions = [e.solution.source for e in lesson.exercises if e.solution]
        # Prose counts only through what it reveals of a solution.
        secrets = [sorted(_only_in(solution, lesson)) for solution in solutions]
        digest = hashlib.sha256(json.dumps([self._code, code, solutions, secrets]).encode())
        digest.update(lesson.checks.read_bytes() if lesson.checks else b"")
        return f"{digest.hexdigest()[:24]}.json"


def _forget_unused(folder: Path) -> None:
    for path in folder.glob("*.json"):
        try:
            if time.time() - path.stat().st_mtime > _KEEP_SECONDS:
                path.unlink()
        except FileNotFoundError:
            continue  # Another build got there first.
