"""`looplab check`: proves each lesson's cells, starters, solutions and known answers."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from looplab.errors import Stopped
from looplab.exercises import check
from looplab_site.course import CourseError, Exercise, Lesson, Place, Problem
from looplab_site.course.folders import settings_file
from looplab_site.course.loader import Shelf
from looplab_site.course.problems import did_you_mean
from looplab_site.course.prose import read_glossary
from looplab_site.course.settings import read_settings
from looplab_site.course.text import read_text

from .answers import Answer, read_answers
from .course_packages import course_packages
from .references import broken_links, missing_from_site
from .results import CellRun
from .runner import CELL_SECONDS, LessonRun
from .site_limits import unavailable, watching_system_calls
from .workers import each_lesson

_REGISTERS = re.compile(r"@exercise\(\s*[\"']([^\"']*)")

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
    with course_packages(shelf.settings) as names:
        faults = {
            lesson.id: list(missing_from_site(lesson, shelf.folders, names)) for lesson in lessons
        }
        # Running these would say the same again, or pass on what this computer has installed.
        runnable = [lesson for lesson in lessons if not any(unavailable(lesson, names))]
        results = iter(each_lesson(prove, runnable, patience=CELL_SECONDS))
        for lesson in lessons:
            result = next(results)[1] if lesson in runnable else ("cannot run on the site", [])
            summary, found = ("did not finish", [result]) if isinstance(result, Problem) else result
            report(lesson.id, summary, [*faults[lesson.id], *_missing_help(lesson), *found])
    try:
        shelf.require_consistent(shelf.with_listed(lessons))
    except CourseError as error:
        problems.append(_problem(error))
    if not only and (glossary := shelf.glossary()):
        try:
            problems += broken_links(read_glossary(glossary), shelf.folders)
        except CourseError as error:
            problems.append(_problem(error))
    return list(dict.fromkeys(problems))


def _problem(error: CourseError) -> Problem:
    if error.place is None:
        raise error
    return Problem(error.place, error.message)


def _missing_help(lesson: Lesson) -> Iterator[Problem]:
    for cell in lesson.cells:
        if exercise := cell.exercise:
            if not exercise.hints and not exercise.from_nbgrader:
                yield Problem(cell.place, f"`{exercise.name}` needs a `hint` cell after it.")
            if not exercise.solution:
                yield Problem(cell.place, f"`{exercise.name}` needs a `solution` cell after it.")


def prove(lesson: Lesson, reached: Reached) -> tuple[str, list[Problem]]:
    try:
        answers = read_answers(lesson)
        if not lesson.checks and any(exercise.tests is None for exercise in lesson.exercises):
            raise CourseError(Place(lesson.file), "Its exercises need a checks.py beside it.")
        # Later passes would only repeat an earlier one's failure in more confusing words.
        problems = (
            list(_solved(lesson, reached))
            or list(_untouched(lesson, reached))
            or _answers(lesson, answers, reached)
        )
    except CourseError as error:
        return "cannot be read", [_problem(error)]
    counts = {
        "code cell": sum(cell.kind == "code" for cell in lesson.cells),
        "exercise": len(lesson.exercises),
        "known answer": len(answers),
    }
    summary = ", ".join(f"{n} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items())
    published = ", ".join({**lesson.files, **lesson.downloads})
    return summary + f"; publishes {published}" * bool(published), problems


def _solved(lesson: Lesson, reached: Reached) -> Iterator[Problem]:
    code = "\n".join(cell.source for cell in lesson.written_cells)
    with LessonRun(lesson, reached=reached) as run, watching_system_calls(code) as impossible:
        for cell in run.run_all_cells():
            if cell.exercise and not cell.exercise.solution:
                return
            result = run.run(run.solved(cell))
            for filename, line, message in impossible:
                if "raises" not in cell.tags and (place := run.place_of(filename, line)):
                    yield Problem(place, message)
                    return
            impossible.clear()
            if problem := _misbehaviour(result, "With the solutions, this cell"):
                yield Problem(problem.place, problem.message + _unpublished(result, lesson))
                return
            if cell.exercise and (problem := _verdict(result, "The solution", "passed")):
                yield problem
                return
            if result.not_yet:
                said = result.notes[-1]["text"]
                yield Problem(cell.place, f'With the solutions, this still says "not yet": {said}')


def _unpublished(result: CellRun, lesson: Lesson) -> str:
    """Why a cell could not find a file that the author can see."""
    name = result.error.filename if isinstance(result.error, FileNotFoundError) else None
    if not isinstance(name, str) or not (lesson.folder / name).exists():
        return ""
    if name.startswith(".."):
        return " Only files inside the lesson's folder are published, so copy it there."
    return " No cell names it in full, so list it under `files` in the lesson's front matter."


def _untouched(lesson: Lesson, reached: Reached) -> Iterator[Problem]:
    with LessonRun(lesson, reached=reached) as run:
        for cell in run.run_all_cells():
            result = run.run(cell)
            if cell.exercise and (cell.exercise.has_gap or cell.exercise.from_nbgrader):
                # Its starter raises, and in nbgrader's notebooks so do the cells that use it.
                if cell.exercise.from_nbgrader:
                    return
                continue
            advice = ' If it relies on an exercise, start it with `needs("its_name")`.'
            if problem := _misbehaviour(result, "Before any exercise is solved, this cell"):
                yield Problem(problem.place, problem.message + advice)
                return
            judged = cell.exercise and not result.not_yet
            if judged and (problem := _verdict(result, "The starter", "not_yet")):
                yield problem


def _answers(lesson: Lesson, answers: list[Answer], reached: Reached) -> list[Problem]:
    """A right answer must pass the hidden checks too, and a wrong one may be left to them."""
    published = list(_alternatives(lesson, answers, reached))
    if not lesson.hidden_checks and not any(exercise.all_tests for exercise in lesson.exercises):
        return published
    hidden = list(_hidden(lesson, answers, reached))
    wrong = {answer.cell.place for answer in answers if answer.advice is not None}
    caught = wrong - ({p.place for p in published} & {p.place for p in hidden})
    kept = [problem for problem in published if problem.place not in caught]
    return kept or [problem for problem in hidden if problem.place not in wrong]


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
                if problem := _starter_fault(cell.exercise, run.dry_run(cell)):
                    yield problem
                yield from _answer_faults(cell.exercise, answers, run)
            run.run(run.solved(cell))


def _hidden(lesson: Lesson, answers: list[Answer], reached: Reached) -> Iterator[Problem]:
    names = [exercise.name for exercise in lesson.exercises]
    if path := lesson.hidden_checks:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if (found := _REGISTERS.match(line)) and found[1] not in names:
                message = f"This lesson has no exercise `{found[1]}`."
                yield Problem(Place(path, number), message + did_you_mean(found[1], names))
    with LessonRun(lesson, reached=reached, hidden=True) as run:
        for cell in run.run_all_cells():
            faults = list(_answer_faults(cell.exercise, answers, run)) if cell.exercise else []
            result = run.run(run.solved(cell))
            failure = cell.exercise and _verdict(result, "The solution", "passed")
            for fault in [failure] if failure else faults:
                yield Problem(fault.place, f"With the hidden checks: {fault.message}")
            if failure:
                return


def _starter_fault(exercise: Exercise, result: CellRun) -> Problem | None:
    if not exercise.has_gap and not exercise.from_nbgrader:
        return _verdict(result, "The starter", "not_yet")
    if result.checks and result.checks[-1]["status"] == "passed":
        return Problem(result.cell.place, "The starter passes its check as it is.")
    return None


def _answer_faults(exercise: Exercise, answers: list[Answer], run: LessonRun) -> Iterator[Problem]:
    for answer in (answer for answer in answers if answer.exercise == exercise.name):
        # nbgrader's exercises import `check` themselves.
        run.namespace.update({"check": check} if exercise.from_nbgrader else {})
        if problem := _answer_fault(answer, run.dry_run(answer.cell)):
            yield problem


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
