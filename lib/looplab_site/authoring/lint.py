"""Runs ruff on lesson code. Each cell is read after those before it, as a notebook runs them."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from looplab_site.course import Cell, CourseError, Lesson, Problem, load_course

from .answers import read_answers

_RULES = "E,F,W,B,UP,SIM"
# Normal in a notebook: a name defined again, a bare value on the last line, imports further down.
_IGNORED = "F811,B018,E402"
# Starters are unfinished and wrong answers are wrong on purpose, so only their layout is judged.
_UNFINISHED = ("B", "SIM", "F841", "F401")
_WRONG = ("B", "SIM", "F", "UP", "E7")


@dataclass(frozen=True)
class _Notebook:
    cells: list[Cell]
    # The cells to judge, by index, each with the rules that it is spared.
    judged: dict[int, tuple[str, ...]]


def lint_course(folder: Path | str, only: Sequence[str] | None = None) -> list[Problem]:
    lessons = load_course(folder, only).lessons
    notebooks = [notebook for lesson in lessons for notebook in _notebooks(lesson)]
    with tempfile.TemporaryDirectory(prefix="looplab-") as scratch:
        for number, notebook in enumerate(notebooks):
            _write(Path(scratch, f"{number}.ipynb"), notebook.cells)
        rules = ["--select", _RULES, "--ignore", _IGNORED, "--config", "builtins=['display']"]
        findings = json.loads(_ruff(scratch, "check", *rules, "--output-format", "json"))
        problems = [problem for found in findings for problem in _finding(found, notebooks)]
        _ruff(scratch, "format")
        for number, notebook in enumerate(notebooks):
            problems += _layout(notebook, Path(scratch, f"{number}.ipynb"))
    return sorted(set(problems), key=lambda p: (p.place.file, p.place.cell or 0, p.place.line))


def _notebooks(lesson: Lesson) -> Iterator[_Notebook]:
    answers = read_answers(lesson)
    solved: list[Cell] = []
    for cell in lesson.code_cells:
        if exercise := cell.exercise:
            if not exercise.has_gap:
                yield _Notebook([*solved, cell], {len(solved): _UNFINISHED})
            for answer in (answer for answer in answers if answer.exercise == exercise.name):
                spared = _WRONG if answer.advice else ()
                yield _Notebook([*solved, answer.cell], {len(solved): spared})
        if "raises" not in cell.tags:
            solved.append(cell.solved)
    # A generated cell's code is judged in the lessons that it came from.
    yield _Notebook(solved, {i: () for i, cell in enumerate(solved) if "so-far" not in cell.tags})


def _write(path: Path, cells: list[Cell]) -> None:
    empty: dict[str, Any] = {"metadata": {}, "execution_count": None, "outputs": []}
    content = [{"cell_type": "code", "source": cell.complete_source, **empty} for cell in cells]
    notebook = {"cells": content, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook), encoding="utf-8")


def _ruff(folder: str, *arguments: str) -> str:
    options = ["--isolated", "--no-cache", "--line-length", "100", "--target-version", "py311"]
    done = subprocess.run(
        [sys.executable, "-m", "ruff", *arguments, *options, "--no-respect-gitignore", folder],
        capture_output=True,
        encoding="utf-8",
    )
    if "No module named ruff" in done.stderr:
        raise CourseError(None, "Linting needs ruff. Install it with `pip install ruff`.")
    if arguments[0] == "check" and done.returncode > 1:
        raise CourseError(None, f"ruff failed: {done.stderr.strip()}")
    return done.stdout


def _finding(found: dict[str, Any], notebooks: list[_Notebook]) -> Iterator[Problem]:
    notebook = notebooks[int(Path(found["filename"]).stem)]
    index, code = found["cell"] - 1, found["code"] or "syntax"
    if index in notebook.judged and not code.startswith(notebook.judged[index]):
        place = notebook.cells[index].place.down(found["location"]["row"] - 1)
        yield Problem(place, f"{code} {found['message']}")


def _layout(notebook: _Notebook, formatted: Path) -> Iterator[Problem]:
    cells = json.loads(formatted.read_text(encoding="utf-8"))["cells"]
    for index in notebook.judged:
        cell = notebook.cells[index]
        wanted = "".join(cells[index]["source"]).split("\n")
        for down, (line, better) in enumerate(zip(cell.source.split("\n"), wanted, strict=False)):
            if line != better:
                shown = "\n".join(f"    {text}" for text in wanted[down : down + 6])
                yield Problem(cell.place.down(down), f"ruff would format this as:\n{shown}")
                break
