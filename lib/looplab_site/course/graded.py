"""Which exercises carry points, and whose solutions the site may show."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from .model import Cell, Lesson, Settings
from .problems import CourseError, Place
from .text import read_bytes

# A line such as `else:` tells nothing.
_SHORT_LINE = 8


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
    """Raises if the site would show most of a graded solution anywhere."""
    for lesson in lessons:
        for exercise in lesson.withheld:
            solution = exercise.solution.source if exercise.solution else ""
            secret = secret_lines(solution, [*lesson.cells, *exercise.hints])
            for cell in (cell for other in lessons for cell in _published(other)):
                if gives_away(cell.source, secret):
                    raise CourseError(
                        cell.place,
                        f"This gives away the solution of the graded exercise `{exercise.name}`. "
                        "Change it, or leave this lesson out until the work is handed in. Then "
                        f'`solutions = ["{lesson.id}"]` in course.toml allows it.',
                    )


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
