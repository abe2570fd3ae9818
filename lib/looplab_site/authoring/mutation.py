"""`looplab check --mutate`: tries each exercise's check on mutants of its solution.

Whether two programs behave alike cannot be decided in general, and trying them on the check's own
inputs would excuse just the mutants that the check is blind to. So a mutant may pass only if it is
proved to change nothing (see `mutants`), or if the author lists it as a right answer.
"""

import ast
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from looplab.tracing.text import counted
from looplab_site.course import Cell, CourseError, Lesson, Place, Problem, load_course
from looplab_site.course.python import with_check_line

from .answers import read_answers
from .checking import LessonReport
from .mutants import Mutant, mutants_of
from .results import CellRun
from .runner import LessonRun
from .workers import each_lesson


def check_mutants(
    folder: Path | str,
    only: Sequence[str] | None = None,
    on_lesson: Callable[[LessonReport], None] | None = None,
) -> list[Problem]:
    """Mutants that pass or crash a check. A report's summary has the advice that each one drew."""
    problems: list[Problem] = []
    lessons = load_course(folder, only).lessons
    for lesson, result in each_lesson(try_mutants, lessons):
        summary, found = ("did not finish", [result]) if isinstance(result, Problem) else result
        problems += found
        if on_lesson:
            on_lesson(LessonReport(lesson.id, summary, found))
    return problems


def try_mutants(lesson: Lesson) -> tuple[str, list[Problem]]:
    lines, problems = [], []
    try:
        right = {_shape(one.cell.source) for one in read_answers(lesson) if one.advice is None}
        for name, mutant, result in _results(lesson):
            lines.append(f"\n  {name}: {mutant.change}\n    {_outcome(result)}")
            if result.passed and _shape(result.cell.source) not in right:
                problems.append(_survivor(name, mutant, result.cell.place))
            elif result.error and any(p.file == lesson.checks for p in result.error_places):
                problems.append(_crash(mutant, result))
    except CourseError as error:
        return "cannot be mutated", [Problem(error.place or Place(lesson.file), error.message)]
    return counted(len(lines), "mutant") + "".join(lines), problems


def _results(lesson: Lesson) -> Iterator[tuple[str, Mutant, CellRun]]:
    """Each mutant is run at its exercise's place in the solved lesson."""
    with LessonRun(lesson) as run:
        cells = run.run_all_cells()
        while cells and not cells[-1].exercise:
            cells.pop()
        for cell in cells:
            solved = cell.solved
            if exercise := cell.exercise:
                # Against a check that fails everything, every mutant would seem to be caught.
                if not run.dry_run(solved).passed:
                    message = f"`{exercise.name}` has no solution that passes. Run `looplab check`."
                    raise CourseError(solved.place, message)
                for mutant in mutants_of(solved.source.rpartition("\n")[0]):
                    source = with_check_line(mutant.source, exercise.name)
                    mutated = Cell("code", source, solved.place.down(mutant.line - 1))
                    yield exercise.name, mutant, run.dry_run(mutated)
            run.run(solved)


def _shape(source: str) -> str:
    """The same for code that differs only in layout, comments and `pass`."""
    try:
        lines = ast.unparse(ast.parse(source)).split("\n")
    except SyntaxError:
        return source
    return "\n".join(line for line in lines if line.strip() not in ("", "pass"))


def _outcome(result: CellRun) -> str:
    if result.passed:
        return "It passed."
    if result.checks:
        return str(result.checks[-1]["message"])
    return f"The cell raised {result.error_text}" if result.error else "The check did not run."


def _survivor(name: str, mutant: Mutant, place: Place) -> Problem:
    answer = textwrap.indent(f"# right: {name}\n{mutant.source}", "    ")
    return Problem(
        place,
        f"The check of `{name}` still passes after this change: {mutant.change}. Make it fail, "
        f"or, if the code is still right, add it to answers.md:\n{answer}",
    )


def _crash(mutant: Mutant, result: CellRun) -> Problem:
    return Problem(
        result.error_places[-1],
        f"The check raised {result.error_text.rstrip('.')}, in place of giving advice, after this "
        f"change to the solution at {result.cell.place}: {mutant.change}.",
    )
