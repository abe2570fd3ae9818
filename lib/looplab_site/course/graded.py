"""Which exercises carry points, and whose solutions the site may show."""

from dataclasses import replace

from .model import Cell, Lesson, Settings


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
        shows_solutions=named or settings.solutions is True,
        shows_graded_solutions=named,
    )
