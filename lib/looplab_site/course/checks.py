"""A lesson's checks, as the sources of Python modules that register them."""

from .model import Lesson
from .text import read_text


def published_checks(lesson: Lesson) -> str:
    """What runs in the learner's browser. Empty if the lesson has no checks."""
    return read_text(lesson.checks) if lesson.checks else ""


def marking_checks(lesson: Lesson) -> list[str]:
    """The published checks, then those that stay off the site, which may omit an exercise."""
    hidden = read_text(lesson.hidden_checks) if lesson.hidden_checks else ""
    return [source for source in (published_checks(lesson), hidden) if source]
