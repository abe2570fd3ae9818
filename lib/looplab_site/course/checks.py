"""A lesson's checks, as the sources of Python modules that register them."""

import re

from .model import Cell, Lesson
from .python import without_magics
from .text import read_text

_HEADER = "from looplab.exercises.asserts import register_tests\n\n"
_DEFINED = re.compile(r"^(?:async +def|def|class) +(\w+)", re.MULTILINE)


def published_checks(lesson: Lesson) -> str:
    """What runs in the learner's browser. Empty if the lesson has no checks."""
    written = read_text(lesson.checks) if lesson.checks else ""
    return "\n".join(filter(None, [written, checks_from_tests(lesson)]))


def marking_checks(lesson: Lesson) -> list[str]:
    """The published checks, then those that stay off the site, which may omit an exercise."""
    hidden = read_text(lesson.hidden_checks) if lesson.hidden_checks else ""
    sources = (published_checks(lesson), checks_from_tests(lesson, hidden=True), hidden)
    return [source for source in sources if source]


def checks_from_tests(lesson: Lesson, hidden: bool = False) -> str:
    """Checks that run nbgrader's test cells: as students see them, or with the hidden tests."""
    calls = []
    for cell in lesson.cells:
        if not (exercise := cell.exercise):
            continue
        if not hidden and exercise.tests is not None:
            calls.append(_call(cell, exercise.name, exercise.tests))
        if hidden and exercise.all_tests:
            calls.append(_call(cell, exercise.name, exercise.all_tests))
    return _HEADER + "".join(calls) if calls else ""


def _call(starter: Cell, name: str, tests: tuple[Cell, ...]) -> str:
    sources = [without_magics(test.source) for test in tests]
    return f"register_tests({name!r}, {_DEFINED.findall(starter.source)!r}, {sources!r})\n"
