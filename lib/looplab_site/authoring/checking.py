"""`looplab check`: runs each lesson's cells, starters, solutions and known answers."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from looplab.errors import Stopped
from looplab.exercises import check
from looplab.tracing.text import counted
from looplab_site.course import CourseError, Exercise, Lesson, Place, Problem
from looplab_site.course.loader import LessonIndex
from looplab_site.course.problems import did_you_mean
from looplab_site.course.prose import read_glossary
from looplab_site.course.text import read_text

from .answers import Answer, read_answers
from .course_packages import course_packages
from .references import broken_links, missing_from_site, missing_modules
from .results import CellRun
from .runner import LessonRun
from .system_calls import watching_system_calls
from .workers import each_lesson

_REGISTERS = re.compile(r"@exercise\(\s*[\"']([^\"']*)")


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
    index = LessonIndex(folder)
    problems: list[Problem] = []

    def report(lesson_id: str, summary: str, found: list[Problem]) -> None:
        problems.extend(found)
        if on_lesson:
            on_lesson(LessonReport(lesson_id, summary, found))

    lessons = []
    for lesson_id in map(index.resolve_id, only) if only else index.listed():
        try:
            lessons.append(index.lesson(lesson_id))
        except CourseError as error:
            report(lesson_id, "cannot be read", [_problem(error)])
    with course_packages(index.settings) as names:
        # Running these would say the same again, or pass on what this computer has installed.
        runnable = [lesson for lesson in lessons if not any(missing_modules(lesson, names))]
        results = each_lesson(check_lesson, runnable)
        for lesson in lessons:
            result = next(results)[1] if lesson in runnable else ("cannot run on the site", [])
            summary, found = ("did not finish", [result]) if isinstance(result, Problem) else result
            missing = missing_from_site(lesson, index.folders, names)
            report(lesson.id, summary, [*missing, *_missing_help(lesson), *found])
    try:
        index.require_consistent(index.with_listed(lessons))
    except CourseError as error:
        problems.append(_problem(error))
    if not only and (glossary := index.glossary()):
        try:
            problems += broken_links(read_glossary(glossary), index.folders)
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


def check_lesson(lesson: Lesson) -> tuple[str, list[Problem]]:
    try:
        answers = read_answers(lesson)
        if not lesson.checks and any(exercise.tests is None for exercise in lesson.exercises):
            raise CourseError(Place(lesson.file), "Its exercises need a checks.py beside it.")
        # Later passes would only repeat an earlier one's failure in more confusing words.
        problems = (
            list(_run_with_solutions(lesson))
            or list(_run_with_starters(lesson))
            or _run_known_answers(lesson, answers)
        )
    except CourseError as error:
        return "cannot be read", [_problem(error)]
    counts = {
        "code cell": len(lesson.code_cells),
        "exercise": len(lesson.exercises),
        "known answer": len(answers),
    }
    summary = ", ".join(counted(n, noun) for noun, n in counts.items())
    if published := {**lesson.files, **lesson.downloads}:
        summary += f"; publishes {', '.join(published)}"
    return summary, problems


def _run_with_solutions(lesson: Lesson) -> Iterator[Problem]:
    code = "\n".join(cell.source for cell in lesson.written_cells)
    with LessonRun(lesson) as run, watching_system_calls(code) as impossible:
        for cell in run.run_all_cells():
            if cell.exercise and not cell.exercise.solution:
                return
            result = run.run(cell.solved)
            for filename, line, message in impossible:
                if "raises" not in cell.tags and (place := run.place_of(filename, line)):
                    yield Problem(place, message)
                    return
            impossible.clear()
            if problem := _cell_fault(result, "With the solutions, this cell"):
                yield Problem(problem.place, problem.message + _unpublished(result, lesson))
                return
            if cell.exercise and (problem := _wrong_verdict(result, "The solution", "passed")):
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


def _run_with_starters(lesson: Lesson) -> Iterator[Problem]:
    with LessonRun(lesson) as run:
        for cell in run.run_all_cells():
            result = run.run(cell)
            if cell.exercise and cell.exercise.from_nbgrader:
                return  # Its starter raises, and so do the cells that use it.
            if cell.exercise and cell.exercise.has_gap:
                continue  # Its starter raises.
            advice = ' If it relies on an exercise, start it with `needs("its_name")`.'
            if problem := _cell_fault(result, "Before any exercise is solved, this cell"):
                yield Problem(problem.place, problem.message + advice)
                return
            judged = cell.exercise and not result.not_yet
            if judged and (problem := _wrong_verdict(result, "The starter", "not_yet")):
                yield problem


def _run_known_answers(lesson: Lesson, answers: list[Answer]) -> list[Problem]:
    """A right answer must pass the hidden checks too, and a wrong one may be left to them."""
    published = list(_run_outside_run_all(lesson, answers))
    if not lesson.hidden_checks and not any(exercise.all_tests for exercise in lesson.exercises):
        return published
    hidden = list(_run_hidden_checks(lesson, answers))
    wrong = {answer.cell.place for answer in answers if answer.advice is not None}
    caught = wrong - ({p.place for p in published} & {p.place for p in hidden})
    kept = [problem for problem in published if problem.place not in caught]
    return kept or [problem for problem in hidden if problem.place not in wrong]


def _run_outside_run_all(lesson: Lesson, answers: list[Answer]) -> Iterator[Problem]:
    """Tries what Run All does not, each at its own point in the solved lesson."""
    with LessonRun(lesson) as run:
        for cell in lesson.code_cells:
            if "interactive" in cell.tags:
                result = run.dry_run(cell)
                if result.error and not isinstance(result.error, Stopped):
                    yield _raised(result, "Given its own suggestions, this cell")
                continue
            if cell.exercise:
                if problem := _starter_fault(cell.exercise, run.dry_run(cell)):
                    yield problem
                yield from _answer_faults(cell.exercise, answers, run)
            run.run(cell.solved)


def _run_hidden_checks(lesson: Lesson, answers: list[Answer]) -> Iterator[Problem]:
    names = [exercise.name for exercise in lesson.exercises]
    if path := lesson.hidden_checks:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if (found := _REGISTERS.match(line)) and found[1] not in names:
                message = f"This lesson has no exercise `{found[1]}`."
                yield Problem(Place(path, number), message + did_you_mean(found[1], names))
    with LessonRun(lesson, hidden=True) as run:
        for cell in run.run_all_cells():
            faults = list(_answer_faults(cell.exercise, answers, run)) if cell.exercise else []
            result = run.run(cell.solved)
            failure = cell.exercise and _wrong_verdict(result, "The solution", "passed")
            for fault in [failure] if failure else faults:
                yield Problem(fault.place, f"With the hidden checks: {fault.message}")
            if failure:
                return


def _starter_fault(exercise: Exercise, result: CellRun) -> Problem | None:
    if not exercise.has_gap and not exercise.from_nbgrader:
        return _wrong_verdict(result, "The starter", "not_yet")
    if result.passed:
        return Problem(result.cell.place, "The starter passes its check as it is.")
    return None


def _answer_faults(exercise: Exercise, answers: list[Answer], run: LessonRun) -> Iterator[Problem]:
    for answer in (answer for answer in answers if answer.exercise == exercise.name):
        # nbgrader's exercises import `check` themselves.
        if exercise.from_nbgrader:
            run.namespace["check"] = check
        if problem := _answer_fault(answer, run.dry_run(answer.cell)):
            yield problem


def _answer_fault(answer: Answer, result: CellRun) -> Problem | None:
    if answer.advice is None:
        return _wrong_verdict(result, "This right answer", "passed")
    if problem := _wrong_verdict(result, "This wrong answer", "failed"):
        return problem
    advice = result.checks[-1]["message"]
    if _plain(answer.advice) not in _plain(advice):
        message = f'The advice should contain "{answer.advice}", but it was: {advice}'
        return Problem(answer.cell.place, message)
    return None


def _plain(text: str) -> str:
    return " ".join(text.replace("`", "").lower().split())


def _wrong_verdict(result: CellRun, subject: str, expected: str) -> Problem | None:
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


def _cell_fault(result: CellRun, subject: str) -> Problem | None:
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
