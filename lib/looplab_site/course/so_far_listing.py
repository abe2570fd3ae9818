"""so-far.json: the pieces of "the agent so far" that a learner's own code can stand in for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .definitions import Definition, kept_definitions, kept_statements
from .model import Cell, Course, Lesson
from .problems import CourseError
from .so_far import as_published, write_so_far


def so_far_listing(course: Course) -> dict[str, Any]:
    history = [found for lesson in course.lessons for found in kept_definitions(lesson)]
    pieces: dict[tuple[str, str], dict[str, Any]] = {}
    for definition in history:
        name, *others = definition.binds
        if definition.exercise and definition.replaces(name) and not others:
            # A translation repeats its original's exercises.
            pieces.setdefault((definition.exercise, name), _piece(course, definition, history))
    starts = [
        {"source": source, "exercises": [e for (e, _), p in pieces.items() if p["ours"] in source]}
        for source in _starts(course.lessons)
    ]
    return {"version": 1, "pieces": list(pieces.values()), "starts": starts}


def _piece(course: Course, definition: Definition, history: list[Definition]) -> dict[str, Any]:
    [name] = definition.binds
    end = max(i for i, other in enumerate(history) if other.lesson_id == definition.lesson_id)
    shared: dict[str, list[int]] = {}
    for other in history[: end + 1]:
        for each in sorted(other.binds):
            given = other.is_block and not other.exercise
            shared[each] = [*shared.get(each, []), other.digest] if given else []
    return {
        "exercise": definition.exercise,
        "name": name,
        "lesson": definition.lesson_id,
        "where": _called(course.lesson(definition.lesson_id)),
        "ours": as_published(definition),
        "withheld": definition.withheld,
        "shared": shared,
        "rewritten": [
            {"digest": other.digest, "where": _called(course.lesson(other.lesson_id))}
            for other in history[history.index(definition) + 1 :]
            if name in other.binds and not other.exercise
        ],
    }


def _called(lesson: Lesson) -> str:
    return f"lesson {lesson.number}" if lesson.number else f"the lesson “{lesson.title}”"


def _starts(lessons: Sequence[Lesson]) -> Iterator[str]:
    """After each lesson that keeps code: all that the lessons still to come ask for."""
    kept: list[Definition] = []
    for index, lesson in enumerate(lessons):
        added, later = list(kept_statements(lesson)), list(_so_far_cells(lessons[index + 1 :]))
        kept += added
        known = {name for statement in kept for name in statement.binds}
        names = list(dict.fromkeys(n for cell in later for n in _asked_by(cell) if n in known))
        if added and names:
            # Such as the line that creates a database's table.
            setting_up = [
                one.source
                for one in kept
                if not (one.binds or one.exercise) and one.changes and one.uses <= {*names}
                if not one.is_import
            ]
            asking = replace(later[0], source=", ".join(names), metadata={})
            with suppress(CourseError):  # The code builds on a lesson that the course leaves out.
                cell = write_so_far(asking, replace(lesson, cells=()), lessons[: index + 1])
                yield "\n\n\n".join(filter(None, [cell.source, "\n".join(setting_up)]))


def _so_far_cells(lessons: Sequence[Lesson]) -> Iterator[Cell]:
    return (cell for lesson in lessons for cell in lesson.cells if "so-far" in cell.tags)


def _asked_by(cell: Cell) -> list[str]:
    return cell.source.partition("\n")[0].partition(": ")[2].split(", ")
