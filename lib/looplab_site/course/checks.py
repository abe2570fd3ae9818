"""A lesson's checks, as the sources of Python modules that register them."""

import re

from .model import Lesson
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
        if exercise := cell.exercise:
            tests = (exercise.all_tests or None) if hidden else exercise.tests
            if tests is not None:
                defined = _DEFINED.findall(cell.source)
                sources = [without_magics(test.source) for test in tests]
                calls.append(f"register_tests({exercise.name!r}, {defined!r}, {sources!r})\n")
    return _HEADER + "".join(calls) if calls else ""
