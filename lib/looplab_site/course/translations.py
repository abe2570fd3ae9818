"""Lessons may share exercise names only as copies of one another, such as translations."""

import re
from collections.abc import Sequence
from itertools import combinations

from .definitions import names_bound
from .model import Cell, Lesson
from .problems import CourseError, Place

_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8})*", re.IGNORECASE)


def language_tag(written: object, place: Place) -> str:
    # YAML reads Norwegian's `no` as false.
    tag = "no" if written is False else str(written).strip().replace("_", "-")
    if not _LANGUAGE.fullmatch(tag):
        raise CourseError(place, '`language` must be a code such as "en", "es" or "pt-BR".')
    return tag


def are_copies(one: Lesson, other: Lesson) -> bool:
    """One has all of the other's exercises, and their starters define the same names."""
    fewer, more = sorted((_starters(one), _starters(other)), key=len)
    return bool(fewer) and all(
        name in more and names_bound(starter) == names_bound(more[name])
        for name, starter in fewer.items()
    )


def require_unique_exercises(lessons: Sequence[Lesson]) -> None:
    for lesson in lessons:
        starters = _starters(lesson)
        for cell in lesson.cells:
            if cell.exercise and (first := starters[cell.exercise.name]) is not cell:
                raise _taken(cell.exercise.name, cell, first, "Rename one.")
    for earlier, later in combinations(lessons, 2):
        firsts, seconds = _starters(earlier), _starters(later)
        shared = [name for name in seconds if name in firsts]
        if shared and not are_copies(earlier, later):
            advice = (
                "Rename one. A translation may share names, if it has the same exercises and "
                "their starters define the same functions and variables."
            )
            raise _taken(shared[0], seconds[shared[0]], firsts[shared[0]], advice)


def _starters(lesson: Lesson) -> dict[str, Cell]:
    starters: dict[str, Cell] = {}
    for cell in lesson.cells:
        if cell.exercise:
            starters.setdefault(cell.exercise.name, cell)
    return starters


def _taken(name: str, cell: Cell, first: Cell, advice: str) -> CourseError:
    message = f"The exercise name `{name}` is taken, at {first.last_line}. {advice}"
    return CourseError(cell.last_line, message)
