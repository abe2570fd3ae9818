"""Marks a class, several students at a time."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass

from looplab_site.bundles import Bundles
from looplab_site.course import Lesson

from .marks import Row, Verdict, best
from .replay import LessonResult, Limits, Replay
from .sandbox import Sandbox, open_sandbox
from .scheme import Scheme, model_answer
from .students import Student

_MISSING = Verdict("missing", "This lesson is not among the files that were handed in.")


@dataclass(frozen=True)
class Marked:
    rows: list[Row]
    # Where the course's own solution does not pass, so that the marks cannot be trusted.
    warnings: list[str]


@dataclass(frozen=True)
class Options:
    jobs: int
    limits: Limits
    # Whether Chromium's process sandbox is on.
    confined: bool


def mark_class(
    scheme: Scheme,
    students: list[Student],
    bundles: Bundles,
    options: Options,
    on_row: Callable[[Row], None] = lambda row: None,
) -> Marked:
    async def run() -> Marked:
        async with open_sandbox(bundles, options.confined) as sandbox:
            return await _Marking(scheme, sandbox, options, on_row).run(students)

    return asyncio.run(run())


class _Marking:
    def __init__(
        self, scheme: Scheme, sandbox: Sandbox, options: Options, on_row: Callable[[Row], None]
    ) -> None:
        self._scheme, self._sandbox, self._options, self._on_row = scheme, sandbox, options, on_row

    async def run(self, students: list[Student]) -> Marked:
        lessons = self._scheme.lessons
        author = Student("", notebooks={lesson.id: model_answer(lesson) for lesson in lessons})
        everyone = [author, *students]
        results: list[dict[str, LessonResult]] = [{} for _ in everyone]
        slots = asyncio.Semaphore(self._options.jobs)

        def in_doubt(found: dict[str, LessonResult]) -> list[Lesson]:
            # Sharing the computer with another student's code must never cost a mark.
            shared = self._options.jobs > 1
            return [x for x in lessons if shared and x.id in found and _may_be_unfair(found[x.id])]

        async def mark(
            student: Student, found: dict[str, LessonResult], only: list[Lesson]
        ) -> None:
            async with slots, aclosing(Replay(self._sandbox, self._options.limits)) as replay:
                for lesson in only:
                    if notebook := student.notebooks.get(lesson.id):
                        names = self._scheme.names_in(lesson)
                        found[lesson.id] = await replay.mark(lesson, names, notebook)
            if student is not author and (only is not lessons or not in_doubt(found)):
                self._on_row(self._row(student, found))

        pairs = list(zip(everyone, results, strict=True))
        await asyncio.gather(*(mark(student, found, lessons) for student, found in pairs))
        for student, found in pairs:
            if again := in_doubt(found):
                await mark(student, found, again)
        solutions, *rows = (self._row(student, found) for student, found in pairs)
        warnings = [
            f"The course's own solution to `{name}` does not pass here. {verdict.advice}"
            for name, verdict in solutions.verdicts.items()
            if verdict.status != "passed"
        ]
        return Marked(rows, warnings)

    def _row(self, student: Student, found: dict[str, LessonResult]) -> Row:
        verdicts = {}
        for question in self._scheme.questions:
            tried = [found[x.id].verdicts[question.name] for x in question.lessons if x.id in found]
            verdicts[question.name] = best(tried) if tried else _MISSING
        return Row(student, verdicts)


def _may_be_unfair(result: LessonResult) -> bool:
    return result.strained and any(v.status != "passed" for v in result.verdicts.values())
