"""Which exercises carry points, and whose solutions the site may show."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from .model import Cell, Exercise, Lesson, Settings
from .problems import CourseError, Place
from .text import read_bytes

# A line such as `else:` tells nothing.
_SHORT_LINE = 8
_FUNCTION = re.compile(r"^(?:async +)?def +(\w+)", re.MULTILINE)


def with_course_rules(lesson: Lesson, settings: Settings) -> Lesson:
    """A graded solution is shown only once `solutions` names its lesson."""

    def with_points(cell: Cell) -> Cell:
        if not cell.exercise or cell.exercise.name not in settings.points:
            return cell
        points = settings.points[cell.exercise.name]
        return replace(cell, exercise=replace(cell.exercise, points=points))

    named = isinstance(settings.solutions, tuple) and lesson.id in settings.solutions
    return replace(
        lesson,
        cells=tuple(map(with_points, lesson.cells)),
        language=lesson.language or settings.language,
        shows_solutions=named or settings.solutions is True,
        shows_graded_solutions=named,
    )


def require_solutions_withheld(lessons: Sequence[Lesson]) -> None:
    """Raises if the site would show a graded solution, or a reworking of it."""
    for lesson in lessons:
        for exercise in lesson.withheld:
            for other, place in _giveaways(exercise, lesson, lessons):
                remedy = "Change it" if other is lesson else f"Change it, or leave {other.id} out,"
                raise CourseError(
                    place,
                    f"This gives away the solution of the graded exercise `{exercise.name}`. "
                    f"{remedy} until the work is handed in. Then "
                    f'`solutions = ["{lesson.id}"]` in course.toml allows it.',
                )


def _giveaways(
    exercise: Exercise, lesson: Lesson, lessons: Sequence[Lesson]
) -> Iterator[tuple[Lesson, Place]]:
    solution = exercise.solution.source if exercise.solution else ""
    starter = next(n for n, cell in enumerate(lesson.cells) if cell.exercise is exercise)
    secret = secret_lines(solution, (c for c in lesson.cells[: starter + 1] if c.kind == "code"))
    functions = set(_FUNCTION.findall(solution))
    # How much its own lesson's text and hints say is the author's choice.
    own = {cell.place for cell in (*lesson.cells, *exercise.hints)}
    if not secret:
        return
    for other in lessons:
        for cell in (cell for cell in _published(other) if cell.place not in own):
            share = sum(line in cell.source for line in secret) / len(secret)
            redefines = functions.intersection(_FUNCTION.findall(cell.source))
            # A check's advice may quote a line or two.
            most = share == 1 if cell.place.file == other.checks else share > 1 / 2
            if most or (redefines and share >= 1 / 3):
                yield other, cell.place


def secret_lines(source: str, shown: Iterable[Cell]) -> set[str]:
    """The lines of a solution that a reader cannot see in these cells."""
    visible = "\n".join(cell.source for cell in shown)
    lines = (line.partition("  #")[0].strip() for line in source.split("\n"))
    return {line for line in lines if len(line) > _SHORT_LINE and line not in visible}


def gives_away(text: str, secret: set[str]) -> bool:
    return 2 * sum(line in text for line in secret) > len(secret)


def _published(lesson: Lesson) -> Iterator[Cell]:
    yield from lesson.cells
    for exercise in lesson.exercises:
        yield from exercise.hints
        if exercise.solution and lesson.shows_solution(exercise):
            yield exercise.solution
    files = [lesson.checks, *lesson.files.values(), *lesson.downloads.values()]
    for path in filter(None, files):
        if path.suffix in (".py", ".md", ".txt"):
            yield Cell("code", read_bytes(path).decode(errors="replace"), Place(path))
