"""`looplab check`: proves each lesson's cells, starters, solutions and known answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from looplab.errors import Stopped
from looplab_site.course import Cell, CourseError, Lesson, Place, Problem
from looplab_site.course.folders import settings_file
from looplab_site.course.loader import Shelf, require_unique_exercises
from looplab_site.course.problems import did_you_mean
from looplab_site.course.prose import is_glossary, linked_lesson, local_links
from looplab_site.course.settings import read_settings
from looplab_site.course.text import read_text

from .answers import Answer, read_answers
from .results import CellRun
from .runner import CELL_SECONDS, LessonRun
from .workers import each_lesson

Reached = Callable[[Place], None]


@dataclass(frozen=True)
class LessonReport:
    lesson_id: str
    summary: str
    problems: list[Problem]


def check_course(
    folder: Path | str,
    only: Sequence[str] | None = None,
    on_lesson: Callable[[LessonReport], None] | None = None,
) -> list[Problem]:
    """Every problem in the listed lessons or, with `only`, in those: ids, numbers or paths."""
    shelf = Shelf(read_settings(settings_file(Path(folder))))
    problems: list[Problem] = []

    def report(lesson_id: str, summary: str, found: list[Problem]) -> None:
        problems.extend(found)
        if on_lesson:
            on_lesson(LessonReport(lesson_id, summary, found))

    lessons = []
    for lesson_id in map(shelf.meant, only) if only else shelf.listed():
        try:
            lessons.append(shelf.lesson(lesson_id))
        except CourseError as error:
            report(lesson_id, "cannot be read", [_problem(error)])
    for lesson, result in each_lesson(prove, lessons, patience=CELL_SECONDS):
        summary, found = ("did not finish", [result]) if isinstance(result, Problem) else result
        report(lesson.id, summary, [*_written_faults(lesson, shelf), *found])
    try:
        require_unique_exercises(lessons)
    except CourseError as error:
        problems.append(_problem(error))
    if not only and (glossary := shelf.glossary()):
        problems += _broken_links(Cell("markdown", read_text(glossary), Place(glossary)), shelf)
    return list(dict.fromkeys(problems))


def _problem(error: CourseError) -> Problem:
    if error.place is None:
        raise error
    return Problem(error.place, error.message)


def _written_faults(lesson: Lesson, shelf: Shelf) -> Iterator[Problem]:
    for cell in lesson.cells:
        if cell.kind == "markdown":
            yield from _broken_links(cell, shelf)
        if exercise := cell.exercise:
            if not exercise.hints:
                yield Problem(cell.place, f"`{exercise.name}` needs a `hint` cell after it.")
            if not exercise.solution:
                yield Problem(cell.place, f"`{exercise.name}` needs a `solution` cell after it.")
            for hint in exercise.hints:
                yield from _broken_links(hint, shelf)


def _broken_links(cell: Cell, shelf: Shelf) -> Iterator[Problem]:
    for down, path in local_links(cell.source):
        lesson_id = linked_lesson(path)
        if lesson_id and lesson_id not in shelf.folders:
            hint = did_you_mean(lesson_id, shelf.folders)
            yield Problem(cell.place.down(down), f"There is no lesson `{lesson_id}`.{hint}")
        elif not lesson_id and not is_glossary(path):
            yield Problem(
                cell.place.down(down),
                f"`{path}` is not published. Link to `../ID/lesson.md`, `../glossary.md` or a "
                "whole web address.",
            )


def prove(lesson: Lesson, reached: Reached) -> tuple[str, list[Problem]]:
    try:
        answers = read_answers(lesson)
        if lesson.exercises and not lesson.checks:
            raise CourseError(Place(lesson.file), "Its exercises need a checks.py beside it.")
        # Later passes would only repeat an earlier one's failure in more confusing words.
        problems = (
            list(_solved(lesson, reached))
            or list(_untouched(lesson, reached))
            or list(_alternatives(lesson, answers, reached))
        )
    except CourseError as error:
        return "cannot be read", [_problem(error)]
    counts = {
        "code cell": sum(cell.kind == "code" for cell in lesson.cells),
        "exercise": len(lesson.exercises),
        "known answer": len(answers),
    }
    summary = ", ".join(f"{n} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items())
    return summary, problems


def _solved(lesson: Lesson, reached: Reached) -> Iterator[Problem]:
    with LessonRun(lesson, reached=reached) as run:
        for cell in run.run_all_cells():
            if cell.exercise and not cell.exercise.solution:
                return
            result = run.run(run.solved(cell))
            if problem := _misbehaviour(result, "With the solutions, this cell"):
                yield problem
                return
            if cell.exercise and (problem := _verdict(result, "The solution", "passed")):
                yield problem
                return
            if result.not_yet:
                said = result.notes[-1]["text"]
                yield Problem(cell.place, f'With the solutions, this still says "not yet": {said}')


def _untouched(lesson: Lesson, reached: Reached) -> Iterator[Problem]:
    with LessonRun(lesson, reached=reached) as run:
        for cell in run.run_all_cells():
            result = run.run(cell)
            advice = ' If it relies on an exercise, start it with `needs("its_name")`.'
            if problem := _misbehaviour(result, "Before any exercise is solved, this cell"):
                yield Problem(problem.place, problem.message + advice)
                return
            judged = cell.exercise and not result.not_yet
            if judged and (problem := _verdict(result, "The starter", "not_yet")):
                yield problem


def _alternatives(lesson: Lesson, answers: list[Answer], reached: Reached) -> Iterator[Problem]:
    """Tries what Run All does not, each at its own point in the solved lesson."""
    with LessonRun(lesson, reached=reached) as run:
        for cell in (cell for cell in lesson.cells if cell.kind == "code"):
            if "interactive" in cell.tags:
                result = run.dry_run(cell)
                if result.error and not isinstance(result.error, Stopped):
                    yield _raised(result, "Given its own suggestions, this cell")
                continue
            if cell.exercise:
                if problem := _verdict(run.dry_run(cell), "The starter", "not_yet"):
                    yield problem
                for answer in (a for a in answers if a.exercise == cell.exercise.name):
                    if problem := _answer_fault(answer, run.dry_run(answer.cell)):
                        yield problem
            run.run(run.solved(cell))


def _answer_fault(answer: Answer, result: CellRun) -> Problem | None:
    if answer.advice is None:
        return _verdict(result, "This right answer", "passed")
    if problem := _verdict(result, "This wrong answer", "failed"):
        return problem
    advice = result.checks[-1]["message"]
    if _plain(answer.advice) not in _plain(advice):
        message = f'The advice should contain "{answer.advice}", but it was: {advice}'
        return Problem(answer.cell.place, message)
    return None


def _plain(text: str) -> str:
    return " ".join(text.replace("`", "").lower().split())


def _verdict(result: CellRun, subject: str, expected: str) -> Problem | None:
    if result.error:
        return _raised(result, subject)
    if not result.checks:
        return Problem(result.cell.place, f"{subject} ended before its check ran.")
    status, message = result.checks[-1]["status"], result.checks[-1]["message"]
    if status == expected:
        return None
    wanted = {"passed": "pass", "failed": "fail", "not_yet": 'get "not yet"'}[expected]
    got = {"passed": "passed", "failed": "failed", "not_yet": 'got "not yet"'}[status]
    return Problem(result.cell.place, f"{subject} should {wanted}, but it {got}: {message}")


def _misbehaviour(result: CellRun, subject: str) -> Problem | None:
    cell = result.cell
    if result.prompts:
        return Problem(cell.place, "This cell waits for a person, so tag it `interactive`.")
    if "raises" not in cell.tags:
        return _raised(result, subject) if result.error else None
    if not result.error and not result.not_yet:
        return Problem(cell.place, f"{subject} raised nothing, though it is tagged `raises`.")
    return None


def _raised(result: CellRun, subject: str) -> Problem:
    where = f" (at {result.error_places[-1]})" if len(set(result.error_places)) > 1 else ""
    return Problem(
        result.place_in_cell, f"{subject} raised {result.error_text.rstrip('.')}{where}."
    )
